package golden

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
)

const (
	signature = "ulplab golden "
	format    = 1
	maxBytes  = 16 << 20
)

// Read returns an error that wraps [fs.ErrNotExist] if there is no file.
func Read(path string) (*File, error) {
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	f, signed := new(File), false
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		line, _, _ = strings.Cut(line, "#")
		switch cells := strings.Fields(line); {
		case len(cells) == 0:
		case !signed:
			signed, err = true, checkFormat(path, strings.Join(cells, " "))
			if err != nil {
				return nil, err
			}
		case cells[0] == "run":
			f.runs = append(f.runs, nil)
		case !f.add(cells):
			return nil, fmt.Errorf("%s, line %d: %.60q is not the next ticks and their hash", path, i+1, strings.TrimSpace(line))
		}
	}
	for _, spans := range f.runs {
		signed = signed && len(spans) > 0
	}
	if !signed || len(f.runs) == 0 {
		return nil, fmt.Errorf("%s lacks its hashes", path)
	}
	return f, nil
}

var errNewer = errors.New("was written by a newer ulplab")

func checkFormat(path, line string) error {
	number, signed := strings.CutPrefix(line, signature)
	switch n, _ := strconv.Atoi(number); {
	case !signed || n < 1:
		return fmt.Errorf("%s is not a golden file", path)
	case n > format:
		return fmt.Errorf("%s %w: it has format %d, and this version reads format %d", path, errNewer, n, format)
	}
	return nil
}

func (f *File) add(cells []string) bool {
	if len(cells) != 3 || len(cells[2]) != 16 || len(f.runs) == 0 {
		return false
	}
	first, errFirst := strconv.ParseInt(cells[0], 10, 64)
	last, errLast := strconv.ParseInt(cells[1], 10, 64)
	hash, errHash := strconv.ParseUint(cells[2], 16, 64)
	spans := &f.runs[len(f.runs)-1]
	ascends := first <= last && (len(*spans) == 0 || (*spans)[len(*spans)-1].last < first)
	*spans = append(*spans, span{first, last, hash})
	return ascends && errors.Join(errFirst, errLast, errHash) == nil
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
	for line := range strings.Lines(string(text[:min(len(text), 1024)])) {
		if err := checkFormat(path, strings.TrimSpace(line)); err == nil || errors.Is(err, errNewer) {
			return err
		}
	}
	return fmt.Errorf("%s is not a golden file, so it will not be replaced", path)
}

// Write replaces the golden file at path.
func Write(path string, runs ...Run) error {
	if err := CheckWrite(path); err != nil {
		return err
	}
	text := fmt.Appendf(nil, "%s%d\n# first tick, last tick, hash of those ticks\n", signature, format)
	for i, run := range runs {
		text = fmt.Appendf(text, "run %d\n", i+1)
		for _, s := range condense(run) {
			text = fmt.Appendf(text, "%d %d %016X\n", s.first, s.last, s.hash)
		}
	}
	return outdir.WriteFile(path, text)
}
