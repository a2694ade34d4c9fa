package experiments

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/words"
)

// Traits is all that a sweep knows of what an experiment's jobs run, be that a model, a program
// or a notebook. The zero value suits an experiment that is written in Go.
type Traits struct {
	About About
	// Fingerprint tells apart the subjects that one program can make, in an experiment without a Version.
	Fingerprint func() (string, error)
	// Standalone means that the runs compute with no code of ulplab's, so their results outlast a release.
	Standalone bool
	// Unused says why there is no parameter of some name. It may be nil.
	Unused func(name string) error
	// Pool lends the runs their copies of the user's folder. It is nil unless they are programs.
	Pool *launch.Pool
}

// About describes a subject in plain data, which a sweep stores and writes its report from.
type About struct {
	// Title names the subject. By default the experiment's name does.
	Title string `json:"title,omitempty"`
	// NamedBy is the parameter whose values name the subject, such as model.
	NamedBy string `json:"named_by,omitempty"`
	// Question is what each job answers. Without one, a report of twins gives all their metrics.
	Question string `json:"question,omitempty"`
	// Twins means that each job compares a run A with a run B.
	Twins bool `json:"twins,omitempty"`
	// Change says how B differs from A, where no parameter's name shows that.
	Change string `json:"change,omitempty"`
	// Caveat is a sentence on what the runs cannot show.
	Caveat string `json:"caveat,omitempty"`
	// Threshold is the visible distance, unless a parameter gives that, and Dt the length of a tick. 0 is unknown.
	Threshold  float64 `json:"threshold,omitempty"`
	Thresholds string  `json:"thresholds,omitempty"` // in its place, where fields have their own or it is relative
	Dt         float64 `json:"dt,omitempty"`

	// Target is what the command ulplab sweep calls the experiment, if it can run it.
	Target string `json:"target,omitempty"`

	// Command is the user's own command line, and Flags the settings that go with it. They and what follows are not for a report.
	Command []string     `json:"command,omitempty"`
	Flags   []data.Param `json:"flags,omitempty"`
	// Measuring identifies the options that decide only how the runs are compared.
	Measuring string `json:"measuring,omitempty"`
	// Definition is what another process needs to make the subject again.
	Definition json.RawMessage `json:"definition,omitempty"`
}

// Arguments returns Flags and Command as they end a command of ulplab's.
func (a About) Arguments() (args []string) {
	for _, flag := range a.Flags {
		args = append(args, "--"+flag.Name+"="+flag.Value)
	}
	return slices.Concat(args, []string{"--"}, a.Command)
}

// Hold keeps the launcher and its copies of the folder from one job to the next, until release is called.
// The arguments are as in [Options], and those of the first holder count.
func (t Traits) Hold(allowWrite []string, progress func(stage string, done float64)) (release func(), err error) {
	switch {
	case t.Pool == nil && len(allowWrite) > 0:
		return nil, errors.New("only the runs of a program or a notebook are confined, so only those can be allowed to write")
	case t.Pool == nil:
		return func() {}, nil
	}
	allowWrite, err = launch.ResolveAllowed(allowWrite)
	if err != nil {
		return nil, err
	}
	return t.Pool.Hold(launch.Options{AllowWrite: allowWrite}, func(names []string) {
		if progress != nil {
			progress("waiting for "+words.Some(names)+", which a run has left running", -1)
		}
	}), nil
}
