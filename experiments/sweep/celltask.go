package sweep

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"sync"

	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
)

// A task of a sweep that the user's own program submitted, such as a cell, is that
// program again. These variables give it the submission's folder and its number.
const (
	taskVariable  = "ULPLAB_SWEEP_TASK"
	indexVariable = "ULPLAB_SWEEP_INDEX"
)

// begun counts this program's sweeps of each experiment and grid.
var begun struct {
	sync.Mutex
	counts map[string]int
}

// takeKey returns a text by which a copy of this program finds the same sweep again, or ""
// for one that needs none. It leaves out the folder, which may be a new one each time.
func (s *Sweep) takeKey() (string, error) {
	if s.options.Slurm == nil || len(s.options.Slurm.Task) > 0 {
		return "", nil
	}
	version, err := ownVersion(s.experiment)
	axes, _ := json.Marshal(s.plan.Axes) // strings always marshal
	key := store.Digest(fmt.Appendf(nil, "%q %q %q %s", s.experiment.Name, version, s.plan.About.Measuring, axes))
	begun.Lock()
	defer begun.Unlock()
	if begun.counts == nil {
		begun.counts = map[string]int{}
	}
	begun.counts[key]++
	return fmt.Sprint(key, "-", begun.counts[key]), err
}

// runInTask does the task's jobs and exits, if this is the sweep that submitted it. Any other
// has been run before it, and only gives its results.
func (s *Sweep) runInTask(ctx context.Context, key string) (*Results, error) {
	index, _ := strconv.Atoi(os.Getenv(indexVariable)) // the script that set it is ours
	task, err := OpenTask(os.Getenv(taskVariable), index)
	if err != nil {
		return nil, err
	}
	if key != task.submission.Key {
		r, err := Open(s.options.Out)
		if err != nil {
			err = fmt.Errorf("a Slurm task met a sweep that it did not submit and that has not run; the program must do the same each time: %w", err)
		}
		return r, err
	}
	os.Unsetenv(taskVariable) // a job may run a sweep of its own
	err = task.Run(ctx, s.experiment)
	if err != nil {
		fmt.Fprintln(os.Stderr, "ulplab:", err)
		os.Exit(2)
	}
	os.Exit(0)
	return nil, nil
}
