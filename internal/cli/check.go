package cli

import (
	"cmp"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/check"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [NAME=VALUES...] {PACKAGE [-- ARGUMENT...] | -- COMMAND...}",
		Short: "Find out whether your simulation would desync elsewhere, and why",
		Long: `Run a simulation repeatedly and over worker counts, and compare what it prints: a
checksum or state for each tick, in any form that diff reads. {workers} stands for
the worker count, and {out} for a file to write instead of standard output.

Each way of building and running it is called a leg. All legs must agree. With
seed=1..20 each runs on 20 inputs, and {seed} stands for the value.

Any program is also run with another maths library, heap, rand and locale, and Java,
Node and Python with other settings of their own. A leg that cannot reach the program
is no pass, unless --skip names it.

In a Go main package, map order, the clock, random numbers and select are forced one
way and the other. It is built for these platforms, and a cause is traced to its line:
  ` + strings.Join(check.Platforms(), " ") + `

With --build, C, C++, Fortran or Rust is built in copies of the current folder, in other
ways. A cause is traced to its flag, file or line. --platforms then picks from:
  ` + strings.Join(check.NativePlatforms(), " ") + `

Exit codes: 0 same, 1 diverged, 2 error, 3 inconclusive.`,
		Example: `  ulplab check ./cmd/sim
  ulplab check ./cmd/sim --fix
  ulplab check ./cmd/sim --platforms arm64,wasm --golden sim.golden -- -ticks 600
  ulplab check --build make -- ./sim
  ulplab check seed=1..20 --synctest --sarif check.sarif -- ./sim --seed {seed}
  ulplab check --leg 'clang=./sim-clang --threads {workers}' -- ./sim-gcc --threads {workers}`,
	}
	o, flags := check.Options{Repeats: check.DefaultRepeats, Trials: check.DefaultTrials, Timeout: check.DefaultTimeout}, cmd.Flags()
	var tags, buildFlags, sarif string
	var legs, workers []string
	asJSON, page := addJSON(cmd), addReport(cmd)
	flags.StringSliceVar(&o.Platforms, "platforms", nil, "the platforms that must run, beside the native one (default: all that can)")
	flags.StringArrayVar(&legs, "leg", nil, "add a leg: NAME=COMMAND, or NAME=VARIABLE=value for the same command")
	flags.StringSliceVar(&o.Skip, "skip", nil, "the legs to leave out")
	flags.StringSliceVar(&workers, "workers", nil, "the worker counts (default 1,2,3,7, the cores, and more than those)")
	flags.Var((*timeLimit)(&o.Timeout), "timeout", "the longest that one run may take, such as 90s or 10m")
	flags.StringVar(&o.Build, "build", "", "the shell command that builds the program from C, C++, Fortran or Rust")
	flags.StringArrayVar(&o.AllowWrite, "allow-write", nil, allowWriteHelp)
	flags.StringVar(&o.Compare, "compare", "", compareHelp)
	flags.StringVar(&tags, "tags", "", "build tags")
	flags.StringVar(&buildFlags, "build-flags", "", "further flags for go build; GOFLAGS counts too")
	addPath(cmd, &o.Golden, "golden", "file", "compare with these hashes")
	addPath(cmd, &o.Patch, "patch", "file", "write the fixes here as a unified diff, and change nothing else")
	addPath(cmd, &sarif, "sarif", "file", "write the causes as SARIF, for a pull request")
	addParams(cmd, syncTestParam(&o.Reading), experiments.Bool(&o.Update, "update", "write the golden file, if the check passes"),
		experiments.Bool(&o.Fix, "fix", "fix the package's source, and check again until nothing more can be fixed"),
		experiments.Bool(&o.NoForcing, "no-forcing", "do not force map order, the clock, random numbers and select"),
		experiments.Int(&o.Repeats, "repeats", "how often each worker count runs", 2, 10_000),
		experiments.Int(&o.Trials, "trials", "the most builds in the search for lines", 1, 1_000_000))
	bindReading(cmd, &o.Reading)
	cmd.RegisterFlagCompletionFunc("platforms", cobra.FixedCompletions(check.Platforms(), cobra.ShellCompDirectiveNoFileComp))

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		dash := cmd.ArgsLenAtDash()
		if dash < 0 {
			dash = len(args)
		}
		packages := slices.DeleteFunc(slices.Clone(args[:dash]), axis.MatchString)
		o.Grid = slices.DeleteFunc(slices.Clone(args[:dash]), func(arg string) bool { return !axis.MatchString(arg) })
		if len(packages) > 1 {
			return fmt.Errorf("check takes one package, but got %s; a command or its arguments go after --", words.Count(len(packages), "argument"))
		}
		if flags.Changed("platforms") && len(o.Platforms) == 0 {
			return &sim.ParamError{Name: "platforms", Takes: "the names of platforms"}
		}
		o.Package, o.Command = strings.Join(packages, ""), args[dash:]
		o.BuildFlags, err = splitWords("build-flags", buildFlags)
		if tags != "" {
			o.BuildFlags = append(o.BuildFlags, "-tags="+tags)
		}
		if err := cmp.Or(err, setLegs(&o, legs), setWorkers(&o, workers), page.check(), outdir.CheckOverwrite(sarif)); err != nil {
			return err
		}
		bar := newProgress(cmd)
		o.Progress = func(stage string) { bar.show(stage, -1) }
		r, err := check.Run(cmd.Context(), o)
		bar.clear()
		if err == nil && sarif != "" {
			err = outdir.WriteFile(sarif, r.SARIF(repositoryRoot(), cmp.Or(o.Package, ".")))
		}
		if err != nil {
			return err
		}
		return printVerdict(cmd, r.Report(), page, *asJSON, r, r.Verdict)
	}
	return cmd
}

// repositoryRoot returns the top of the git repository around the current folder, or else that folder.
func repositoryRoot() string {
	up, _ := exec.Command("git", "rev-parse", "--show-cdup").Output() // outside one it prints nothing
	return cmp.Or(strings.TrimSpace(string(up)), ".")
}

// splitWords splits the value of a flag as a shell would, but runs and expands nothing.
func splitWords(flag, text string) ([]string, error) {
	parser := shellwords.NewParser()
	list, err := parser.Parse(text)
	if err != nil || parser.Position >= 0 {
		return nil, &sim.ParamError{Name: flag, Takes: "words with balanced quotes, and for a pipe or the like sh -c '…'", Got: text}
	}
	return list, nil
}

var (
	legForm = regexp.MustCompile(`(?s)^([^=\s]+)=(.+)$`)
	axis    = regexp.MustCompile(`^[\w-]+=`)
	setting = regexp.MustCompile(`^[A-Za-z_]\w*=`)
)

func setLegs(o *check.Options, texts []string) error {
	for _, text := range texts {
		m := legForm.FindStringSubmatch(text)
		if m == nil {
			return &sim.ParamError{Name: "leg", Takes: "NAME=COMMAND or NAME=VARIABLE=value", Got: text}
		}
		list, err := splitWords("leg", m[2])
		if err != nil {
			return err
		}
		n := 0
		for n < len(list) && setting.MatchString(list[n]) {
			n++
		}
		o.Legs = append(o.Legs, check.Variant{Name: m[1], Env: list[:n], Command: list[n:]})
	}
	return nil
}

func setWorkers(o *check.Options, counts []string) error {
	o.Workers = make([]int, len(counts))
	for i, text := range counts {
		if err := experiments.Int(&o.Workers[i], "workers", "", 1, sim.MaxWorkers).Set(text); err != nil {
			return err
		}
	}
	return nil
}

const allowWriteHelp = "a `path` outside its copy of the folder that a run may write"
