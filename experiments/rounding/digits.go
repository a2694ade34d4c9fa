package rounding

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/subject"
)

// The outcomes of [Digits].
const (
	Kept         = "kept"         // every field has a digit at every tick
	Lost         = "lost"         // some field has none at some tick
	Inconclusive = "inconclusive" // nothing could be measured
)

// DigitsResult says how many digits of each field can be trusted.
type DigitsResult struct {
	*experiments.Result
	Fields []FieldDigits
	// Envelope is what package chart draws. It is nil if a run in another mode failed.
	Envelope *analysis.Envelope
}

// FieldDigits is the result for one float field.
type FieldDigits struct {
	Name string `json:"name"`
	// Digits is the figure at the field's last tick, rounded down to a tenth. It is nil if no rounding mode
	// moved the field, which may then be exact or out of reach.
	Digits *float64 `json:"digits"`
	// LostTick is the first tick with under one digit.
	LostTick analysis.Tick `json:"lost_tick"`
}

// Digits measures a subject's digits, with settings of the form name=value.
func Digits(ctx context.Context, s subject.Subject, o experiments.Options, settings ...string) (*DigitsResult, error) {
	j, err := experiments.RunAs[*digitsJob](ctx, DigitsOf(s), o, settings...)
	if err != nil {
		return nil, err
	}
	return j.result, nil
}

// DigitsOf returns [Digits] as an experiment.
func DigitsOf(s subject.Subject) experiments.Experiment {
	return s.Experiment("digits", "How many digits can be trusted, and until when?", 2+len(rounded), func(setup subject.Setup) experiments.Job {
		return &digitsJob{job: job{setup}}
	})
}

type digitsJob struct {
	job
	result *DigitsResult // of the latest run
}

// Bind has no parameters for B, which there is none of.
func (j *digitsJob) Bind() experiments.Params {
	return slices.DeleteFunc(j.job.Bind(), func(p experiments.Param) bool { return strings.HasPrefix(p.Name, subject.Prefix) })
}

func (j *digitsJob) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	var s study
	err := j.Open(ctx, lab, func(session subject.Session) error {
		if err := s.compare(ctx, session, j.Comparing(), runAgain); err != nil {
			return err
		}
		return s.measure(ctx, session, j.Comparing())
	})
	if err != nil {
		return nil, err
	}
	j.result = s.digits()
	return j.result.Result, nil
}

// noDigits returns why the envelope gives none.
func (s *study) noDigits() []string {
	e, doubts := s.envelope, s.arithmetic.Doubts
	switch {
	case len(doubts) > 0:
		return doubts
	case e.Delay > 0:
		return []string{fmt.Sprintf("The rounding modes began %s late, and so miss some of what rounding does. Have the program flush its output after the first tick.", s.comparison.Steps(int64(e.Delay)))}
	}
	return e.Unmeasured()
}

func (s *study) digits() *DigitsResult {
	r := &DigitsResult{Result: s.result(), Fields: []FieldDigits{}, Envelope: s.envelope}
	r.PageTitle = fmt.Sprintf("How many digits of %s can be trusted?", s.review.Name)
	least := experiments.Metric{Name: "digits", Help: "the fewest digits of any field at its last tick", Value: math.NaN(), Quantity: true}
	lost := experiments.TickMetric("lost_tick", "when a field first has under one digit", analysis.Tick{})
	if reasons := s.noDigits(); len(reasons) > 0 {
		r.Outcome, r.Title = Inconclusive, s.review.Name+": no digits could be measured"
		r.Finding, r.Summary.Text = strings.Join(reasons, " "), reasons
		least.Unknown, lost.Unknown = true, true
	} else {
		r.Fields = fieldDigits(s.envelope)
		weakest := slices.MinFunc(r.Fields, byWeakness)
		least.Value, lost = fewestDigits(r.Fields), experiments.MomentMetric(lost.Name, lost.Help, s.envelope.When(weakest.LostTick))
		r.describe(s, weakest)
	}
	r.Metrics = []experiments.Metric{least, lost}
	r.AddTimes()
	r.Details, _ = json.Marshal(struct { // its numbers are finite
		Outcome string        `json:"outcome"`
		Fields  []FieldDigits `json:"fields"`
		Clock   data.Clock    `json:"clock"`
		Summary []string      `json:"summary"`
	}{r.Outcome, r.Fields, r.Clock, r.Summary.Text})
	return r
}

func fieldDigits(e *analysis.Envelope) (list []FieldDigits) {
	for _, f := range e.Floats() {
		d := FieldDigits{Name: f.Name}
		if levels := f.Levels(); f.Moved() || f.BrokenDown.OK {
			d.Digits, d.LostTick = new(math.Floor(10*levels[len(levels)-1].Digits)/10), f.LostTick()
		}
		list = append(list, d)
	}
	return list
}

// byWeakness puts first the field that is lost first, or else has the fewest digits.
func byWeakness(a, b FieldDigits) int {
	key := func(f FieldDigits) (tick int64, digits float64) {
		tick, digits = math.MaxInt64, math.Inf(1)
		if f.LostTick.OK {
			tick = f.LostTick.N
		}
		if f.Digits != nil {
			digits = *f.Digits
		}
		return tick, digits
	}
	tickA, digitsA := key(a)
	tickB, digitsB := key(b)
	return cmp.Or(cmp.Compare(tickA, tickB), cmp.Compare(digitsA, digitsB))
}

func fewestDigits(fields []FieldDigits) float64 {
	fewest := math.Inf(1)
	for _, f := range fields {
		if f.Digits != nil {
			fewest = min(fewest, *f.Digits)
		}
	}
	return fewest
}

// mostShown is the most fields that get a line in a chart. The weakest are taken.
const mostShown = 8

func (r *DigitsResult) describe(s *study, weakest FieldDigits) {
	e := r.Envelope
	last := e.Clock.Name(e.Ticks[len(e.Ticks)-1])
	headline := fmt.Sprintf("every field has at least %.1f digits at %s", *weakest.Digits, last)
	r.Outcome = Kept
	if weakest.LostTick.OK {
		lost, verb := e.When(weakest.LostTick), "has no digit left"
		if !lost.Exact {
			verb = "loses its last digit"
		}
		r.Outcome, headline = Lost, fmt.Sprintf("%s %s %v", weakest.Name, verb, lost)
	}
	r.Title = s.review.Name + ": " + headline
	method := fmt.Sprintf("%s ran twice as it is, and once each rounding up, down and towards zero. A field's digits are those that all five runs share.", s.review.Name)
	r.Finding = fmt.Sprintf("The simulation %s was run again with the processor rounding in other ways, and a digit can be trusted if all those runs share it. By that measure, %s.", s.review.Name, headline)
	r.Summary.Text = slices.Concat([]string{method}, s.arithmetic.Text)
	r.Summary.Say("That counts rounding alone, and not the error of the method or of the model.")

	t := table.New("field", "digits, rounded down", "first under one digit")
	var drawn []*analysis.FieldEnvelope
	ranked := slices.SortedStableFunc(slices.Values(r.Fields), byWeakness)
	for _, f := range ranked[:min(len(ranked), mostListed)] {
		field := fieldOf(e, f.Name)
		t.Add(f.Name, digitsText(f, field), lostText(e.When(f.LostTick)))
		if f.Digits != nil && len(drawn) < mostShown {
			drawn = append(drawn, field)
		}
	}
	if slices.ContainsFunc(r.Fields, func(f FieldDigits) bool { return f.Digits == nil }) {
		r.Notes = append(r.Notes, "A field that no rounding mode moved may be constant, exact, printed too short or out of reach, so it has no figure.")
	}
	figure := chart.Digits(e, drawn...)
	figure.Title = r.Title
	r.Summary.Tables, r.Summary.Charts = []table.Table{t}, []chart.Chart{figure}
}

// mostListed is the most fields that get a row in a table. The JSON has all.
const mostListed = 40

func fieldOf(e *analysis.Envelope, name string) *analysis.FieldEnvelope {
	return e.Fields[slices.IndexFunc(e.Fields, func(f *analysis.FieldEnvelope) bool { return f.Name == name })]
}

func digitsText(d FieldDigits, f *analysis.FieldEnvelope) string {
	switch {
	case d.Digits == nil:
		return "not moved"
	case f.IsShort():
		return fmt.Sprintf("%.1f, of those printed", *d.Digits)
	}
	return fmt.Sprintf("%.1f", *d.Digits)
}

func lostText(m analysis.Moment) string {
	if m.Tick.OK && m.Exact {
		return m.Clock.Name(m.Tick.N)
	}
	return m.String()
}
