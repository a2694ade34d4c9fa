// Package program makes a subject of any program. A run of it is a command, whose output is
// read as package logs reads it.
//
// Fill in a [Program]. Give its [Program.Experiment] to sweep.Run, or its [Program.Subject] to twin.RunOf.
package program

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/launch/mirror"
	"github.com/ulplab/ulplab/internal/words"
)

// genericName stands for a program whose own name is unknown.
const genericName = "program"

// Program says what to run, and how to compare what it gives. Only Command is required.
type Program struct {
	// Command is the program and its arguments; no shell reads them. Each {name} in them
	// is a parameter, and b.name gives B a value of its own. {out} is a file to compare
	// in place of standard output, and may have an extension, as in {out}.xyz. {{name}}
	// is the text {name}.
	Command []string `json:"command"`
	// Compare is for a program that cannot be given {out}: the file, folder or pattern that it writes in its folder.
	Compare string `json:"compare,omitempty"`
	// Inputs are files and folders that decide every job, even if its runs are not seen to read them. Each
	// is in the top of a run's folder too, under its last name.
	Inputs []string `json:"inputs,omitempty"`
	// Dir is the folder of which each run gets a private copy. The default is the working folder.
	Dir string `json:"dir"`
	// Dt is the simulated time of a tick, in the program's own unit. 0 is unknown.
	Dt float64 `json:"dt,omitempty"`
	// Timeout is the longest that one run may take. 0 is no limit.
	Timeout time.Duration `json:"timeout_ns,omitempty"`
	// Cores is how many a run uses: a number, or a parameter such as "{np}". By default
	// it is guessed from options such as -np and --threads.
	Cores string `json:"cores,omitempty"`
	// Comparing and Reading are the flags of "ulplab diff". The zero values suit most outputs.
	Comparing analysis.Options `json:"comparing,omitzero"`
	Reading   logs.Options     `json:"reading,omitzero"`
}

// reserved are the keys of a sweep itself.
var reserved = []string{"replicate", "repeat", "repeats"}

// Experiment returns the twin experiment of the program's [Program.Subject].
func (p Program) Experiment() (experiments.Experiment, error) {
	s, err := p.Subject()
	e := twin.Of(s)
	e.Name = genericName
	return e, err
}

// Subject checks the program, and returns it as a subject whose parameters are its placeholders.
func (p Program) Subject() (_ subject.Subject, err error) {
	p.Dir, err = filepath.Abs(p.Dir)
	if err != nil {
		return subject.Subject{}, err
	}
	p.Command, p.Inputs = slices.Clone(p.Command), slices.Clone(p.Inputs)
	// A default that is spelt out is no other setting.
	if p.Comparing.Threshold == analysis.DefaultThreshold {
		p.Comparing.Threshold = 0
	}
	if p.Reading.Window == logs.DefaultWindow {
		p.Reading.Window = 0
	}
	s := &shared{Program: p, template: cmdline.Parse(p.Command), cores: cmdline.Parse([]string{p.Cores})}
	s.names = s.template.Names()
	err = cmp.Or(s.checkSettings(), s.checkPlaceholders(), p.Comparing.Validate(), p.Reading.Validate())
	if err == nil {
		s.inputs, err = findInputs(p.Dir, p.Inputs)
	}
	if err != nil {
		return subject.Subject{}, err
	}
	s.about, s.pool.Copy = p.About(), mirror.Options{Source: p.Dir, Extra: extras(p.Dir, s.inputs)}
	return subject.Subject{
		Version: p.version(),
		Traits:  experiments.Traits{About: s.about, Standalone: true, Unused: s.unused, Pool: &s.pool},
		New:     s.newSetup,
	}, nil
}

func (s *shared) unused(name string) error {
	own := strings.TrimPrefix(name, subject.Prefix)
	if own == "replicate" {
		own = "seed"
	}
	if own == cmdline.Out {
		return errors.New("out cannot be a parameter: {out} is the file that a run writes")
	}
	return fmt.Errorf("%s is not used: the command has no {%s}%s", name, own, words.Suggest(own, s.names))
}

// shared is what all setups of a program have in common.
type shared struct {
	Program
	template, cores cmdline.Template
	about           experiments.About
	names           []string // of the parameters
	inputs          []input
	pool            launch.Pool
}

func (s *shared) checkSettings() error {
	switch {
	case len(s.Command) == 0 || s.Command[0] == "":
		return errors.New("there is no command to run")
	case !(s.Dt >= 0) || math.IsInf(s.Dt, 0):
		return fmt.Errorf("dt takes a positive number, not %v", s.Dt)
	case s.Timeout < 0:
		return fmt.Errorf("timeout takes a time such as 90s or 10m, not %v", s.Timeout)
	}
	_, err := os.Stat(s.Dir)
	return err
}

func (s *shared) checkPlaceholders() error {
	for _, name := range s.names {
		own, ofB := strings.CutPrefix(name, cmdline.PrefixB)
		switch {
		case ofB:
			return fmt.Errorf("the command has {%s}; write {%s}, which B fills in from %[1]s", name, own)
		case slices.Contains(reserved, name):
			return fmt.Errorf("the command has {%s}, but that is a key of the sweep itself; replicate fills in {seed}", name)
		}
	}
	for _, name := range s.cores.Names() {
		if !slices.Contains(s.names, name) {
			return fmt.Errorf("cores is %s, but the command has no {%s}", s.Cores, name)
		}
	}
	files := s.template.OutFiles()
	if len(files) > 1 {
		return fmt.Errorf("the command gives {out} as %s, but only one file is compared", words.List(files))
	}
	return cmdline.Compared(s.Compare).Validate(s.Command)
}
