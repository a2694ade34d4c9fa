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
	"github.com/ulplab/ulplab/internal/valuesonly"
)

// outputs are those of A and B.
type outputs [2]output

// names puts the runs' names in place of their temporary paths.
func (both outputs) names() *strings.Replacer {
	return strings.NewReplacer(both[0].path, both[0].name, both[1].path, both[1].name)
}

// open reads both outputs. A's runs come first in the set, and B has as many.
func (s *shared) open(ctx context.Context, both outputs) (*logs.Set, []data.Stream, error) {
	set, err := logs.Open(ctx, s.Diff.reading(), both[0].path, both[1].path)
	if err != nil {
		culprit := both[0]
		if strings.HasPrefix(err.Error(), both[1].path) {
			culprit = both[1]
		}
		reason := both.names().Replace(strings.TrimPrefix(err.Error(), culprit.path+": "))
		return nil, nil, culprit.failure("gave nothing to compare: " + reason)
	}
	var runs []data.Stream
	ofA := 0
	for _, run := range set.Runs {
		runs = append(runs, named{run, both.names(), s.Dt})
		if strings.HasPrefix(run.Info().Name, both[0].path) {
			ofA++
		}
	}
	if 2*ofA != len(runs) {
		set.Close()
		return nil, nil, fmt.Errorf("the outputs cannot be paired: A's starts over from its first tick %d times, and B's %d", ofA-1, len(runs)-ofA-1)
	}
	return set, runs, nil
}

func (s *shared) compare(ctx context.Context, both outputs) (*twin.Result, error) {
	set, runs, err := s.open(ctx, both)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	r, err := twin.Measure(ctx, s.Diff.comparing(), runs...)
	if err != nil {
		return nil, errors.New(both.names().Replace(err.Error()))
	}
	return r, nil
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
		name := strings.ToLower(sideNames[i/each])
		if i%each > 0 {
			name += fmt.Sprint("-", i%each+1)
		}
		run, err := valuesonly.Of(ctx, run)
		if err == nil {
			_, err = trace.Import(ctx, lab.TraceDir(name), run)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// named is a run that goes by A or B, and knows the length of its ticks.
type named struct {
	data.Stream
	names *strings.Replacer
	dt    float64
}

func (n named) Info() data.Info {
	info := n.Stream.Info()
	info.Name = n.names.Replace(info.Name)
	info.Notes, info.Doubts = n.rename(info.Notes), n.rename(info.Doubts)
	if info.Log != nil {
		info.Log = new(*info.Log)
		info.Log.File = n.names.Replace(info.Log.File)
	}
	if n.dt > 0 {
		info.TickSeconds, info.TimeUnit = n.dt, "units"
	}
	return info
}

func (n named) rename(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = n.names.Replace(text)
	}
	return texts
}
