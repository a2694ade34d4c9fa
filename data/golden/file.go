package golden

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/transform"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
)

const (
	signature = "ulplab golden "
	format    = 2
	maxBytes  = 64 << 20
	headBytes = 1024 // in which the signature stands
)

// Is reports whether a path is a plain file that starts as a golden file does.
func Is(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(transform.NewReader(file, textfile.Decoder()), headBytes)) // its reader reports an error
	return strings.HasPrefix(strings.TrimSpace(string(head)), signature)
}

// Read returns an error that wraps [fs.ErrNotExist] if there is no file.
func Read(path string) (*File, error) {
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	f := new(File)
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		cells, err := split(line)
		switch {
		case len(cells) == 0 && err == nil:
		case f.format == 0:
			f.format, err = formatOf(path, strings.Join(cells, " "))
			if err != nil {
				return nil, err
			}
		case err != nil || !f.add(cells):
			return nil, fmt.Errorf("%s, line %d: %.60q is not what a golden file has there", path, i+1, strings.TrimSpace(line))
		}
	}
	if len(f.Runs) == 0 || slices.ContainsFunc(f.Runs, func(r run) bool { return len(r.spans) == 0 }) {
		return nil, fmt.Errorf("%s lacks its hashes", path)
	}
	return f, nil
}

// split returns the words and the quoted texts of a line, up to a #.
func split(line string) (cells []string, err error) {
	for line = strings.TrimSpace(line); line != "" && line[0] != '#'; line = strings.TrimSpace(line) {
		size := strings.IndexAny(line+" ", " \t#")
		cell := line[:size]
		if line[0] == '"' {
			cell, err = strconv.QuotedPrefix(line)
			if err != nil {
				return nil, err
			}
			size = len(cell)
			cell, _ = strconv.Unquote(cell) // QuotedPrefix has checked it
		}
		cells, line = append(cells, cell), line[size:]
	}
	return cells, nil
}

var errNewer = errors.New("was written by a newer ulplab")

func formatOf(path, line string) (int, error) {
	number, signed := strings.CutPrefix(line, signature)
	n, _ := strconv.Atoi(number)
	switch {
	case !signed || n < 1:
		return 0, fmt.Errorf("%s is not a golden file", path)
	case n > format:
		return 0, fmt.Errorf("%s %w: it has format %d, and this version reads format %d", path, errNewer, n, format)
	}
	return n, nil
}

// add takes a line after the signature, and reports whether it is well-formed and in its place.
func (f *File) add(cells []string) bool {
	word, rest := cells[0], cells[1:]
	switch {
	case word == "run" && f.format == 1:
		f.Runs = append(f.Runs, run{columns: []column{format1Column}})
	case word == "run":
		f.Runs = append(f.Runs, run{})
	case word == "made" && len(rest) == 1:
		f.Made = rest[0]
	case word == "ignored":
		f.Ignored = append(f.Ignored, slices.DeleteFunc(rest, func(name string) bool { return name == "" })...)
	case len(f.Runs) == 0:
		return false
	case word == "by" && f.format > 1:
		return f.Runs[len(f.Runs)-1].setClock(rest)
	case word == "column" && f.format > 1:
		return f.Runs[len(f.Runs)-1].addColumn(rest)
	case f.format == 1 && len(cells) == 3:
		return f.Runs[len(f.Runs)-1].addSpan([]string{cells[0], cells[1], "0", cells[2]})
	default:
		return f.Runs[len(f.Runs)-1].addSpan(cells)
	}
	return true
}

func (r *run) setClock(cells []string) bool {
	const mostDecimals = 300
	if len(cells) != 3 {
		return false
	}
	decimals, err := strconv.Atoi(cells[1])
	r.clock = data.Clock{Counting: data.Counting(cells[0]), Decimals: decimals, Unit: cells[2]}
	return err == nil && uint(decimals) <= mostDecimals && slices.Contains([]data.Counting{data.Times, data.ByLine, data.ByRow, data.ByFrames}, r.clock.Counting)
}

func (r *run) addColumn(cells []string) bool {
	if len(cells) == 0 || len(r.spans) > 0 || cells[0] == "" || slices.ContainsFunc(r.columns, func(c column) bool { return c.name == cells[0] }) {
		return false
	}
	c := column{name: cells[0]}
	for _, trait := range cells[1:] {
		switch look := data.Look(trait); {
		case trait == "loose":
			c.loose = true
		case trait == "rounded":
			c.rounded = true
		case data.Type(trait).Size() > 0:
			c.typ = data.Type(trait)
		case slices.Contains([]data.Look{data.ClockName, data.Durations, data.Addresses, data.Dates, data.Order}, look):
			c.looks = look
		default:
			return false
		}
	}
	r.columns = append(r.columns, c)
	return true
}

func (r *run) addSpan(cells []string) bool {
	const ticks, hashDigits = 3, 16
	if len(r.columns) == 0 || len(cells) != ticks+len(r.columns) {
		return false
	}
	var s span
	var errs []error
	for i, n := range [ticks]*int64{&s.first, &s.last, &s.count} {
		value, err := strconv.ParseInt(cells[i], 10, 64)
		*n, errs = value, append(errs, err)
	}
	for _, cell := range cells[ticks:] {
		hash, err := strconv.ParseUint(cell, 16, 64)
		switch {
		case cell == "-":
			hash, err = absent, nil
		case cell != "0" && len(cell) != hashDigits:
			return false
		}
		s.hashes, errs = append(s.hashes, hash), append(errs, err)
	}
	ascends := s.first <= s.last && s.count >= 0 && (len(r.spans) == 0 || r.spans[len(r.spans)-1].last < s.first)
	r.spans = append(r.spans, s)
	return ascends && errors.Join(errs...) == nil
}

// CheckWrite returns an error if writing path would destroy anything but a golden
// file. That may be damaged, as by a merge.
func CheckWrite(path string) error {
	text, err := textfile.Read(path, maxBytes)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(text)) == 0 {
		return nil
	} else if err != nil {
		return err
	}
	for line := range strings.Lines(string(text[:min(len(text), headBytes)])) {
		if _, err := formatOf(path, strings.TrimSpace(line)); err == nil || errors.Is(err, errNewer) {
			return err
		}
	}
	return fmt.Errorf("%s is not a golden file, so it will not be replaced", path)
}

// Counted is a run, and about how many ticks it has.
type Counted struct {
	data.Stream
	Ticks int64
}

// Write replaces the golden file at path.
func Write(ctx context.Context, path string, runs ...Counted) error {
	if err := CheckWrite(path); err != nil {
		return err
	}
	host := data.Host()
	text := fmt.Appendf(nil, "%s%d\nmade %q\n", signature, format, fmt.Sprintf("ulplab %s on %s/%s, %s", host.Version, host.OS, host.Arch, host.CPU))
	for _, name := range runs[0].Info().Ignored {
		text = fmt.Appendf(text, "ignored %q\n", name)
	}
	for i, counted := range runs {
		r, err := hashRun(ctx, counted.Stream, counted.Ticks)
		if err != nil {
			return err
		}
		text = r.append(fmt.Appendf(text, "run %d\n", i+1))
	}
	return outdir.WriteFile(path, text)
}

func (r *run) append(text []byte) []byte {
	if c := r.clock; c.Counting != data.Ticks {
		text = fmt.Appendf(text, "by %s %d %q\n", c.Counting, c.Decimals, c.Unit)
	}
	for _, c := range r.columns {
		traits := []string{string(c.typ), string(c.looks), map[bool]string{true: "loose"}[c.loose], map[bool]string{true: "rounded"}[c.rounded]}
		text = fmt.Appendf(text, "%s\n", strings.Join(append([]string{"column", strconv.Quote(c.name)}, strings.Fields(strings.Join(traits, " "))...), " "))
	}
	text = append(text, "# first tick, last tick, number of ticks, and a hash of each column over those\n"...)
	for _, s := range r.spans {
		text = fmt.Appendf(text, "%d %d %d", s.first, s.last, s.count)
		for _, hash := range s.hashes {
			switch hash {
			case absent:
				text = append(text, " -"...)
			case 0:
				text = append(text, " 0"...)
			default:
				text = fmt.Appendf(text, " %016X", hash)
			}
		}
		text = append(text, '\n')
	}
	return text
}
