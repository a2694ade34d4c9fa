package program

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/twin"
)

// outputs are those of A and B.
type outputs [2]output

// open reads both outputs. A's runs come first in the set, and B has as many.
func (s *shared) open(ctx context.Context, both outputs) (*logs.Set, []data.Stream, error) {
	reading := s.Diff.reading()
	reading.Names = []string{both[0].name, both[1].name}
	set, err := logs.Open(ctx, reading, both[0].path, both[1].path)
	if err != nil {
		culprit := both[0]
		if ofFile, ok := errors.AsType[*logs.FileError](err); ok {
			culprit, err = both[slices.Index(reading.Names, ofFile.Name)], ofFile.Err
		}
		return nil, nil, culprit.failure("gave nothing to compare: " + err.Error())
	}
	if ofA, ofB := set.RunsOfPath[0], set.RunsOfPath[1]; ofA != ofB {
		set.Close()
		return nil, nil, fmt.Errorf("the outputs cannot be paired: A's starts over from its first tick %d times, and B's %d", ofA-1, ofB-1)
	}
	var runs []data.Stream
	for _, run := range set.Runs {
		runs = append(runs, timed{run, s.Dt})
	}
	return set, runs, nil
}

func (s *shared) compare(ctx context.Context, both outputs) (*twin.Result, error) {
	set, runs, err := s.open(ctx, both)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	return twin.Measure(ctx, s.Diff.comparing(), runs...)
}

// keepTraces reads the outputs again, into the traces a and b. Further runs in them are a-2 and so on.
func (s *shared) keepTraces(ctx context.Context, both outputs, lab *experiments.Lab) error {
	set, runs, err := s.open(ctx, both)
	if err != nil {
		return err
	}
	defer set.Close()
	each := len(runs) / 2
	for i, run := range runs {
		if _, err := trace.Import(ctx, lab.TraceDir(traceName(sideNames[i/each], i%each)), run); err != nil {
			return err
		}
	}
	return nil
}

// traceName returns that of one of a side's runs, counted from 0.
func traceName(side string, run int) string {
	if run == 0 {
		return strings.ToLower(side)
	}
	return fmt.Sprint(strings.ToLower(side), "-", run+1)
}

// named is a trace under the name of its side, and not of its folder.
type named struct {
	data.Stream
	name string
}

func (n named) Info() data.Info {
	info := n.Stream.Info()
	info.Name = n.name
	return info
}

// timed is a run that knows the length of its ticks, if that was given.
type timed struct {
	data.Stream
	dt float64
}

func (t timed) Info() data.Info {
	info := t.Stream.Info()
	if t.dt > 0 && info.TickSeconds == 0 {
		info.TickSeconds, info.TimeUnit = t.dt, "units"
	}
	return info
}
