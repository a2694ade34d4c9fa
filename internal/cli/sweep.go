package cli

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

func sweepCommand(embedded fs.FS) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep SPEC.toml | EXPERIMENT | NOTEBOOK.ipynb [KEY=VALUES...] --out DIR",
		Short: "Run an experiment over a grid of parameters",
		Long: `Run an experiment, or a notebook, once for each combination of values. Values
are a list, such as pull,collide, whose items may be ranges: 1..200, or 0.5..2:0.25
with a step. replicate is hashed to a seed, and repeats=N runs each job N times.

Running it again does only what is missing. It exits with 2 if a job failed.`,
		Example: "  ulplab sweep ulp-growth model=pull,collide replicate=1..200 bodies=512,4096 --out growth\n  ulplab sweep sweeps/ulp-growth.toml --out growth --executor slurm --partition short",
		Args:    takes(1, math.MaxInt, "a TOML file, an experiment or a notebook"),
	}
	o, slurm, executor := sweep.Options{Source: embedded, Traces: sweep.None}, sweep.Slurm{Task: []string{"sweep", "task"}}, "local"
	addPath(cmd, &o.Out, "out", "folder", "the sweep's folder")
	addParams(cmd,
		experiments.Choice(&o.Traces, "traces", "what to keep of each job's runs", sweep.None, sweep.Checksums, sweep.All),
		experiments.Int(&o.Parallel, "parallel", "jobs at once; 0 is one a core", 0, 4096),
		experiments.Bool(&o.FailFast, "fail-fast", "start no more jobs once one has failed"),
		experiments.Choice(&executor, "executor", "where the jobs run", "local", "slurm"),
		experiments.Int(&slurm.JobsPerTask, "jobs-per-task", "Slurm: jobs in each array task; 0 packs about a minute of work", 0, sweep.MaxJobs),
		experiments.Bool(&slurm.Detach, "detach", "Slurm: submit, and do not wait"))
	flags := cmd.Flags()
	flags.String("partition", "", "Slurm: the partition")
	flags.String("time", "", "Slurm: the time limit of each task")
	sbatch := flags.StringArray("sbatch", nil, "Slurm: another `option` for sbatch, as in --sbatch=--mem=2G")
	shard := flags.String("shard", "", "run only share `i/n` of the jobs, counting from 1")
	dryRun, asJSON := flags.Bool("dry-run", false, "show the jobs and the disk that they need, and run nothing"), addJSON(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		spec, err := readSpec(args[0], args[1:])
		if err != nil {
			return err
		}
		if !flags.Changed("traces") {
			o.Traces = spec.Traces
		}
		if _, err := fmt.Sscanf(*shard+"\n", "%d/%d\n", &o.Shard.Index, &o.Shard.Of); *shard != "" && (err != nil || o.Shard.Of == 0) {
			return &sim.ParamError{Name: "shard", Takes: "i/n, such as 2/8", Got: *shard}
		}
		slurm.Options, slurm.JobsPerTask = append(spec.Slurm.Options, *sbatch...), cmp.Or(slurm.JobsPerTask, spec.Slurm.JobsPerTask)
		for _, name := range []string{"partition", "time", "sbatch", "detach", "jobs-per-task"} {
			if flags.Changed(name) && executor != "slurm" {
				return fmt.Errorf("--%s goes with --executor slurm", name)
			} else if value, _ := flags.GetString(name); value != "" {
				slurm.Options = append(slurm.Options, "--"+name+"="+value)
			}
		}
		if executor == "slurm" {
			o.Slurm = &slurm
		}
		if o.Out == "" && *dryRun {
			o.Out = filepath.Join(os.TempDir(), "ulplab-"+rand.Text()) // it is never made
		} else if o.Out == "" {
			return needsOut(cmd)
		}
		e, err := findExperiment(cmd.Context(), embedded, spec.Experiment, spec.Axes)
		if err != nil {
			return fmt.Errorf("%s%w", spec.Where, err)
		}
		if isNotebook(e.Name) {
			o.Traces = sweep.All // a job's folder holds its executed copy
		}
		bar := newProgress(cmd)
		o.Progress = bar.show
		s, err := sweep.New(e, spec.Axes, o)
		if err != nil {
			return err
		}
		if *dryRun {
			return printPreview(cmd, s.Preview(), *asJSON)
		}
		r, err := s.Run(cmd.Context())
		bar.clear()
		if err != nil {
			return err
		}
		if err := printSweep(cmd, r, *asJSON); err != nil || r.Unfinished == 0 || slurm.Detach {
			return err
		}
		return exitError
	}
	cmd.AddCommand(mergeCommand(), taskCommand(embedded))
	return cmd
}

// readSpec reads a TOML file, if target is one. Axes that follow it take the
// place of the file's own.
func readSpec(target string, axes []string) (sweep.File, error) {
	grid, err := sweep.Grid(axes...)
	if err != nil || !strings.EqualFold(filepath.Ext(target), ".toml") {
		return sweep.File{Experiment: target, Axes: grid}, err
	}
	spec, err := sweep.ReadFile(target)
	if isNotebook(spec.Experiment) && !filepath.IsAbs(spec.Experiment) {
		spec.Experiment = filepath.Join(filepath.Dir(target), spec.Experiment)
	}
	spec.Override(grid)
	return spec, err
}

func printPreview(cmd *cobra.Command, p sweep.Preview, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, p)
	}
	listing, jobs := "", table.New("job", "parameters")
	for _, j := range p.ToRun {
		jobs.Add(j.Job, j.Label)
	}
	if len(p.ToRun) > 0 {
		listing = jobs.String() + "\n"
	}
	return printText(cmd, fmt.Sprintf("%s%d of %s would run, and need about %s MB of disk.\n", listing, len(p.ToRun), words.Count(p.Jobs, "job"), words.Number(float64(p.Bytes)/1e6)))
}

// printSweep returns the exit code for failed jobs or conflicting checksums.
func printSweep(cmd *cobra.Command, r *sweep.Results, asJSON bool) (err error) {
	if asJSON {
		err = printJSON(cmd, r)
	} else {
		err = printText(cmd, fmt.Sprintf("%s\nRan %s now. Results: %s (also as results.arrow)\n%s", r.Report().Text(), words.Count(r.Ran, "job"), words.Printable(filepath.Join(r.Dir, "results.csv")), wroteReport(r.Dir)))
	}
	warn(cmd, r.Warnings...)
	switch {
	case err == nil && r.Failed > 0:
		return exitError
	case err == nil && r.Conflicts > 0:
		return exitDiverged
	}
	return err
}

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "merge DIR... --out DIR",
		Short:   "Join shards, or runs from several hosts; exits with 1 if their checksums differ",
		Example: "  ulplab sweep merge shard-1 shard-2 --out all",
		Args:    takes(1, math.MaxInt, "the folders of sweeps"),
	}
	var out string
	addPath(cmd, &out, "out", "folder", "the merged sweep's folder")
	asJSON := addJSON(cmd)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if out == "" {
			return needsOut(cmd)
		}
		r, err := sweep.Merge(out, dirs...)
		if err != nil {
			return err
		}
		return printSweep(cmd, r, *asJSON)
	}
	return cmd
}

// taskCommand is what a Slurm task runs.
func taskCommand(embedded fs.FS) *cobra.Command {
	return &cobra.Command{Use: "task SUBMISSION INDEX", Hidden: true, Args: takes(2, 2, "a folder and a number"), RunE: func(cmd *cobra.Command, args []string) error {
		task, err := strconv.Atoi(args[1])
		if err != nil {
			return err
		}
		return sweep.RunTask(cmd.Context(), args[0], task, func(name string, axes []sweep.Axis) (experiments.Experiment, error) {
			return findExperiment(cmd.Context(), embedded, name, axes)
		})
	}}
}
