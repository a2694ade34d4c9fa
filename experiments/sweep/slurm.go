package sweep

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ulplab/ulplab/experiments/sweep/internal/slurm"
	"github.com/ulplab/ulplab/internal/words"
)

// Slurm says how to run a sweep as job arrays. The sweep's folder must be on a
// file system that the nodes share.
type Slurm struct {
	Options     []string // for sbatch, each as one argument
	JobsPerTask int      // 0 packs about a minute of work into each task
	Detach      bool     // submit, and do not wait
	// Task is for the ulplab command: the arguments that make it call [OpenTask] with the two
	// that follow them. Without it each task runs a copy of this program from its start, up
	// to this sweep, and exits after its share of the jobs.
	Task []string
}

const slurmDir = "slurm"

// runOnSlurm first waits for what an earlier, detached run has left in the
// queue, so that no job is submitted twice.
func (s *Sweep) runOnSlurm(ctx context.Context, key string) (notes []string, err error) {
	root, err := filepath.Abs(filepath.Join(s.options.Out, slurmDir))
	if err != nil {
		return nil, err
	}
	earlier := s.newWatch(submittedIn(root))
	earlier.arrays, err = s.scheduler.Queued(ctx, earlier.arrays)
	if err != nil {
		return nil, err
	}
	if len(earlier.arrays) > 0 && s.options.Slurm.Detach {
		return []string{fmt.Sprintf("Slurm is still running %s for this sweep, so nothing was submitted.", listNumbers(earlier.arrays))}, nil
	}
	err = cmp.Or(earlier.await(ctx), s.ledger.Refresh())
	if err != nil || len(s.missing()) == 0 {
		return nil, err
	}
	w := s.newWatch(nil)
	u, err := s.submit(ctx, w, filepath.Join(root, rand.Text()[:8]), key)
	if err != nil {
		return nil, err
	}
	if s.options.Slurm.Detach {
		return u.detachedNotes(), nil
	}
	err = w.await(ctx)
	if err != nil {
		return nil, err
	}
	return s.deadTasks(u), nil
}

// submittedIn lists the arrays of all submissions in a folder.
func submittedIn(root string) (arrays []slurm.ID) {
	entries, _ := os.ReadDir(root) // there may be none
	for _, e := range entries {
		u, err := readSubmission(filepath.Join(root, e.Name()))
		if err == nil {
			arrays = append(arrays, u.Arrays...)
		}
	}
	return arrays
}

func listNumbers(arrays []slurm.ID) string {
	var numbers []string
	for _, id := range arrays {
		numbers = append(numbers, id.Number())
	}
	return words.List(numbers)
}

func (u *submission) detachedNotes() (notes []string) {
	if u.queued > 0 {
		const format = "Submitted %s as Slurm job %s. Run the sweep again to wait for them, or ulplab report on its folder to see how far they are."
		notes = append(notes, fmt.Sprintf(format, words.Count(u.queued, "task"), listNumbers(u.Arrays)))
	}
	if u.queued < len(u.Tasks) {
		const format = "The limit on submitted jobs left no room for %s. Running the sweep again submits them; a larger --jobs-per-task needs fewer."
		notes = append(notes, fmt.Sprintf(format, words.Count(len(u.Tasks)-u.queued, "task")))
	}
	return notes
}

// deadTasks reports the tasks that ended before their jobs did, with the end of each one's log.
func (s *Sweep) deadTasks(u *submission) (notes []string) {
	const mostNamed = 10
	for task, jobs := range u.Tasks[:u.queued] {
		if !slices.ContainsFunc(jobs, s.unfinished) || len(notes) == mostNamed {
			continue
		}
		name := u.taskName(task)
		log, _ := os.ReadFile(filepath.Join(u.Dir, name+".log")) // it may never have started
		log = bytes.TrimSpace(log)
		const format = "The Slurm task %s ended before its jobs did. Its log, in %s, ends: %.300q"
		notes = append(notes, fmt.Sprintf(format, name, filepath.Join(slurmDir, filepath.Base(u.Dir)), log[bytes.LastIndexByte(log, '\n')+1:]))
	}
	return notes
}

// watch follows a sweep's arrays through the queue.
type watch struct {
	*Sweep
	arrays []slurm.ID // that may not have ended
	jobs   []int      // that were missing at the start
	start  time.Time
	failed bool // some job has since
	// idleRefusals counts the arrays in a row that were refused with nothing in the queue.
	idleRefusals int
}

func (s *Sweep) newWatch(arrays []slurm.ID) *watch {
	return &watch{Sweep: s, arrays: arrays, jobs: s.missing(), start: time.Now()}
}

// await follows the arrays to their end.
func (w *watch) await(ctx context.Context) (err error) {
	for len(w.arrays) > 0 && err == nil {
		err = w.look(ctx)
	}
	return err
}

// look pauses, and then sees how far the arrays are. It cancels them if ctx ends.
func (w *watch) look(ctx context.Context) error {
	const longestPause = 10 * time.Second
	w.scheduler.Wait(ctx, min(300*time.Millisecond+time.Since(w.start)/20, longestPause))
	active, err := w.arrays, ctx.Err()
	if err == nil {
		active, err = w.scheduler.Queued(ctx, w.arrays)
	}
	if ctx.Err() != nil {
		w.scheduler.Cancel(w.arrays)
	}
	err = cmp.Or(ctx.Err(), err, w.ledger.Refresh())
	if err != nil {
		return err
	}
	w.arrays = active
	w.progress(w.countFinished(), max(len(w.jobs), 1))
	if w.stopped() {
		w.scheduler.Cancel(w.arrays)
	}
	return nil
}

func (w *watch) countFinished() (finished int) {
	for _, i := range w.jobs {
		r := w.ledger.Best(w.plan.Job(i).ID)
		if r != nil && (r.Error == "" || r.Time > w.start.UnixNano()) {
			finished, w.failed = finished+1, w.failed || r.Error != ""
		}
	}
	return finished
}

func (w *watch) stopped() bool { return w.failed && w.options.FailFast }
