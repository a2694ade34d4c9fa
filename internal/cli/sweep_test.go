//go:build linux

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
)

func ulplab(t *testing.T, want int, args ...string) string {
	t.Helper()
	out, err := exec.Command("ulplab", args...).CombinedOutput()
	if exitCodeOf(err) != want {
		t.Fatalf("ulplab %q: %v, want exit code %d\n%s", args, err, want, out)
	}
	return string(out)
}

func sweepArgs(dir string, more ...string) []string {
	return append(strings.Fields("sweep ulp-growth bodies=300 ticks=250 replicate=1..24 --traces checksums --out"), append([]string{dir}, more...)...)
}

func resultsOf(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, "results.csv"))
	return string(text)
}

// Wherever each kill happens to land, the end must be the same.
func TestAKilledSweepResumes(t *testing.T) {
	whole, killed := t.TempDir(), t.TempDir()
	ulplab(t, 0, sweepArgs(whole)...)
	for _, stage := range []struct {
		pattern string
		files   int
	}{{"sweep.json", 1}, {"traces/*", 3}, {"traces/*/*/run.json", 20}, {"traces/*", 20}, {"results.arrow", 1}} {
		cmd := exec.Command("ulplab", sweepArgs(killed)...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		testenv.Until(t, stage.pattern, func() bool {
			files, _ := filepath.Glob(filepath.Join(killed, stage.pattern))
			return len(files) >= stage.files
		})
		cmd.Process.Kill()
		cmd.Wait()
	}
	ulplab(t, 0, sweepArgs(killed)...)
	if resultsOf(killed) != resultsOf(whole) || strings.Count(resultsOf(whole), ",done,") != 24 {
		t.Errorf("got\n%s\nwant\n%s", resultsOf(killed), resultsOf(whole))
	}
	traces, _ := filepath.Glob(filepath.Join(whole, "traces/*/injected"))
	for _, dir := range traces {
		ulplab(t, 0, "diff", dir, strings.Replace(dir, whole, killed, 1))
	}
}

func TestTheShippedSpecsAreValid(t *testing.T) {
	specs, _ := filepath.Glob("../../sweeps/*.toml")
	for _, spec := range specs {
		text, _ := os.ReadFile(spec)
		windows := filepath.Join(t.TempDir(), "SPEC.TOML")
		os.WriteFile(windows, []byte("\uFEFF"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o666)
		if got, want := ulplab(t, 0, "sweep", windows, "--dry-run"), ulplab(t, 0, "sweep", spec, "--dry-run"); got != want || len(specs) < 3 {
			t.Errorf("%s reads differently as Windows saves it", spec)
		}
	}
}

func TestASweepOnSlurm(t *testing.T) {
	testenv.OnlyInFull(t)
	testenv.StartSlurm(t)
	local, cluster := t.TempDir(), filepath.Join(t.TempDir(), "it's $(a) 100%j")
	onSlurm := func(more ...string) []string { return sweepArgs(cluster, append(more, "--executor", "slurm")...) }
	queue := func() string {
		out, _ := exec.Command("squeue", "-h").Output()
		return string(out)
	}
	expect := func(out, pattern string) {
		t.Helper()
		if !regexp.MustCompile(pattern).MatchString(out) {
			t.Errorf("no %q in\n%s", pattern, out)
		}
	}
	ulplab(t, 0, sweepArgs(local)...)
	expect(ulplab(t, 2, onSlurm("--partition", "nowhere")...), "sbatch failed: .*partition")

	// Held tasks never start, so Ctrl-C is sure to find them in the queue.
	held := exec.Command("ulplab", onSlurm("--sbatch=--hold")...)
	held.Start()
	testenv.Until(t, "the submission", func() bool { return queue() != "" })
	held.Process.Signal(os.Interrupt)
	if code := exitCodeOf(held.Wait()); code != 130 || queue() != "" {
		t.Errorf("after Ctrl-C the exit code is %d, and the queue has\n%s", code, queue())
	}

	// A task that cannot open its log dies before it runs anything.
	expect(ulplab(t, 2, onSlurm("--sbatch=--output=/nowhere/log")...), `task \d+_0 ended before its jobs did`)
	exec.Command("scontrol", "update", "nodename=node", "state=resume").Run() // in case that drained it

	expect(ulplab(t, 0, onSlurm("--jobs-per-task", "5", "--time", "5", "--partition", "short", "--detach")...), `Submitted 5 tasks as Slurm job \d+ and \d+\.`)
	ulplab(t, 0, onSlurm()...)
	if resultsOf(cluster) != resultsOf(local) {
		t.Errorf("got\n%s\nwant\n%s", resultsOf(cluster), resultsOf(local))
	}
	if journals, _ := os.ReadDir(filepath.Join(cluster, "jobs")); len(journals) != 5 {
		t.Errorf("%d tasks ran, want 5", len(journals))
	}

	local, cluster = t.TempDir(), t.TempDir()
	ulplab(t, 0, logisticArgs(local)...)
	ulplab(t, 0, logisticArgs(cluster, "--executor", "slurm", "--cores", "2", "--jobs-per-task", "12")...)
	if resultsOf(cluster) != resultsOf(local) {
		t.Errorf("a program gave\n%s\nwant\n%s", resultsOf(cluster), resultsOf(local))
	}
}
