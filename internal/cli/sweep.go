package cli

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/internal/cli/sweepfile"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// sweepFlags is what the command line says about a sweep, beside its grid.
type sweepFlags struct {
	sweep.Options
	slurm          sweep.Slurm
	executor       string
	shard          string
	dryRun, asJSON *bool
	program        *programFlags
	author         *authorFlags
}

func sweepCommand(embedded fs.FS) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep [SPEC.toml | EXPERIMENT | NOTEBOOK.ipynb] [KEY=VALUES...] --out DIR [-- COMMAND...]",
		Short: "Run an experiment or a program over a grid of parameters",
		Long: `Run an experiment, a notebook or a program once for each combination of values.
Values are a list, such as pull,collide, whose items may be ranges: 1..200, or
0.5..2:0.25 with a step. replicate is hashed to a seed, and repeats=N runs each job N times.

A command after -- runs twice in each job, as A and B, and their outputs are compared as
diff would. {name} in it stands for a value, and b.name=VALUE gives B its own. {out} is a
file to compare in place of standard output. Each run has its own copy of the folder.
digits and judge take a command too.

Running it again does only what is missing or out of date. It exits with 2 if a job failed, and with 3
if one is inconclusive.`,
		Example: `  ulplab sweep ulp-growth model=pull,collide replicate=1..200 bodies=512,4096 --out growth
  ulplab sweep seed=1..50 threads=1 b.threads=2 --out threads -- ./sim --seed {seed} --threads {threads}
  ulplab sweep sweeps/ulp-growth.toml --out growth --executor slurm --partition short`,
		Args: takes(1, math.MaxInt, "a TOML file, an experiment, a notebook, or a command after --"),
	}
	f := addSweepFlags(cmd, embedded)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		spec, err := readSpec(args, cmd.ArgsLenAtDash())
		if err == nil {
			err = f.apply(cmd, spec)
		}
		if err != nil {
			return err
		}
		e, err := f.experiment(cmd, spec)
		if err != nil {
			return fmt.Errorf("%s%w", spec.Where, err)
		}
		return f.run(cmd, e, spec.Axes)
	}
	cmd.AddCommand(compareCommand(), mergeCommand(), taskCommand(embedded))
	return cmd
}

func addSweepFlags(cmd *cobra.Command, embedded fs.FS) *sweepFlags {
	f := &sweepFlags{Options: sweep.Options{Source: embedded, Traces: sweep.None}, slurm: sweep.Slurm{Task: []string{"sweep", "task"}}, executor: "local"}
	addPath(cmd, &f.Out, "out", "folder", "the sweep's folder")
	addParams(cmd,
		experiments.Choice(&f.Traces, "traces", "what to keep of each job's runs", sweep.None, sweep.Checksums, sweep.All),
		experiments.Int(&f.Parallel, "parallel", "the cores to fill, with a job on each unless it uses several; 0 is all", 0, 4096),
		experiments.Bool(&f.FailFast, "fail-fast", "start no more jobs once one has failed"),
		experiments.Choice(&f.executor, "executor", "where the jobs run", "local", "slurm"),
		experiments.Int(&f.slurm.JobsPerTask, "jobs-per-task", "Slurm: jobs in each array task; 0 packs about a minute of work", 0, sweep.MaxJobs),
		experiments.Bool(&f.slurm.Detach, "detach", "Slurm: submit, and do not wait"))
	flags := cmd.Flags()
	flags.String("partition", "", "Slurm: the partition")
	flags.String("time", "", "Slurm: the time limit of each task")
	flags.StringArrayVar(&f.slurm.Options, "sbatch", nil, "Slurm: another `option` for sbatch, as in --sbatch=--mem=2G")
	flags.StringArrayVar(&f.AllowWrite, "allow-write", nil, allowWriteHelp)
	flags.StringVar(&f.shard, "shard", "", "run only share `i/n` of the jobs, counting from 1")
	f.dryRun = flags.Bool("dry-run", false, "show the jobs and the disk that they need, and run nothing")
	f.asJSON, f.author, f.program = addJSON(cmd), addAuthor(cmd), addProgramFlags(cmd)
	f.program.set.StringVar(&f.program.Cores, "cores", "", programOnly+"the cores that a run uses, as a number or a {name}; by default guessed from -np, --threads and the like")
	flags.AddFlag(f.program.set.Lookup("cores"))
	return f
}

// apply completes the options from the flags, and from the file where those are silent.
func (f *sweepFlags) apply(cmd *cobra.Command, spec sweepfile.File) error {
	flags := cmd.Flags()
	if err := cmp.Or(f.program.runIn(spec.Dir), setFlags(flags, spec.Flags)); err != nil {
		return err
	}
	if isNotebook(spec.Experiment) {
		f.Traces = sweep.All // a job's folder holds its executed copy
	}
	_, err := fmt.Sscanf(f.shard+"\n", "%d/%d\n", &f.Shard.Index, &f.Shard.Of)
	if f.shard != "" && (err != nil || f.Shard.Of == 0) {
		return &sim.ParamError{Name: "shard", Takes: "i/n, such as 2/8", Got: f.shard}
	}
	for _, name := range []string{"partition", "time", "sbatch", "detach", "jobs-per-task"} {
		if flags.Changed(name) && f.executor != "slurm" {
			return fmt.Errorf("--%s goes with --executor slurm", name)
		}
		value, _ := flags.GetString(name) // only the first two are strings
		if value != "" {
			f.slurm.Options = append(f.slurm.Options, "--"+name+"="+value)
		}
	}
	if f.executor == "slurm" {
		f.Slurm = &f.slurm
	}
	if f.Out == "" && *f.dryRun {
		f.Out = filepath.Join(os.TempDir(), "ulplab-"+rand.Text()) // it is never made
	}
	if f.Out == "" {
		return needsOut(cmd)
	}
	return nil
}

func (f *sweepFlags) experiment(cmd *cobra.Command, spec sweepfile.File) (experiments.Experiment, error) {
	if spec.Command != nil {
		f.program.Command = spec.Command
		return experimentOn(f.program.Program, spec.Experiment)
	}
	if err := f.program.refuse(); err != nil {
		return experiments.Experiment{}, err
	}
	return findExperiment(cmd.Context(), f.Source, spec.Experiment, spec.Axes)
}

func (f *sweepFlags) run(cmd *cobra.Command, e experiments.Experiment, axes []sweep.Axis) error {
	bar := newProgress(cmd)
	f.Progress = bar.show
	s, err := sweep.New(e, axes, f.Options)
	if err != nil {
		return err
	}
	if *f.dryRun {
		return printPreview(cmd, s.Preview(), *f.asJSON)
	}
	r, err := s.Run(cmd.Context())
	bar.clear()
	if err == nil {
		err = f.author.addTo(r.Dir, r.Report)
	}
	if err != nil {
		return err
	}
	err = printSweep(cmd, r, *f.asJSON)
	if r.Unfinished > 0 && !f.slurm.Detach && (err == nil || err == exitInconclusive) {
		return exitError
	}
	return err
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
	if len(p.Changed) > 0 {
		listing += words.Printable("Finished jobs are out of date, since "+words.Some(p.Changed)+" changed.") + "\n"
	}
	return printText(cmd, fmt.Sprintf("%s%d of %s would run, and need about %s MB of disk.\n", listing, len(p.ToRun), words.Count(p.Jobs, "job"), words.Number(float64(p.Bytes)/1e6)))
}

// printSweep returns the exit code for failed jobs, conflicting checksums or inconclusive jobs.
func printSweep(cmd *cobra.Command, r *sweep.Results, asJSON bool) (err error) {
	if asJSON {
		err = printJSON(cmd, r)
	} else {
		err = printText(cmd, fmt.Sprintf("%s\n%s Results: %s (also results.arrow, summary.csv and curves.arrow)\n%s", r.Report().Text(), whatRan(r), words.Printable(filepath.Join(r.Dir, "results.csv")), wroteReport(r.Dir)))
	}
	warn(cmd, r.Warnings...)
	switch {
	case err == nil && r.Failed > 0:
		return exitError
	case err == nil && r.Conflicts > 0:
		return exitDiverged
	case err == nil && r.Inconclusive > 0:
		return exitInconclusive
	}
	return err
}

func whatRan(r *sweep.Results) string {
	text := "Ran " + words.Count(r.Ran, "job") + " now."
	if r.Remeasured > 0 {
		text += fmt.Sprintf(" Measured %d from kept traces.", r.Remeasured)
	}
	if r.Rechecked > 0 {
		text += fmt.Sprintf(" Ran %s again, with the same result.", words.Count(r.Rechecked, "finished job"))
	}
	return text
}
