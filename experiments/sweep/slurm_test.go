//go:build unix

package sweep

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The stand-ins keep the queue in a file, a line for each task, and follow Slurm's manual.
const (
	fakeSbatch = `cd "$FAKE"; echo "$@" >> submitted
cluster=$SBATCH_CLUSTERS
for a; do case $a in
  --array=0-*) last=${a#--array=0-}; tasks=$((${last%\%*} + 1)) ;;
  --clusters=*) cluster=${a#*=} ;;
  --quiet|-Q) quiet=1 ;;
esac; done
if [ $(($(wc -l < queue) + tasks)) -gt "${MAX_SUBMIT:-9999}" ]; then
  echo "sbatch: error: AssocMaxSubmitJobLimit" >&2
  echo "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)" >&2
  exit 1
fi
id=$((100 + $(wc -l < submitted)))
for i in $(seq $tasks); do echo "$id ${cluster:-local}" >> queue; done
echo $tasks >> accepted
[ -n "$quiet$MUTE" ] || echo "$id${cluster:+;$cluster}"`

	fakeSqueue = `cd "$FAKE"
[ -e down ] && { echo "slurm_load_jobs error: Unable to contact slurm controller" >&2; exit 1; }
cluster=local
for a; do case $a in --clusters=*) cluster=${a#*=}; echo "CLUSTER: $cluster" ;; esac; done
[ -n "$SQUEUE_STATES$SQUEUE_PARTITION$SQUEUE_NAMES" ] || sed -n "s/ $cluster$//p" queue`

	fakeScancel = `echo "$@" >> "$FAKE/cancelled"`
)

// cluster is a stand-in for Slurm, whose tasks stay pending until the test clears them.
type cluster struct {
	*testing.T
	dir, out string
	pause    func(time.Duration) // called in place of each wait
}

func newCluster(t *testing.T) *cluster {
	c := &cluster{T: t, dir: t.TempDir(), out: t.TempDir(), pause: func(time.Duration) {}}
	for name, script := range map[string]string{"sbatch": fakeSbatch, "squeue": fakeSqueue, "scancel": fakeScancel, "scontrol": "exit 1"} {
		c.write(name, "#!/bin/sh\n"+script+"\n")
	}
	c.write("queue", "")
	t.Setenv("FAKE", c.dir)
	t.Setenv("PATH", c.dir+":"+os.Getenv("PATH"))
	return c
}

func (c *cluster) write(name, text string) {
	err := os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o777)
	if err != nil {
		c.Fatal(err)
	}
}

// sweep submits ten jobs, each as a task.
func (c *cluster) sweep(ctx context.Context, o Slurm) (*Results, error) {
	o.JobsPerTask, o.Task = 1, []string{"unused"}
	grid, _ := Grid("n=1..10")
	s, err := New(new(lab).experiment("1"), grid, Options{Out: c.out, Slurm: &o})
	if err != nil {
		return nil, err
	}
	s.scheduler.Sleep = func(ctx context.Context, d time.Duration) bool {
		c.pause(d)
		return ctx.Err() == nil
	}
	return s.Run(ctx)
}

func (c *cluster) accepted() string {
	return strings.Join(strings.Fields(read(c.dir, "accepted")), " ")
}

func TestQueuedJobsAreNotSubmittedTwice(t *testing.T) {
	for _, test := range []struct{ variable, value, option string }{
		{option: "--clusters=far"}, {option: "--quiet"}, {option: "-Q"},
		{variable: "SBATCH_CLUSTERS", value: "far"},
		{variable: "SQUEUE_STATES", value: "RUNNING"}, {variable: "SQUEUE_PARTITION", value: "other"}, {variable: "SQUEUE_NAMES", value: "x"},
	} {
		t.Run(test.variable+test.option, func(t *testing.T) {
			c := newCluster(t)
			if test.variable != "" {
				t.Setenv(test.variable, test.value)
			}
			o := Slurm{Detach: true, Options: strings.Fields(test.option)}
			c.sweep(t.Context(), o)
			r, err := c.sweep(t.Context(), o)
			if err != nil || c.accepted() != "10" || !strings.Contains(r.Warnings[0], "still running 101") {
				t.Errorf("arrays of %s tasks were submitted: %+v, %v", c.accepted(), r, err)
			}
		})
	}
}

func TestAnInterruptCancelsOnTheJobsOwnCluster(t *testing.T) {
	c := newCluster(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c.pause = func(time.Duration) { interrupt() }
	_, err := c.sweep(ctx, Slurm{Options: []string{"--clusters=far"}})
	if err != context.Canceled || read(c.dir, "cancelled") != "--clusters=far 101\n" {
		t.Errorf("got %v, and scancel %s", err, read(c.dir, "cancelled"))
	}
}

func TestAnEmptyJobIDIsAnError(t *testing.T) {
	c := newCluster(t)
	t.Setenv("MUTE", "1")
	_, err := c.sweep(t.Context(), Slurm{})
	if !strings.Contains(fmt.Sprint(err), "sbatch printed no job id") {
		t.Errorf("got %v", err)
	}
}

func TestTasksGoInWavesUnderASubmitLimit(t *testing.T) {
	c := newCluster(t)
	t.Setenv("MAX_SUBMIT", "4")
	c.pause = func(time.Duration) { c.write("queue", "") }
	_, err := c.sweep(t.Context(), Slurm{})
	total := 0
	for _, digit := range strings.Fields(c.accepted()) {
		total += int(digit[0] - '0')
	}
	if err != nil || total != 10 || read(c.dir, "cancelled") != "" {
		t.Errorf("got %v, with arrays of %s tasks, and scancel %s", err, c.accepted(), read(c.dir, "cancelled"))
	}
}

func TestASubmitLimitOfNoneIsAnError(t *testing.T) {
	c := newCluster(t)
	t.Setenv("MAX_SUBMIT", "0")
	_, err := c.sweep(t.Context(), Slurm{})
	if !strings.Contains(fmt.Sprint(err), "AssocMaxSubmitJobLimit") {
		t.Errorf("got %v", err)
	}
}

func TestAThrottleIsKept(t *testing.T) {
	for _, option := range []string{"--array=%3", "--array=1-99%3", "-a 0-5%3"} {
		c := newCluster(t)
		_, err := c.sweep(t.Context(), Slurm{Detach: true, Options: strings.Fields(option)})
		line := read(c.dir, "submitted")
		if err != nil || !strings.Contains(line, " --array=0-9%3 ") || strings.Count(line, "%3") != 1 {
			t.Errorf("%s: got %v, and sbatch %s", option, err, line)
		}
	}
}

func TestSqueueMayFailForMinutes(t *testing.T) {
	for outage, want := range map[time.Duration]string{10 * time.Minute: "<nil>", time.Hour: "the jobs are left in the queue"} {
		c := newCluster(t)
		c.write("down", "")
		var waited time.Duration
		pauses := 0
		c.pause = func(d time.Duration) {
			waited, pauses = waited+d, pauses+1
			if waited > outage {
				os.Remove(filepath.Join(c.dir, "down"))
				c.write("queue", "")
			}
		}
		_, err := c.sweep(t.Context(), Slurm{})
		if !strings.Contains(fmt.Sprint(err), want) || pauses > 30 || read(c.dir, "cancelled") != "" {
			t.Errorf("down for %v: got %v after %d pauses", outage, err, pauses)
		}
	}
}
