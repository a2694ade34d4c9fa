// Package slurm submits and follows job arrays through Slurm's own commands.
package slurm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ulplab/ulplab/internal/wait"
)

// Patience is how long squeue may keep failing, as it does while a controller restarts.
const Patience = 15 * time.Minute

// ID is a job as "sbatch --parsable" prints it: its number, and after a semicolon any cluster.
type ID string

// Number returns the job's number, which is unique only within its cluster.
func (id ID) Number() string {
	number, _, _ := strings.Cut(string(id), ";")
	return number
}

func (id ID) cluster() string {
	_, cluster, _ := strings.Cut(string(id), ";")
	return cluster
}

// Client runs Slurm's commands. The zero value is ready for use.
type Client struct {
	// Sleep, if set, stands in for [wait.For].
	Sleep func(ctx context.Context, d time.Duration) bool
}

// Wait reports false if ctx ends before the time has passed.
func (c Client) Wait(ctx context.Context, d time.Duration) bool {
	if c.Sleep != nil {
		return c.Sleep(ctx, d)
	}
	return wait.For(ctx, d)
}

// errAbsent is in the error for a command that this machine lacks.
var errAbsent = errors.New("this machine cannot use Slurm")

func run(env []string, program string, args ...string) (string, error) {
	_, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s is not on PATH, so %w", program, errAbsent)
	}
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = env, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed: %s", program, cmp.Or(strings.Join(strings.Fields(stderr.String()), " "), err.Error()))
	}
	return string(out), nil
}

// filterVariables narrow what squeue lists and scancel cancels, or point them at another cluster.
var filterVariables = regexp.MustCompile(`^(SQUEUE_\w+|SCANCEL_\w+|SLURM_CLUSTERS)=`)

// runOn runs a command on one cluster, or on the local one for "", without the user's filters.
func runOn(cluster, program string, args ...string) (string, error) {
	if cluster != "" {
		args = slices.Insert(args, 0, "--clusters="+cluster)
	}
	return run(slices.DeleteFunc(os.Environ(), filterVariables.MatchString), program, args...)
}

func byCluster(ids []ID) map[string][]ID {
	clusters := map[string][]ID{}
	for _, id := range ids {
		clusters[id.cluster()] = append(clusters[id.cluster()], id)
	}
	return clusters
}

// queue returns the number of each job that the user has in a cluster's queue. It tries again, ever
// more slowly, for as long as [Patience] lasts.
func (c Client) queue(ctx context.Context, cluster string) ([]string, error) {
	const longestPause = time.Minute
	var waited time.Duration
	for pause := time.Second; ; pause = min(2*pause, longestPause) {
		out, err := runOn(cluster, "squeue", "--noheader", "--all", "--user="+strconv.Itoa(os.Getuid()), "--format=%F")
		switch {
		case err == nil:
			return jobNumber.FindAllString(out, -1), nil
		case errors.Is(err, errAbsent):
			return nil, err
		case waited >= Patience:
			return nil, fmt.Errorf("%w, and has for %v; the jobs are left in the queue", err, Patience)
		case !c.Wait(ctx, pause):
			return nil, ctx.Err()
		}
		waited += pause
	}
}

// jobNumber passes over the heading that squeue gives each cluster.
var jobNumber = regexp.MustCompile(`(?m)^\d+`)

// Queued returns those of some jobs that Slurm has not finished.
func (c Client) Queued(ctx context.Context, ids []ID) ([]ID, error) {
	active := map[string][]string{}
	for cluster := range byCluster(ids) {
		var err error
		active[cluster], err = c.queue(ctx, cluster)
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id ID) bool { return !slices.Contains(active[id.cluster()], id.Number()) }), nil
}

// Cancel ends jobs. Those that have ended need no cancelling, so it has no error.
func (c Client) Cancel(ids []ID) {
	for cluster, ids := range byCluster(ids) {
		var numbers []string
		for _, id := range ids {
			numbers = append(numbers, id.Number())
		}
		runOn(cluster, "scancel", numbers...)
	}
}
