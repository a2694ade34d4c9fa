package program

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/launch/tracer"
	"github.com/ulplab/ulplab/sim/fp"
)

// ariths are those in which a program can run, and modes the settings of the control register that give them.
var (
	ariths = []fp.Arith{fp.Strict, fp.RoundUp, fp.RoundDown, fp.RoundZero, fp.FTZ}
	modes  = map[fp.Arith]tracer.Mode{fp.RoundUp: tracer.RoundUp, fp.RoundDown: tracer.RoundDown, fp.RoundZero: tracer.RoundZero, fp.FTZ: tracer.FlushToZero}
)

// An arithmetic is set from a run's start, unless that changes the problem, as it does where random numbers are drawn
// from a hash of coordinates. An experiment tells: such a run loses many digits at once, and one in which the
// arithmetic begins after the first tick does not. These are shares of a float's digits.
const (
	suspiciousStep = 0.4
	tellingGain    = 0.2
)

// runInArithmetic makes a run whose arithmetic is not strict.
func (s *session) runInArithmetic(ctx context.Context, o order) (*output, error) {
	plain, err := s.plainOutput(ctx, o.values)
	if err != nil {
		return nil, err
	}
	o.timeout = 30*time.Second + 20*plain.took // a loop that waits for convergence may never end in another mode
	late := o
	late.afterBytes, err = s.firstTickOffset(ctx, plain)
	if err != nil {
		return nil, err
	}
	if s.setUpAltered {
		return s.run(ctx, late)
	}
	fromStart, earlyStep, errEarly := s.try(ctx, plain, o)
	if errEarly == nil && earlyStep < suspiciousStep || errEarly != nil && !isFailure(errEarly) {
		return fromStart, errEarly
	}
	afterSetUp, lateStep, errLate := s.try(ctx, plain, late)
	switch {
	case errLate != nil && !isFailure(errLate):
		return nil, errLate
	case errLate == nil && lateStep > 0 && earlyStep-lateStep > tellingGain:
		s.setUpAltered = true
		s.forget(fromStart)
		return afterSetUp, nil
	case errEarly == nil:
		fromStart.mayAlterSetUp = errLate != nil || lateStep == 0
	}
	s.forget(afterSetUp)
	return fromStart, errEarly
}

func isFailure(err error) bool {
	_, is := errors.AsType[*subject.ArithmeticError](err)
	return is
}

func (s *session) forget(o *output) {
	s.made = slices.DeleteFunc(s.made, func(other *output) bool { return other == o })
}

// try makes a run, and returns its [analysis.Envelope.FirstStep] from the plain one. That is 1 after an error.
func (s *session) try(ctx context.Context, plain *output, order order) (o *output, step float64, err error) {
	o, err = s.run(ctx, order)
	if err != nil {
		return nil, 1, err
	}
	step = 1
	both := &outputs{session: s, list: []*output{plain, o}}
	err = both.read(ctx, func(subject.Runs) error {
		runs := analysis.RoundedRuns{Plain: both.streams[0], Rounded: both.streams[len(both.streams)/2:][:1]}
		envelope, err := analysis.MeasureEnvelope(ctx, s.Comparing, runs)
		if err == nil {
			step = envelope.FirstStep()
		}
		return err
	})
	return o, step, err
}

// firstTickOffset returns a number of bytes that ends within the first line of an output's first tick, or else 1.
func (s *session) firstTickOffset(ctx context.Context, o *output) (offset int64, err error) {
	var line int64
	one := &outputs{session: s, list: []*output{o}}
	err = one.read(ctx, func(subject.Runs) error {
		for f, err := range data.Frames(one.streams[0]) {
			if err == nil && f.Lines != nil && f.Len() > 0 && len(one.streams[0].Info().Log.Files) == 1 {
				line = f.Lines.Line(f.Entity(f.Len()-1), "")
			}
			if err != nil || f.Len() > 0 {
				return err
			}
		}
		return nil
	})
	if info, statErr := os.Stat(o.path); err != nil || line == 0 || statErr != nil || info.IsDir() {
		return 1, err
	}
	return middleOfLine(o.path, line)
}

// middleOfLine counts lines from 1. The middle allows for a banner whose length varies by a few bytes.
func middleOfLine(path string, line int64) (offset int64, err error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	for lines := bufio.NewReader(f); ; line-- {
		text, err := lines.ReadBytes('\n')
		switch {
		case err == io.EOF: // it is compressed, or ends its lines in another way
			return 1, nil
		case err != nil, line == 1:
			return offset + int64(len(text)+1)/2, err
		}
		offset += int64(len(text))
	}
}

// Arithmetic implements [subject.Runs].
func (all *outputs) Arithmetic() (a subject.Arithmetic) {
	some := func(is func(*output) bool) bool { return slices.ContainsFunc(all.list, is) }
	if !some(func(o *output) bool { return o.arith != fp.Strict }) {
		return a
	}
	a.Text = []string{"The arithmetic was real: it was set in the SSE and AVX control register of each thread."}
	a.Late = some(func(o *output) bool { return o.afterBytes > 0 })
	if a.Late {
		a.Text = append(a.Text, "It began after the first tick had been written, since from the start it changes the program's set-up. So rounding in the set-up is not counted.")
	}
	if some(func(o *output) bool { return o.mayAlterSetUp }) {
		a.Warnings = []string{"The arithmetic takes many digits at once. Either the program is that sensitive, or its set-up has changed. To tell which, have it flush its output after the first tick."}
	}
	if some(func(o *output) bool { return o.ModeUndone }) {
		a.Doubts = append(a.Doubts, "The program sets the control register itself, as the JVM does, so the arithmetic did not reach all of it.")
	}
	if i := slices.IndexFunc(all.list, func(o *output) bool { return o.arith != fp.Strict && o.Unseen != "" }); i >= 0 {
		a.Doubts = append(a.Doubts, fmt.Sprintf("The arithmetic may not have reached all of the run, since %s.", all.list[i].Unseen))
	}
	return a
}

// idleArithmetic says why two runs that agree show nothing about their arithmetic, or returns "".
func (all *outputs) idleArithmetic(ctx context.Context) (doubt string, err error) {
	a, b := all.list[0], all.list[1]
	if a.arith == fp.Strict && b.arith == fp.Strict {
		return "", nil
	}
	name, hasActed := subject.Prefix+arithKey, false
	if a.arith == b.arith {
		name = arithKey
		hasActed, err = all.differsFromPlain(ctx, a)
	}
	switch {
	case hasActed || err != nil:
		return "", err
	case a.ModeUndone || b.ModeUndone:
		return fmt.Sprintf("%s=%s changed nothing. The program sets the control register itself, as the JVM does.", name, b.arith), nil
	case b.arith == fp.FTZ:
		return name + "=ftz changed nothing. Either no subnormal number reaches the output, or the arithmetic is out of reach, as on a GPU.", nil
	}
	const format = "%s=%s changed nothing. The output may have too few digits, or the arithmetic may be exact, or out of reach, as on a GPU or in long double."
	return fmt.Sprintf(format, name, b.arith), nil
}

func (s *session) differsFromPlain(ctx context.Context, o *output) (differs bool, err error) {
	plain, err := s.plainOutput(ctx, o.values)
	if err != nil {
		return false, err
	}
	both := &outputs{session: s, list: []*output{plain, o}}
	err = both.read(ctx, func(subject.Runs) error {
		c, err := analysis.Compare(ctx, analysis.Options{Until: s.Comparing.Until}, both.streams...)
		differs = err == nil && c.Verdict == analysis.Diverged
		return err
	})
	return differs, err
}
