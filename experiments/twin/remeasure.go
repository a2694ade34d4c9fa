package twin

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/outdir"
)

// caveatsFile lies beside a pair's traces, and has what those cannot show.
const caveatsFile = "caveats.json"

func keepCaveats(lab *experiments.Lab, caveats subject.Caveats) error {
	if keep := lab.Keep(caveatsFile); keep.Dir != "" && !keep.NoState {
		text, _ := json.Marshal(caveats) // strings and finite numbers always marshal
		return outdir.WriteFile(keep.Dir, text)
	}
	return nil
}

// Remeasure implements [experiments.Remeasurer].
func (j *job) Remeasure(ctx context.Context, traces string) (*experiments.Result, error) {
	var caveats subject.Caveats
	text, err := os.ReadFile(filepath.Join(traces, caveatsFile))
	if err == nil {
		err = json.Unmarshal(text, &caveats)
	}
	if err != nil {
		return nil, err
	}
	var streams []data.Stream
	for _, run := range pair {
		for i := 0; trace.IsTrace(filepath.Join(traces, run.Trace(i))); i++ {
			recorded, err := trace.Open(ctx, filepath.Join(traces, run.Trace(i)))
			if err != nil {
				return nil, err
			}
			defer recorded.Close()
			streams = append(streams, named{recorded, run.Name})
		}
	}
	c, curve, err := compare(ctx, j.Comparing(), streams)
	if err != nil {
		return nil, err
	}
	j.result = measure(c, curve, caveats)
	return j.result.Result, nil
}

// named is a trace under the name of its run, and not of its folder.
type named struct {
	data.Stream
	name string
}

func (n named) Info() data.Info {
	info := n.Stream.Info()
	info.Name = n.name
	return info
}
