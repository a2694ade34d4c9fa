package logs

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/align"
	"github.com/ulplab/ulplab/data/logs/internal/arrow"
	"github.com/ulplab/ulplab/data/logs/internal/clock"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// readAll reads the files, and starts over if one needs another style of ticks.
// That ends, because byPosition is set only once, and otherwise only the kind
// wholeTicks gives way to another.
func (s *Set) readAll(ctx context.Context, paths []string) ([]pick, error) {
	for {
		picks, err := s.read(ctx, paths)
		var other clock.StyleError
		if !errors.As(err, &other) {
			return picks, err
		}
		for _, f := range s.files {
			f.Close()
		}
		for _, t := range s.traces {
			t.Close()
		}
		s.files, s.traces = nil, nil
		s.settings.Ticks = other.Needs
	}
}

// readFile reads a log. Close it, also after an error.
func readFile(ctx context.Context, path string, raw io.Reader, o *vocab.Settings) (*record.File, error) {
	f := record.NewFile(path, o)
	in, err := lineio.OpenInput(ctx, raw)
	if err != nil {
		return f, err
	}
	if in.Arrow {
		err = arrow.Read(ctx, f, in, raw)
	} else {
		err = readText(f, lineio.NewLines(in))
	}
	if len(in.Wrapping) > 0 {
		f.Kind += " (" + strings.Join(in.Wrapping, ", ") + ")"
	}
	if f.Clock.ReadHex {
		f.Note("Its ticks were read as hexadecimal, and are shown in decimal.")
	}
	if in.Meter.Cut {
		f.Ending.Cut = true
		f.Note("Its gzip data is cut off; what comes before that was read.")
	}
	return f, err
}

func readText(f *record.File, r *lineio.Lines) error {
	const headLines = 5000
	head := r.Head(headLines)
	var err error
	for _, recognise := range formats {
		read := recognise(f, head)
		if read != nil {
			err = read(r)
			break
		}
	}
	f.Lines = r.Count
	if r.Err != nil {
		return r.Err
	}
	return err
}

// renumber gives the runs their ticks, unless the keys are the ticks already.
func (s *Set) renumber() error {
	kind := s.settings.Ticks.Kind
	if kind == vocab.WholeTicks || kind == vocab.HexTicks {
		return nil
	}
	if len(s.traces) > 0 {
		return errors.New("a log whose ticks are fractions or have several parts cannot be lined up with a trace; --tick names a column of whole numbers")
	}
	n, err := align.NewNumbering(s.files, kind)
	if err != nil {
		return err
	}
	for i, run := range s.Runs {
		if moved, ok := run.(*align.Shifted); ok { // --offset counts the ticks that are shown
			moved.Stream = &align.Renumbered{Stream: moved.Stream, Numbering: n}
		} else {
			s.Runs[i] = &align.Renumbered{Stream: run, Numbering: n}
		}
	}
	s.Runs[0].(*align.Renumbered).Explains = true
	return nil
}

func (s *Set) spellError(err error) error { return align.SpellError(err, s.settings.Ticks.Kind) }
