package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/internal/cli/sweepfile"
)

// readText reads a file and more arguments as the command sweep does.
func readText(t *testing.T, text string, args ...string) (sweepfile.File, *sweepFlags, error) {
	path := filepath.Join(t.TempDir(), "sweep.toml")
	os.WriteFile(path, []byte(text), 0o666)
	cmd := new(cobra.Command)
	flags := addSweepFlags(cmd, nil)
	if err := cmd.ParseFlags(append(args, "--out=out")); err != nil {
		t.Fatal(err)
	}
	spec, err := readSpec(append([]string{path}, cmd.Flags().Args()...), -1)
	if err == nil {
		err = flags.apply(cmd, spec)
	}
	return spec, flags, err
}

func TestAFileDescribesAProgramItsGridAndItsCluster(t *testing.T) {
	f, flags, err := readText(t, `Command = ["./sim", "{seed}", "{threads}"]
input = ["level.json"]
dt = 0.016
timeout = "5m"
cores = "{threads}"
traces = "Checksums"
repeats = 2

[params]
seed = "1..3"
threads = 1
b.threads = [2, 8]

[diff]
ignore = ["fps"]
threshold = 0.5
tolerance = 1
periodic = {x = 10}

[slurm]
partition = "short"
jobs-per-task = 4
options = ["--mem=1G"]
`, "replicate=5", "--tolerance=2", "--executor=slurm", "--sbatch=--mem=2G")
	if err != nil {
		t.Fatal(err)
	}
	var axes []string
	for _, a := range f.Axes {
		axes = append(axes, a.Name+"="+strings.Join(a.Values, ","))
	}
	slices.Sort(axes)
	p := flags.program
	got := fmt.Sprintln(f.Command, p.Inputs, p.Dt, p.Timeout, p.Cores, p.Reading.Ignore, p.Comparing.Threshold, p.Comparing.Tolerance, p.Comparing.Periodic,
		flags.Traces, axes, flags.slurm.Options, flags.slurm.JobsPerTask)
	const want = "[./sim {seed} {threads}] [level.json] 0.016 5m0s {threads} [fps] 0.5 2 map[x:10] checksums " +
		"[b.threads=2,8 repeats=2 replicate=5 threads=1] [--mem=1G --partition=short --mem=2G] 4\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestAMistakeInAFileIsNamedWithItsLine(t *testing.T) {
	for second, want := range map[string]string{
		"trace = 'all'": "traces", "traces = 'some'": "checksums", "slurm.jobs-per-task = 'x'": "jobs-per-task", "= 1": "",
	} {
		_, _, err := readText(t, "experiment = 'twin'\n"+second)
		if err == nil || !strings.Contains(err.Error(), "sweep.toml:2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", second, err)
		}
	}
}
