package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep/internal/slurm"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
)

// submit queues the missing jobs, and adds their arrays to w. Every task counts towards a
// limit on submitted jobs, so it sends ever shorter arrays, and then waits for room.
func (s *Sweep) submit(ctx context.Context, w *watch, dir, key string) (*submission, error) {
	u := &submission{Dir: dir, Tasks: s.pack(w.jobs), FailFast: s.options.FailFast, Key: key, Environment: s.environment}
	// The tasks get a copy of this program, which may be gone by the time they start.
	err := cmp.Or(outdir.CopySelf(u.program()), s.plan.Write(dir), u.write())
	if err != nil {
		return nil, err
	}
	request, defaults := slurm.NewRequest(s.options.Slurm.Options), s.sbatchDefaults(dir, w.jobs)
	longest := s.scheduler.LongestArray(request)
	wave := 0 // the longest array that was taken, which is tried again once there may be room
	for length := longest; u.queued < len(u.Tasks) && !w.stopped(); {
		length = min(length, len(u.Tasks)-u.queued)
		err = s.submitArray(ctx, w, u, request, slurm.Array{Tasks: length, Defaults: defaults})
		isFull := errors.Is(err, slurm.ErrQueueFull)
		switch {
		case err == nil:
			wave = max(wave, length)
		case length > 1 && (isFull || errors.Is(err, slurm.ErrTooLong)):
			length /= 2
		case isFull && s.options.Slurm.Detach && u.queued > 0:
			return u, nil
		case isFull && !s.options.Slurm.Detach:
			err = w.awaitRoom(ctx, request, err)
			if err != nil {
				return nil, err
			}
			length = cmp.Or(wave, longest)
		default:
			return nil, w.abandon(ctx, err)
		}
	}
	return u, nil
}

// awaitRoom waits a while. It returns the refusal if nothing is queued whose end could make room.
func (w *watch) awaitRoom(ctx context.Context, request slurm.Request, refusal error) error {
	if len(w.arrays) == 0 {
		idle, err := w.scheduler.IsIdle(ctx, request)
		w.idleRefusals++
		if !idle {
			w.idleRefusals = 0
		}
		if err != nil || w.idleRefusals > 1 { // the first time, a job may have ended just now
			return cmp.Or(err, refusal)
		}
	}
	return w.look(ctx)
}

// abandon ends a submission. What is queued goes on, unless the sweep was interrupted.
func (w *watch) abandon(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		w.scheduler.Cancel(w.arrays)
		return ctx.Err()
	}
	if len(w.arrays) > 0 {
		return fmt.Errorf("%w; %s is left in the queue, and running the sweep again submits the rest", err, listNumbers(w.arrays))
	}
	return err
}

// submitArray queues the next tasks.
func (s *Sweep) submitArray(ctx context.Context, w *watch, u *submission, request slurm.Request, a slurm.Array) error {
	a.Script = filepath.Join(u.Dir, fmt.Sprint("from-", u.queued, ".sh"))
	script, err := s.script(u)
	err = cmp.Or(ctx.Err(), err, outdir.WriteFile(a.Script, []byte(script)))
	if err != nil {
		return err
	}
	if request.Throttled() && len(w.arrays) > 0 {
		a.After = w.arrays[len(w.arrays)-1] // a throttle holds only within one array
	}
	id, err := s.scheduler.Submit(request, a)
	if err != nil {
		return err
	}
	w.arrays, w.idleRefusals = append(w.arrays, id), 0
	u.Arrays, u.firsts, u.queued = append(u.Arrays, id), append(u.firsts, u.queued), u.queued+a.Tasks
	return u.write()
}

// script returns what each task of the next array runs.
func (s *Sweep) script(u *submission) (string, error) {
	task := fmt.Sprintf("$((%d + SLURM_ARRAY_TASK_ID))", u.queued)
	command := s.options.Slurm.Task
	if len(command) > 0 {
		return fmt.Sprintf("#!/bin/sh\nexec %s %s\n", words.Command(slices.Concat([]string{u.program()}, command, []string{u.Dir})...), task), nil
	}
	here, err := os.Getwd()
	const format = `#!/bin/sh
unset GONB_PIPE GONB_PIPE_BACK
export %s=%s %s=%s
cd %s && exec %s
`
	program := words.Command(append([]string{u.program()}, os.Args[1:]...)...)
	return fmt.Sprintf(format, taskVariable, words.Shell(u.Dir), indexVariable, task, words.Shell(here), program), err
}

func (s *Sweep) sbatchDefaults(dir string, jobs []int) []string {
	options := []string{"--job-name=ulplab", "--chdir=" + dir, "--output=" + strings.ReplaceAll(dir, "%", "%%") + "/%A_%a.log"}
	var most experiments.Needs
	for _, i := range jobs {
		needs := s.needs(s.plan.Job(i))
		most.Ranks, most.Cores = max(most.Ranks, needs.Ranks), max(most.Cores, needs.Cores)
		if needs.Exclusive {
			most.Cores = max(most.Cores, 2)
		}
	}
	if most.Ranks > 1 { // the copy of the folder is on one node
		options = append(options, "--nodes=1", fmt.Sprint("--ntasks=", most.Ranks))
	}
	if most.Cores > most.Ranks {
		options = append(options, fmt.Sprint("--cpus-per-task=", (most.Cores+most.Ranks-1)/most.Ranks))
	}
	return options
}

// pack groups jobs into tasks, since starting one takes Slurm about a second.
func (s *Sweep) pack(jobs []int) (tasks [][]int) {
	if s.options.Slurm.JobsPerTask > 0 {
		return slices.Collect(slices.Chunk(jobs, s.options.Slurm.JobsPerTask))
	}
	const taskSeconds, secondsARow, leastSeconds, unknownSeconds = 60, 50e-9, 0.005, 10
	filled := float64(taskSeconds)
	for _, i := range jobs {
		if filled >= taskSeconds {
			tasks, filled = append(tasks, nil), 0
		}
		seconds := float64(unknownSeconds)
		_, rows := s.size(s.plan.Job(i))
		if rows > 0 && s.experiment.Runs > 0 {
			seconds = max(rows*float64(s.experiment.Runs)*secondsARow, leastSeconds)
		}
		tasks[len(tasks)-1], filled = append(tasks[len(tasks)-1], i), filled+seconds
	}
	return tasks
}
