package program

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments/internal/nudge"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/sim/fp"
)

// outputs are those of some runs. While they are read, they are [subject.Runs].
type outputs struct {
	*session
	list    []*output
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
		return culprit.failure("gave nothing to compare: " + strings.TrimSuffix(err.Error(), "."))
	}
	defer set.Close()
	for i, count := range set.RunsOfPath {
		if first := set.RunsOfPath[0]; count != first {
			return all.list[i].failure(fmt.Sprintf("cannot be paired with %s: its output starts over from its first tick %d times, and not %d", reading.Names[0], count-1, first-1))
		}
	}
	all.streams = nil
	for _, run := range set.Runs {
		all.streams = append(all.streams, timed{run, all.Dt})
	}
	return use(all)
}

func (all *outputs) Streams() []data.Stream { return all.streams }

// params returns a run's values, with its arithmetic if some run has another than strict.
func (all *outputs) params(o *output) data.Params {
	if !slices.ContainsFunc(all.list, func(o *output) bool { return o.arith != fp.Strict }) {
		return o.values
	}
	return append(slices.Clip(o.values), data.Param{Name: arithKey, Value: string(o.arith)})
}

func (all *outputs) Review(ctx context.Context, c *analysis.Comparison) (subject.Review, error) {
	a, b := all.list[0], all.list[1]
	r := subject.Review{Name: all.about.Title, Params: [2]data.Params{all.params(a), all.params(b)}, Launched: &all.account}
	if len(all.account.Refused) > 0 && c.Verdict != analysis.Diverged {
		return r, fmt.Errorf("the runs were hindered, so their agreement shows nothing. %s", launch.Explain(all.account.Refused))
	}
	arithmetic := all.Arithmetic()
	r.Notes, r.Warnings, r.Text = all.account.Notes(), arithmetic.Warnings, append(arithmetic.Text, caveat)
	if c.FirstBitTick.OK {
		r.Warnings = append(r.Warnings, arithmetic.Doubts...)
		return r, nil
	}
	idle, err := all.idleArithmetic(ctx)
	r.Doubts = arithmetic.Doubts
	if idle != "" {
		r.Doubts, r.Text = []string{idle}, []string{caveat}
	}
	for _, n := range b.nudges {
		r.Doubts = append(r.Doubts, nudge.Doubt(n.Value, n.Name))
	}
	if len(r.Doubts) == 0 && c.Verdict == analysis.Same && len(r.Differing()) > 0 {
		r.Text = append(r.Text, "Whether the program reads the parameters that differ is unknown.")
	}
	return r, err
}

// keepTraces reads the outputs that have no traces yet again, into those.
func (all *outputs) keepTraces(ctx context.Context) error {
	return all.read(ctx, func(subject.Runs) error {
		for i, streams := range slices.Collect(slices.Chunk(all.streams, len(all.streams)/len(all.list))) {
			o := all.list[i]
			for k := 0; k < len(streams) && !o.hasTraces; k++ {
				if _, err := trace.Import(ctx, all.lab.TraceDir(o.Trace(k)), streams[k]); err != nil {
					return err
				}
			}
			o.hasTraces = true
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
