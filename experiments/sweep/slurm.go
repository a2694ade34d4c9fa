package sweep

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/wait"
	"github.com/ulplab/ulplab/internal/words"
)

// Slurm says how to run a sweep as job arrays. The sweep's folder must be on a
// file system that the nodes share.
type Slurm struct {
	Options     []string // for sbatch, each as one argument
	JobsPerTask int      // 0 packs about a minute of work into each task
	Detach      bool     // submit, and do not wait
	// Task is the arguments that make this program call [RunTask] with the two
	// that follow them.
	Task []string
}

const (
	slurmDir       = "slurm"
	submissionFile = "submission.json"
)

func slurmCommand(program string, args ...string) (string, error) {
	if _, err := exec.LookPath(program); err != nil {
		return "", fmt.Errorf("%s is not on PATH, so this machine cannot use Slurm", program)
	}
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed: %s", program, cmp.Or(strings.Join(strings.Fields(stderr.String()), " "), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}

// queued returns those of the arrays that Slurm has not finished.
func queued(arrays []string) ([]string, error) {
	out, err := slurmCommand("squeue", "--noheader", "--all", "--user="+strconv.Itoa(os.Getuid()), "--format=%F")
	active := strings.Fields(out)
	return slices.DeleteFunc(slices.Clone(arrays), func(id string) bool { return !slices.Contains(active, id) }), err
}

// runOnSlurm first waits for what an earlier, detached run has left in the
// queue, so that no job is submitted twice.
func (s *Sweep) runOnSlurm(ctx context.Context) (notes []string, err error) {
	root, err := filepath.Abs(filepath.Join(s.options.Out, slurmDir))
	if err != nil {
		return nil, err
	}
	var earlier []string
	entries, _ := os.ReadDir(root) // there may be none
	for _, e := range entries {
		if u, err := readSubmission(filepath.Join(root, e.Name())); err == nil {
			earlier = append(earlier, u.Arrays...)
		}
	}
	earlier, err = queued(earlier)
	if err != nil {
		return nil, err
	}
	if len(earlier) > 0 && s.options.Slurm.Detach {
		return []string{fmt.Sprintf("Slurm is still running %s for this sweep, so nothing was submitted.", words.List(earlier))}, nil
	}
	if err := s.await(ctx, earlier); err != nil || len(s.missing()) == 0 {
		return nil, err
	}
	u, err := s.submit(ctx, filepath.Join(root, rand.Text()[:8]))
	if err != nil {
		return nil, err
	}
	if s.options.Slurm.Detach {
		return []string{fmt.Sprintf("Submitted %s as Slurm job %s. Run the sweep again to wait for them, or ulplab report on its folder to see how far they are.", words.Count(len(u.Tasks), "task"), words.List(u.Arrays))}, nil
	}
	if err := s.await(ctx, u.Arrays); err != nil {
		return nil, err
	}
	for task, jobs := range u.Tasks {
		if slices.ContainsFunc(jobs, s.unfinished) && len(notes) < 10 {
			name := fmt.Sprintf("%s_%d", u.Arrays[task/u.PerArray], task%u.PerArray)
			log, _ := os.ReadFile(filepath.Join(u.Dir, name+".log"))
			log = bytes.TrimSpace(log)
			notes = append(notes, fmt.Sprintf("The Slurm task %s ended before its jobs did. Its log, in %s, ends: %.300q", name, filepath.Join(slurmDir, filepath.Base(u.Dir)), log[bytes.LastIndexByte(log, '\n')+1:]))
		}
	}
	return notes, nil
}

var arrayLimit = regexp.MustCompile(`MaxArraySize\s*=\s*(\d+)|max_array_tasks=(\d+)`)

func (s *Sweep) submit(ctx context.Context, dir string) (*submission, error) {
	jobs, o := s.missing(), s.options.Slurm
	u := &submission{Dir: dir, Tasks: s.pack(jobs), FailFast: s.options.FailFast, PerArray: 1000}
	config, _ := slurmCommand("scontrol", "show", "config") // a site may hide it
	for _, m := range arrayLimit.FindAllStringSubmatch(config, -1) {
		limit, _ := strconv.Atoi(m[1] + m[2])
		u.PerArray = max(min(u.PerArray, limit), 1)
	}
	// The tasks get a copy of this program, which may be gone by the time they start.
	program := filepath.Join(dir, "ulplab")
	if err := cmp.Or(outdir.CopySelf(program), s.plan.write(filepath.Join(dir, planFile)), u.write()); err != nil {
		return nil, err
	}
	for first := 0; first < len(u.Tasks); first += u.PerArray {
		script := "#!/bin/sh\nexec"
		for _, word := range slices.Concat([]string{program}, o.Task, []string{dir}) {
			script += " " + words.Shell(word)
		}
		path := filepath.Join(dir, fmt.Sprint("from-", first, ".sh"))
		args := []string{"--parsable", "--job-name=ulplab", "--chdir=" + dir, "--output=" + strings.ReplaceAll(dir, "%", "%%") + "/%A_%a.log"}
		if slices.ContainsFunc(jobs, s.needsCores) {
			args = append(args, "--cpus-per-task=2")
		}
		args = slices.Concat(args, o.Options, []string{fmt.Sprint("--array=0-", min(u.PerArray, len(u.Tasks)-first)-1), path})
		id, err := "", cmp.Or(ctx.Err(), outdir.WriteFile(path, fmt.Appendf(nil, "%s $((%d + SLURM_ARRAY_TASK_ID))\n", script, first)))
		if err == nil {
			id, err = slurmCommand("sbatch", args...)
		}
		if err == nil {
			id, _, _ = strings.Cut(id, ";") // a cluster's name may follow
			u.Arrays = append(u.Arrays, id)
			err = u.write()
		}
		if err != nil {
			cancel(u.Arrays)
			return nil, err
		}
	}
	return u, nil
}

// pack groups jobs into tasks, since starting one takes Slurm about a second.
func (s *Sweep) pack(jobs []int) (tasks [][]int) {
	if n := s.options.Slurm.JobsPerTask; n > 0 {
		return slices.Collect(slices.Chunk(jobs, n))
	}
	const taskSeconds, secondsARow, leastSeconds, unknownSeconds = 60, 50e-9, 0.005, 10
	filled := float64(taskSeconds)
	for _, i := range jobs {
		if filled >= taskSeconds {
			tasks, filled = append(tasks, nil), 0
		}
		seconds := float64(unknownSeconds)
		if _, size := s.size(s.plan.job(i)); size > 0 && s.experiment.Runs > 0 {
			seconds = max(size*float64(s.experiment.Runs)*secondsARow, leastSeconds)
		}
		tasks[len(tasks)-1], filled = append(tasks[len(tasks)-1], i), filled+seconds
	}
	return tasks
}

func cancel(arrays []string) {
	if len(arrays) > 0 {
		slurmCommand("scancel", arrays...) // those that have ended need no cancelling
	}
}

// await follows arrays to their end. It cancels them if ctx ends.
func (s *Sweep) await(ctx context.Context, arrays []string) error {
	const mostFailures, longestPause = 10, 10 * time.Second
	jobs, start, failures := s.missing(), time.Now(), 0
	for len(arrays) > 0 {
		if !wait.For(ctx, min(300*time.Millisecond+time.Since(start)/20, longestPause)) {
			cancel(arrays)
			return ctx.Err()
		}
		active, err := queued(arrays)
		failures++
		if err == nil {
			arrays, failures = active, 0
		} else if failures == mostFailures {
			return fmt.Errorf("%w; the jobs are left in the queue", err)
		}
		if err := s.ledger.refresh(); err != nil {
			return err
		}
		finished, failed := 0, false
		for _, i := range jobs {
			if r := s.ledger.best(s.plan.job(i).id); r != nil && (r.Error == "" || r.Time > start.UnixNano()) {
				finished, failed = finished+1, failed || r.Error != ""
			}
		}
		s.progress(finished, max(len(jobs), 1))
		if failed && s.options.FailFast {
			cancel(arrays)
		}
	}
	return nil
}
