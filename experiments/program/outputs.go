package program

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/launch"
)

// outputs are those of the runs that a setup has made. While they are read, they are [subject.Runs].
type outputs struct {
	*shared
	list    []output
	account launch.Account
	streams []data.Stream
}

// read opens the outputs together, so that a column has one type in all, and calls use.
func (all *outputs) read(ctx context.Context, use func(subject.Runs) error) error {
	reading := all.Reading
	reading.Names = nil
	var paths []string
	for _, o := range all.list {
		reading.Names, paths = append(reading.Names, o.Name), append(paths, o.path)
	}
	set, err := logs.Open(ctx, reading, paths...)
	if err != nil {
		culprit := all.list[0]
		if ofFile, ok := errors.AsType[*logs.FileError](err); ok {
			culprit, err = all.list[slices.Index(reading.Names, ofFile.Name)], ofFile.Err
		}
		return culprit.failure("gave nothing to compare: " + err.Error())
	}
	defer set.Close()
	for i, count := range set.RunsOfPath {
		if first := set.RunsOfPath[0]; count != first {
			return fmt.Errorf("the outputs cannot be paired: %s's starts over from its first tick %d times, and %s's %d", reading.Names[0], first-1, reading.Names[i], count-1)
		}
	}
	all.streams = nil
	for _, run := range set.Runs {
		all.streams = append(all.streams, timed{run, all.Dt})
	}
	return use(all)
}

func (all *outputs) Streams() []data.Stream { return all.streams }

func (all *outputs) Review(_ context.Context, c *analysis.Comparison) (subject.Review, error) {
	r := subject.Review{Name: all.about.Title, Params: [2]data.Params{all.list[0].values, all.list[1].values}, Launched: &all.account}
	if len(all.account.Refused) > 0 && c.Verdict != analysis.Diverged {
		return r, fmt.Errorf("the runs were hindered, so their agreement shows nothing. %s", launch.Explain(all.account.Refused))
	}
	r.Notes, r.Text = all.account.Notes(), []string{caveat}
	if c.Verdict == analysis.Same && len(r.Differing()) > 0 {
		r.Text = append(r.Text, "Whether the program reads the parameters that differ is unknown.")
	}
	return r, nil
}

// keepTraces reads the outputs again, into traces.
func (all *outputs) keepTraces(ctx context.Context, lab *experiments.Lab) error {
	return all.read(ctx, func(subject.Runs) error {
		each := len(all.streams) / len(all.list)
		for i, stream := range all.streams {
			if _, err := trace.Import(ctx, lab.TraceDir(all.list[i/each].Trace(i%each)), stream); err != nil {
				return err
			}
		}
		return nil
	})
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
