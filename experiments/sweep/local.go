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
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/words"
)

const traceDir = "traces"

// demand is what a job asks of the machine.
type demand struct {
	cores     int
	ranks     int  // the processes that share those
	exclusive bool // it measures real scheduling or time
}

func (s *Sweep) demand(i int) demand {
	work, _ := s.plan.job(i).configure(s.plan, s.experiment) // an error shows when it is run
	d := demand{cores: 1, ranks: 1}
	measuring, mayMeasure := work.(experiments.Exclusive)
	d.exclusive = mayMeasure && measuring.NeedsCores()
	user, usesSeveral := work.(experiments.CoreUser)
	if usesSeveral {
		d.cores = max(user.Cores(), 1)
	}
	if parallel, hasRanks := work.(interface{ Ranks() int }); hasRanks {
		d.ranks = parallel.Ranks()
	}
	return d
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
	if pool := s.pool(); pool != nil {
		pool.Options.AllowWrite = s.plan.AllowWrite
		pool.Lingering = func(names []string) {
			s.reporting.Lock()
			defer s.reporting.Unlock()
			if s.options.Progress != nil {
				s.options.Progress("waiting for "+words.Some(names)+", which a run has left running", -1)
			}
		}
		defer pool.Hold()()
	}
	return s.doHere(ctx, jobs, func(ctx context.Context, i int) *record { return s.runJob(ctx, s.plan.job(i)) })
}

// pool returns nil unless the jobs launch programs.
func (s *Sweep) pool() *launch.Pool {
	if launching, launches := s.experiment.New().(launch.Job); launches {
		return launching.Pool()
	}
	return nil
}

var thisHost = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	return fmt.Sprintf("%s (%s/%s)", cmp.Or(name, "unknown"), runtime.GOOS, runtime.GOARCH)
})

// doHere journals what do gives for each job, unless that is nil.
func (s *Sweep) doHere(ctx context.Context, jobs []int, do func(context.Context, int) *record) error {
	if len(jobs) == 0 {
		return nil
	}
	journal, err := createJournal(s.options.Out)
	if err != nil {
		return err
	}
	defer journal.file.Close()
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
		return journal.append(r)
	}
	cores := max(cmp.Or(s.options.Parallel, runtime.GOMAXPROCS(0)), 1)
	return cmp.Or(inParallel(ctx, cores, s.bookings(jobs, cores), one), journal.file.Close())
}

// booking is a job with the cores that it holds while it runs.
type booking struct{ job, cores int }

func (s *Sweep) bookings(jobs []int, cores int) []booking {
	var shared, alone []booking
	for _, i := range jobs {
		d := s.demand(i)
		if d.exclusive {
			alone = append(alone, booking{i, cores})
		} else {
			shared = append(shared, booking{i, min(d.cores, cores)})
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
	s.reporting.Lock()
	defer s.reporting.Unlock()
	if s.options.Progress != nil {
		s.options.Progress(fmt.Sprintf("%d of %d jobs", done, of), float64(done)/float64(of))
	}
}
