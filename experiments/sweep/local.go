package sweep

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
)

// needs returns what a job asks of the machine, with at least one core and one rank.
func (s *Sweep) needs(j store.Job) (needs experiments.Needs) {
	work, _ := configure(s.experiment, s.plan, j) // an error shows when it is run
	if planner, plans := work.(experiments.Planner); plans {
		needs = planner.Needs()
	}
	needs.Cores, needs.Ranks = max(needs.Cores, 1), max(needs.Ranks, 1)
	return needs
}

// size returns the ticks of one of a job's runs and the rows in all of them. The rows are 0 if the job does not say.
func (s *Sweep) size(j store.Job) (ticks, rows float64) {
	needs := s.needs(j)
	return float64(needs.Ticks + 1), float64(needs.Ticks+1) * float64(needs.Rows)
}

// runHere runs jobs side by side, and then one at a time those that need the
// cores: beside others, they would show false determinism and false times.
func (s *Sweep) runHere(ctx context.Context, jobs []int) error {
	release, err := s.experiment.Hold(s.plan.AllowWrite, s.report)
	if err != nil {
		return err
	}
	defer release()
	return s.doHere(ctx, jobs, func(ctx context.Context, i int) *store.Record { return s.runJob(ctx, s.plan.Job(i)) })
}

var thisHost = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	return fmt.Sprintf("%s (%s/%s)", cmp.Or(name, "unknown"), runtime.GOOS, runtime.GOARCH)
})

// doHere journals what do gives for each job, unless that is nil.
func (s *Sweep) doHere(ctx context.Context, jobs []int, do func(context.Context, int) *store.Record) error {
	if len(jobs) == 0 {
		return nil
	}
	journal, err := store.CreateJournal(s.options.Out)
	if err != nil {
		return err
	}
	defer journal.Close()
	var mu sync.Mutex
	finished, stopped := 0, false
	one := func(ctx context.Context, i int) error {
		mu.Lock()
		skip := stopped
		mu.Unlock()
		if skip {
			return nil
		}
		r := do(ctx, i)
		if ctx.Err() != nil || r == nil {
			return ctx.Err() // it was cut short, which is no failure
		}
		r.Host, r.Time = cmp.Or(r.Host, thisHost()), time.Now().UnixNano()
		mu.Lock()
		defer mu.Unlock()
		finished, stopped = finished+1, stopped || s.options.FailFast && r.Error != ""
		s.progress(finished, len(jobs))
		return journal.Append(r)
	}
	cores := max(cmp.Or(s.options.Parallel, runtime.GOMAXPROCS(0)), 1)
	return cmp.Or(inParallel(ctx, cores, s.bookings(jobs, cores), one), journal.Close())
}

// booking is a job with the cores that it holds while it runs.
type booking struct{ job, cores int }

func (s *Sweep) bookings(jobs []int, cores int) []booking {
	var shared, alone []booking
	for _, i := range jobs {
		d := s.needs(s.plan.Job(i))
		if d.Exclusive {
			alone = append(alone, booking{i, cores})
		} else {
			shared = append(shared, booking{i, min(d.Cores, cores)})
		}
	}
	return append(shared, alone...)
}

// inParallel starts the jobs in order, each as soon as its cores are free.
func inParallel(ctx context.Context, cores int, jobs []booking, run func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	free := semaphore.NewWeighted(int64(cores))
	for _, b := range jobs {
		if free.Acquire(ctx, int64(b.cores)) != nil {
			break
		}
		group.Go(func() error {
			defer free.Release(int64(b.cores))
			return run(ctx, b.job)
		})
	}
	return group.Wait()
}

func (s *Sweep) progress(done, of int) {
	s.report(fmt.Sprintf("%d of %d jobs", done, of), float64(done)/float64(of))
}

func (s *Sweep) report(stage string, done float64) {
	s.reporting.Lock()
	defer s.reporting.Unlock()
	if s.options.Progress != nil {
		s.options.Progress(stage, done)
	}
}
