package cli

import (
	"cmp"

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
	return f
}

// subject reads the arguments: settings, and perhaps a command.
func (f *subjectFlags) subject(cmd *cobra.Command, args []string) (s subject.Subject, settings []string, err error) {
	dash := cmd.ArgsLenAtDash()
	if dash < 0 {
		return subject.Models(models.All()...), args, f.program.refuse()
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
