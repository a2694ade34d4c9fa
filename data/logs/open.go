package logs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/golden"
	"github.com/ulplab/ulplab/data/logs/internal/align"
	"github.com/ulplab/ulplab/data/logs/internal/arrays"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/internal/words"
)

// Set is the runs of some files, read so that they can be compared.
type Set struct {
	// Runs has, in the order of the paths, each run of each file.
	Runs []data.Stream
	// RunsOfPath says how many of them each path gave.
	RunsOfPath []int

	options  Options
	settings *record.Settings
	files    []*record.File
	arrays   []*arrays.Source
	traces   []*trace.Reader
	recorded []data.Info // of the traces and golden files
	aheads   []*ahead
	opened   []*arrays.Run
	pipes    pipes
}

// pick is a path, and which of its runs is wanted.
type pick struct {
	path   string
	name   string // what to call it
	run    int    // from 1; 0 for all
	file   *record.File
	arrays *arrays.Source          // if the file is one of those
	others map[string]xxh3.Uint128 // the files of a folder that are not its run
	trace  *trace.Reader
	golden *golden.File
}

// FileError is why one of the files cannot be read.
type FileError = record.FileError

// Open reads logs, and opens the traces and the golden file among the paths. A path may
// be "-", a folder or a pattern such as "out/*.csv", and may end in #2 to pick the second run of a file. Close the set
// when done.
func Open(ctx context.Context, o Options, paths ...string) (*Set, error) {
	s := &Set{options: o}
	if err := s.open(ctx, paths); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// open leaves the set to be closed, also after an error.
func (s *Set) open(ctx context.Context, paths []string) error {
	var err error
	s.settings, err = s.options.settings()
	if err != nil {
		return err
	}
	picks, err := s.pick(paths)
	if err != nil {
		return err
	}
	picks, err = s.readAll(ctx, picks)
	if err != nil {
		return err
	}
	typed := slices.Clone(s.recorded)
	for i, p := range picks {
		if slices.IndexFunc(picks, func(other pick) bool { return other.file == p.file }) == i && len(p.others) > 0 {
			accountForOthers(p, picks)
		}
	}
	for _, source := range s.arrays {
		typed = append(typed, source.Open(ctx, "", true).Info())
	}
	if err := cmp.Or(s.checkNames(typed), align.Settle(s.files, typed)); err != nil {
		return err
	}
	return s.arrange(ctx, picks)
}

// pick names the paths, and reads a golden file among them, since it says what to ignore in the others.
func (s *Set) pick(paths []string) (picks []pick, err error) {
	for i, path := range paths {
		p := parsePick(path)
		p.name = p.path
		switch {
		case i < len(s.options.Names):
			p.name = s.options.Names[i]
		case p.path == "-":
			p.name = "standard input"
		}
		if golden.Is(p.path) {
			p.golden, err = golden.Read(p.path)
			if err != nil {
				return nil, err
			}
			s.settings.Ignore = append(s.settings.Ignore, p.golden.Ignored...)
		}
		picks = append(picks, p)
	}
	return picks, nil
}

// parsePick splits "a.log#2", unless a file has that very name.
func parsePick(path string) pick {
	if i := strings.LastIndexByte(path, '#'); i > 0 {
		n, err := strconv.Atoi(path[i+1:])
		if _, statErr := os.Stat(path); err == nil && n > 0 && statErr != nil {
			return pick{path: path[:i], run: n}
		}
	}
	return pick{path: path}
}

// read reads each file once, several at a time.
func (s *Set) read(ctx context.Context, picks []pick) ([]pick, error) {
	picks, errs := slices.Clone(picks), make([]error, len(picks))
	var group errgroup.Group
	group.SetLimit(min(max(runtime.GOMAXPROCS(0), 2), 8))
	firsts := make([]int, len(picks)) // where each path first stands
	for i := range picks {
		firsts[i] = slices.IndexFunc(picks, func(p pick) bool { return p.path == picks[i].path })
	}
	for i := range picks {
		// An error stops only the files after it, so that the one reported does not depend on timing.
		own := ctx
		later, cancel := context.WithCancel(own)
		defer cancel()
		ctx = later
		p := &picks[i]
		isTrace := trace.IsTrace(p.path)
		if p.path == "-" && firsts[i] != i && p.run == 0 {
			errs[i] = errors.New("standard input can be given only once")
		} else if p.golden == nil && (isTrace || firsts[i] == i) {
			group.Go(func() error {
				errs[i] = s.readOne(own, p, isTrace)
				if errs[i] != nil {
					cancel()
				}
				return nil
			})
		}
	}
	group.Wait() // the errors are in errs
	for i := range picks {
		switch p := &picks[i]; {
		case p.trace != nil:
			s.traces, s.recorded = append(s.traces, p.trace), append(s.recorded, p.trace.Info())
		case p.golden != nil:
			s.recorded = append(s.recorded, p.golden.Source())
		case p.arrays != nil:
			s.arrays = append(s.arrays, p.arrays)
		case p.file != nil:
			s.files = append(s.files, p.file)
		default:
			first := picks[firsts[i]]
			p.file, p.arrays, p.others = first.file, first.arrays, first.others
		}
		if p := &picks[i]; p.file != nil && p.run > 0 {
			p.file.Picked = true
		}
	}
	return picks, cmp.Or(errs...)
}

// checkNames refuses a name that no run has, which is likely mistyped. A kind of line may well be missing.
func (s *Set) checkNames(typed []data.Info) error {
	files := s.clocked()
	names := []string{"checksum", record.GapsName, record.AddressesName}
	for _, c := range data.LineColumns {
		names = append(names, c.String())
	}
	if _, areTimed := s.recordedTimes(); areTimed || s.settings.Ticks.Kind == record.TimeTicks {
		names = append(names, string(data.Times))
	}
	for _, f := range files {
		for _, c := range f.Columns {
			names = append(names, c.Name, c.Source)
		}
		names = append(names, f.IgnoredText...)
	}
	for _, info := range typed {
		for _, f := range info.Fields {
			names = append(names, f.Name)
		}
		names = append(names, info.Ignored...)
	}
	for flag, given := range map[string][]string{"--ignore": s.options.Ignore, "--values": s.options.Values} {
		for _, name := range lowered(given) {
			whole, _, _ := strings.Cut(name, ":")
			isKind := strings.HasPrefix(name, "@") && slices.Contains(names, whole)
			if !isKind && !slices.ContainsFunc(names, func(field string) bool { return record.Covers(name, field) }) {
				return fmt.Errorf("%s: no run has a field %q%s", flag, name, words.Suggest(name, names))
			}
		}
	}
	for flag, given := range map[string][]string{"--tick": s.settings.Tick, "--checksum": s.settings.Checksum, "--entity": s.settings.Entity} {
		used := func(f *record.File) bool {
			return slices.ContainsFunc(slices.Concat(f.Sources.Tick, f.Sources.Entity, names), func(n string) bool {
				return slices.ContainsFunc(given, func(g string) bool { return record.JoinWords(g) == record.JoinWords(strings.ToLower(n)) })
			})
		}
		if len(given) > 0 && len(files) > 0 && !slices.Contains(given, "row") && !slices.ContainsFunc(files, used) {
			return fmt.Errorf("%s: no file has a column, label or dimension called %s; ulplab inspect shows what a file has", flag, words.List(given))
		}
	}
	return nil
}

// Close frees the set's files. Its runs cannot be read afterwards.
func (s *Set) Close() {
	for _, f := range s.files {
		f.Close()
	}
	for _, run := range s.opened {
		run.Close()
	}
	s.pipes.close()
	for _, a := range s.aheads {
		a.stop()
	}
	for _, t := range s.traces {
		t.Close()
	}
	s.aheads = nil
}
