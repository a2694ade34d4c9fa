package sweep

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/outdir"
)

const traceDir = "traces"

func (s *Sweep) needsCores(i int) bool {
	work, _ := s.plan.job(i).configure(s.plan, s.experiment) // an error shows when it is run
	e, ok := work.(experiments.Exclusive)
	return ok && e.NeedsCores()
}

// size returns the ticks of one of a job's runs and the rows in all of them, or 0 for
// what the job does not say.
func (s *Sweep) size(j job) (ticks, rows float64) {
	work, _ := j.configure(s.plan, s.experiment) // an error shows when it is run
	sized, ok := work.(experiments.Sizer)
	if !ok {
		return 0, 0
	}
	steps, entities := sized.Size()
	return float64(steps + 1), float64(steps+1) * float64(entities)
}

// runHere runs jobs side by side, and then one at a time those that need the
// cores: beside others, they would show false determinism and false times.
func (s *Sweep) runHere(ctx context.Context, jobs []int) error {
	if len(jobs) == 0 {
		return nil
	}
	journal, err := createJournal(s.options.Out)
	if err != nil {
		return err
	}
	defer journal.file.Close()
	name, _ := os.Hostname()
	host := fmt.Sprintf("%s (%s/%s)", cmp.Or(name, "unknown"), runtime.GOOS, runtime.GOARCH)

	var mu sync.Mutex
	finished, stopped := 0, false
	one := func(ctx context.Context, i int) error {
		mu.Lock()
		skip := stopped
		mu.Unlock()
		if skip {
			return nil
		}
		r := s.runJob(ctx, s.plan.job(i))
		if ctx.Err() != nil {
			return ctx.Err() // it was cut short, which is no failure
		}
		r.Host, r.Time = host, time.Now().UnixNano()
		mu.Lock()
		defer mu.Unlock()
		finished, stopped = finished+1, stopped || s.options.FailFast && r.Error != ""
		s.progress(finished, len(jobs))
		return journal.append(r)
	}
	var shared, alone []int
	for _, i := range jobs {
		if s.needsCores(i) {
			alone = append(alone, i)
		} else {
			shared = append(shared, i)
		}
	}
	if err := inParallel(ctx, cmp.Or(s.options.Parallel, runtime.GOMAXPROCS(0)), shared, one); err != nil {
		return err
	}
	return cmp.Or(inParallel(ctx, 1, alone, one), journal.file.Close())
}

func inParallel(ctx context.Context, limit int, jobs []int, run func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(limit, 1))
	for _, i := range jobs {
		if ctx.Err() == nil {
			group.Go(func() error { return run(ctx, i) })
		}
	}
	return group.Wait()
}

func (s *Sweep) progress(done, of int) {
	if s.options.Progress != nil {
		s.options.Progress(fmt.Sprintf("%d of %d jobs", done, of), float64(done)/float64(of))
	}
}

func (s *Sweep) runJob(ctx context.Context, j job) (r *record) {
	r = &record{ID: j.id, Traces: s.plan.Traces}
	defer func() {
		if p := recover(); p != nil {
			r.Error = fmt.Sprint("panic: ", p)
		}
	}()
	result, err := s.measure(ctx, j)
	if err != nil {
		r.Error = cmp.Or(err.Error(), "failed")
		return r
	}
	r.Outcome, r.Warnings, r.Curve = result.Outcome, result.Warnings, result.Curve
	r.Repeatable, r.HasTraces = result.Repeatable, r.Traces != None && outdir.Exists(filepath.Join(s.options.Out, traceDir, j.id))
	if result.Checksum.IsSet() {
		r.Checksum = result.Checksum.String()
	}
	for _, m := range result.Metrics {
		r.Metrics = append(r.Metrics, metric{m.Name, m.Help, nil, m.Tick})
		if m.OK() {
			r.Metrics[len(r.Metrics)-1].Value = &m.Value
		}
	}
	return r
}

func (s *Sweep) measure(ctx context.Context, j job) (*experiments.Result, error) {
	work, err := j.configure(s.plan, s.experiment)
	if err != nil {
		return nil, err
	}
	o := experiments.Options{NoState: s.plan.Traces != All}
	if s.plan.Traces != None {
		o.Traces = filepath.Join(s.options.Out, traceDir, j.id)
	}
	result, err := s.experiment.RunJob(ctx, o, work)
	if err != nil || s.plan.Traces != Checksums {
		return result, err
	}
	// A job keeps state that it reads back itself, even when asked not to.
	return result, filepath.WalkDir(o.Traces, func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.Name() == "state.arrow" {
			return trace.DropState(ctx, filepath.Dir(path))
		}
		return nil
	})
}
