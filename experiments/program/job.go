package program

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/scratch"
)

// sideNames are what messages call the two runs.
var sideNames = [2]string{"A", "B"}

// job is the program with a value for each parameter.
type job struct {
	*shared
	values []string // A's, by name, and then those that B has of its own

	account launch.Account // of the latest Run
}

func (j *job) Bind() experiments.Params {
	params := make(experiments.Params, len(j.values))
	for i, name := range j.names {
		ofB := i + len(j.names)
		params[i] = experiments.Text(&j.values[i], name, "fills in {"+name+"}")
		params[ofB] = experiments.Text(&j.values[ofB], cmdline.PrefixB+name, "the same, for B alone")
		params[ofB].Follows = name
	}
	return params
}

// Definition returns the program, for a sweep to store.
func (j *job) Definition() Program { return j.Program }

func (j *job) sides() [2]data.Params { return cmdline.Sides(j.Bind().Values()) }

func (j *job) Validate() error {
	missing := slices.Index(j.values[:len(j.names)], "")
	if missing >= 0 {
		return fmt.Errorf("the command's {%s} has no value", j.names[missing])
	}
	for _, values := range j.sides() {
		_, errCores := j.layoutOf(values)
		_, errProgram := j.findProgram(j.template.Fill(values)[0])
		if err := cmp.Or(errCores, errProgram); err != nil {
			return err
		}
	}
	return nil
}

// Pool and Account implement [launch.Job].
func (j *job) Pool() *launch.Pool      { return &j.pool }
func (j *job) Account() launch.Account { return j.account }

// Run runs A and then B, both in the same place, so that a path which they print is no difference.
func (j *job) Run(ctx context.Context, lab *experiments.Lab) (result *experiments.Result, err error) {
	err = j.pool.With(func(l *launch.Launcher, f *launch.Folder) (err error) {
		at := site{Launcher: l, folder: f}
		at.outputs, err = os.MkdirTemp(l.Scratch(), "outputs")
		if err != nil {
			return err
		}
		defer scratch.RemoveAll(at.outputs)
		result, err = j.runAt(ctx, at, lab)
		return err
	})
	return result, err
}

func (j *job) runAt(ctx context.Context, at site, lab *experiments.Lab) (_ *experiments.Result, err error) {
	var both outputs
	var unwatched []string
	j.account = launch.Account{}
	for side, values := range j.sides() {
		lab.Progress("running "+sideNames[side], float64(side)/2)
		both[side], err = j.runOnce(ctx, at, sideNames[side], values)
		if err != nil {
			return nil, err
		}
		j.account.Add(at.folder, both[side].Ending)
		if both[side].Unseen != "" {
			unwatched = append(unwatched, both[side].line...)
		}
	}
	declared, err := j.declaredUses(unwatched)
	if err != nil {
		return nil, err
	}
	j.account.Looks = append(j.account.Looks, declared...)
	r, err := j.compare(ctx, both)
	if err != nil {
		return nil, err
	}
	if len(j.account.Refused) > 0 && r.Comparison.Verdict != analysis.Diverged {
		return nil, fmt.Errorf("the runs were hindered, so their agreement shows nothing. %s", launch.Explain(j.account.Refused))
	}
	if lab.Keeps() {
		err = j.keepTraces(ctx, both, lab)
	}
	j.setApartPrivate(r)
	r.Notes = append(r.Notes, j.account.Notes()...)
	r.Summary.Say("A ran: %s", strings.Join(both[0].line, " "))
	r.Summary.Say("B ran: %s", strings.Join(both[1].line, " "))
	return r.Result, err
}

// setApartPrivate takes the quotes from the outputs' first lines out of the notes, which a report shows. Programs
// print their command lines there.
func (j *job) setApartPrivate(r *twin.Result) {
	for _, n := range r.Comparison.Noted() {
		if i := slices.Index(r.Notes, n.String()); i >= 0 && n.Topic == analysis.Banner {
			j.account.Private, r.Notes[i] = append(j.account.Private, n.String()), "The runs were set up differently, by the lines before the first tick."
		}
	}
}

// Remeasure compares the traces that a run with other settings for the comparison has kept.
func (j *job) Remeasure(ctx context.Context, traces string, earlier *experiments.Result) (*experiments.Result, error) {
	var runs []data.Stream
	for _, side := range sideNames {
		for i := 0; trace.IsTrace(filepath.Join(traces, traceName(side, i))); i++ {
			run, err := trace.Open(ctx, filepath.Join(traces, traceName(side, i)))
			if err != nil {
				return nil, err
			}
			defer run.Close()
			runs = append(runs, named{run, side})
		}
	}
	r, err := twin.Measure(ctx, j.Diff.comparing(), runs...)
	if err != nil {
		return nil, err
	}
	j.setApartPrivate(r)
	if slices.Contains(earlier.Notes, launch.UnconfinedNote) {
		r.Notes = append(r.Notes, launch.UnconfinedNote)
	}
	return r.Result, nil
}
