package logs

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/formats"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// readAll reads the files, and starts over if one needs another style of ticks.
// That ends, because byPosition is set only once, and otherwise only the kind
// wholeTicks gives way to another.
func (s *Set) readAll(ctx context.Context, given []pick) ([]pick, error) {
	for {
		picks, err := s.read(ctx, given)
		other, needsOther := errors.AsType[record.StyleError](err)
		if err == nil && s.needsTimes() {
			other.Needs, needsOther = record.TickStyle{Kind: record.TimeTicks, ByPosition: s.settings.Ticks.ByPosition}, true
		}
		if !needsOther {
			return picks, err
		}
		for _, f := range s.files {
			f.Close()
		}
		for _, t := range s.traces {
			t.Close()
		}
		s.files, s.traces, s.recorded = nil, nil, nil
		s.settings.Ticks = other.Needs
	}
}

func readFile(ctx context.Context, f *record.File, raw io.Reader) error {
	in, err := lineio.OpenInput(ctx, raw)
	if err != nil {
		return err
	}
	if in.Arrow {
		err = formats.ReadArrow(ctx, f, in, raw)
	} else {
		lines := lineio.NewLines(in)
		err = formats.ReadText(f, lines)
		f.Lines, err = lines.Count, cmp.Or(lines.Err, err)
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
	return err
}
