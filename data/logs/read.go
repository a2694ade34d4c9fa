package logs

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/arrayfile"
	"github.com/ulplab/ulplab/data/logs/internal/arrays"
	"github.com/ulplab/ulplab/data/logs/internal/folder"
	"github.com/ulplab/ulplab/data/logs/internal/formats"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/trace"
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
		s.files, s.arrays, s.traces, s.recorded = nil, nil, nil, nil
		s.settings.Ticks = other.Needs
	}
}

func (s *Set) readOne(ctx context.Context, p *pick, isTrace bool) (err error) {
	if isTrace {
		p.trace, err = trace.Open(ctx, p.path)
		return err
	}
	p.file = record.NewFile(p.name, s.settings)
	p.file.Source = p.path
	if folder.Is(p.path) {
		err = s.readFolder(ctx, p)
	} else {
		err = s.readAlone(ctx, p, p.path)
	}
	if err != nil {
		return &FileError{Name: p.name, Err: err}
	}
	return nil
}

// readAlone reads a file that is all of a pick.
func (s *Set) readAlone(ctx context.Context, p *pick, path string) error {
	p.file.Source = path
	dataset, err := s.readFile(ctx, p.file, path)
	if dataset != nil && err == nil {
		p.arrays, err = arrays.NewSource(ctx, p.file, []arrays.Member{{Dataset: dataset}})
	}
	return err
}

// readFile adds the rows of a file to f. If it is one of arrays, it returns those instead.
func (s *Set) readFile(ctx context.Context, f *record.File, path string) (*arrayfile.Dataset, error) {
	if copied := s.pipes.copyOf(path); copied != "" {
		return arrayfile.Open(ctx, copied)
	}
	raw, err := s.pipes.open(path, s.options.Stdin)
	if err != nil {
		return nil, err
	}
	if opened, ok := raw.(*os.File); ok {
		defer opened.Close()
	}
	in, err := lineio.OpenInput(ctx, raw)
	if err != nil {
		return nil, err
	}
	if !arrayfile.Is(in.Head) {
		return nil, readRows(ctx, f, in, raw)
	}
	if plain, _ := formats.Seekable(raw); plain == nil || len(in.Wrapping) > 0 {
		if path, err = s.pipes.copy(path, in); err != nil {
			return nil, err
		}
	}
	return arrayfile.Open(ctx, path)
}

func readRows(ctx context.Context, f *record.File, in *lineio.Input, raw io.Reader) error {
	err := formats.Read(ctx, f, in, raw)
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
