package cli

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim/models"
)

// subjectFlags are those of a command that runs a built-in model, or the program after --.
type subjectFlags struct {
	out        string
	allowWrite []string
	asJSON     *bool
	author     *authorFlags
	program    *programFlags
}

func addSubjectFlags(cmd *cobra.Command) *subjectFlags {
	f := new(subjectFlags)
	addPath(cmd, &f.out, "out", "folder", "write the runs' traces, and a report with charts")
	f.asJSON, f.author = addJSON(cmd), addAuthor(cmd)
	cmd.Flags().StringArrayVar(&f.allowWrite, "allow-write", nil, allowWriteHelp)
	f.program = addProgramFlags(cmd)
	until := f.program.set.Lookup("until")
	until.Usage = strings.TrimPrefix(until.Usage, programOnly)
	return f
}

// hide leaves flags that mean nothing to a command out of its help.
func (f *subjectFlags) hide(names ...string) {
	for _, name := range names {
		f.program.set.Lookup(name).Hidden = true
	}
}

// shorten ends a model's runs at the tick of --until, since what follows would not be compared.
func (f *subjectFlags) shorten(s subject.Subject, settings []string) []string {
	params, until := s.New().Bind(), f.program.Comparing.Until
	params.Set(settings...) // running reports a mistake
	ticks, _ := strconv.ParseFloat(params.Values().Get("ticks"), 64)
	f.program.set.Lookup("until").Changed = false
	if until == nil || *until >= ticks {
		return settings
	}
	return append(settings, fmt.Sprintf("ticks=%.0f", math.Floor(*until)))
}

// subject reads the arguments: settings, and perhaps a command.
func (f *subjectFlags) subject(cmd *cobra.Command, args []string) (s subject.Subject, settings []string, err error) {
	dash := cmd.ArgsLenAtDash()
	if dash < 0 {
		s = subject.Models(models.All()...)
		settings = f.shorten(s, args)
		return s, settings, f.program.refuse()
	}
	f.program.Command = args[dash:]
	s, err = f.program.Subject()
	return s, args[:dash], err
}

// run runs an experiment of the subject, and prints its result.
func (f *subjectFlags) run(cmd *cobra.Command, args []string, of func(subject.Subject) experiments.Experiment) (*experiments.Result, error) {
	s, settings, err := f.subject(cmd, args)
	if err := cmp.Or(err, f.author.needs("out", f.out)); err != nil {
		return nil, err
	}
	command := append([]string{"ulplab", cmd.Name()}, settings...)
	if about := s.Traits.About; about.Command != nil {
		command = append(command, about.Arguments()...)
	}
	bar := newProgress(cmd)
	o := experiments.Options{Out: f.out, AllowWrite: f.allowWrite, Progress: bar.show}
	o.Amend = func(r *experiments.Result) { r.Command = words.Command(command...) }
	r, err := of(s).Run(cmd.Context(), o, settings...)
	bar.clear()
	if err != nil {
		return nil, notAFlag(err)
	}
	return r, cmp.Or(f.author.addTo(f.out, r.Report), printResult(cmd, r, *f.asJSON))
}
