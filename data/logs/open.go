package logs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/settle"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/internal/leftover"
	"github.com/ulplab/ulplab/internal/words"
)

// Set is the runs of some files, read so that they can be compared.
type Set struct {
	// Runs has, in the order of the paths, each run of each file.
	Runs []data.Stream

	options  Options
	settings *vocab.Settings
	files    []*record.File
	traces   []*trace.Reader
	aheads   []*ahead
	pipes    pipes
}

// pick is a path, and which of its runs is wanted.
type pick struct {
	path  string
	run   int // from 1; 0 for all
	file  *record.File
	trace *trace.Reader
}

// Open reads logs, and opens the folders among the paths as traces. A path may
// be "-", and may end in #2 to pick the second run of a file. Close the set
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
	picks, err := s.readAll(ctx, paths)
	if err != nil {
		return err
	}
	var recorded []data.Info
	for _, t := range s.traces {
		recorded = append(recorded, t.Info())
	}
	if err := cmp.Or(s.checkNames(recorded), settle.Files(s.files, recorded)); err != nil {
		return s.spellError(err)
	}
	if err := s.arrange(ctx, picks); err != nil {
		return s.spellError(err)
	}
	return s.renumber()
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
func (s *Set) read(ctx context.Context, paths []string) ([]pick, error) {
	picks, errs := make([]pick, len(paths)), make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(min(max(runtime.GOMAXPROCS(0), 2), 8))
	firsts := make([]int, len(paths)) // where each path first stands
	for i, path := range paths {
		picks[i] = parsePick(path)
		firsts[i] = slices.IndexFunc(picks, func(p pick) bool { return p.path == picks[i].path })
	}
	for i := range picks {
		// An error stops only the files after it, so that the one reported does not depend on timing.
		own := ctx
		later, cancel := context.WithCancel(own)
		defer cancel()
		ctx = later
		p := &picks[i]
		info, err := os.Stat(p.path)
		isTrace := err == nil && info.IsDir()
		if p.path == "-" && firsts[i] != i && p.run == 0 {
			errs[i] = errors.New("standard input can be given only once")
		} else if isTrace || firsts[i] == i {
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
			s.traces = append(s.traces, p.trace)
		case p.file != nil:
			s.files = append(s.files, p.file)
		default:
			p.file = picks[firsts[i]].file
		}
		if p := &picks[i]; p.file != nil && p.run > 0 {
			p.file.Picked = true
		}
	}
	return picks, cmp.Or(errs...)
}

func (s *Set) readOne(ctx context.Context, p *pick, isTrace bool) (err error) {
	if isTrace {
		p.trace, err = trace.Open(ctx, p.path)
		return err
	}
	name, raw, err := s.pipes.open(p.path, s.options.Stdin)
	if err != nil {
		return err
	}
	if opened, ok := raw.(*os.File); ok {
		defer opened.Close()
	}
	p.file, err = readFile(ctx, name, raw, s.settings)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// checkNames refuses a name that no run has, which is likely mistyped.
func (s *Set) checkNames(recorded []data.Info) error {
	names := []string{"checksum", leftover.TextName, leftover.LinesName, leftover.RepeatsName}
	for _, f := range s.files {
		for _, c := range f.Columns {
			names = append(names, c.Name, c.Source)
		}
		names = slices.AppendSeq(append(names, f.Passed...), maps.Keys(f.Remarks.Names))
	}
	for _, info := range recorded {
		for _, f := range info.Fields {
			names = append(names, f.Name)
		}
	}
	for i, pattern := range slices.Concat(s.settings.Ignore, s.settings.Values) {
		flag := "--ignore"
		if i >= len(s.settings.Ignore) {
			flag = "--values"
		}
		if !slices.ContainsFunc(names, func(name string) bool { return vocab.Covers(pattern, name) }) {
			return fmt.Errorf("%s: no run has a field %q%s", flag, pattern, words.Suggest(pattern, names))
		}
	}
	for flag, given := range map[string][]string{"--tick": s.settings.Tick, "--checksum": s.settings.Checksum, "--entity": s.settings.Entity} {
		used := func(f *record.File) bool {
			return slices.ContainsFunc(slices.Concat(f.Sources.Tick, f.Sources.Entity, names), func(n string) bool {
				return slices.ContainsFunc(given, func(g string) bool { return vocab.JoinWords(g) == vocab.JoinWords(strings.ToLower(n)) })
			})
		}
		if len(given) > 0 && len(s.files) > 0 && !slices.Contains(given, "row") && !slices.ContainsFunc(s.files, used) {
			return fmt.Errorf("%s: no file has a column or label called %s; ulplab inspect shows what a file has", flag, words.List(given))
		}
	}
	return nil
}

// Close frees the set's files. Its runs cannot be read afterwards.
func (s *Set) Close() {
	for _, f := range s.files {
		f.Close()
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
