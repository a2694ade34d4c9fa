package rounding

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/words"
)

// JudgeResult says whether B differs from A by rounding alone. Its Outcome is the verdict.
type JudgeResult struct {
	*experiments.Result
	*analysis.Judgement
	// Envelope is what package chart draws. It is nil if it was not needed, or a run in another mode failed.
	Envelope *analysis.Envelope
	// SuggestedIgnore and SuggestedUntil settle an inconclusive verdict, if what they leave out does not matter.
	SuggestedIgnore []string
	SuggestedUntil  *float64
}

// Judge measures A's envelope, and holds B against it. The settings are as for twin.RunOf.
func Judge(ctx context.Context, s subject.Subject, o experiments.Options, settings ...string) (*JudgeResult, error) {
	j, err := experiments.RunAs[*judgeJob](ctx, JudgeOf(s), o, settings...)
	if err != nil {
		return nil, err
	}
	return j.result, nil
}

// JudgeOf returns [Judge] as an experiment.
func JudgeOf(s subject.Subject) experiments.Experiment {
	return s.Experiment("judge", "Does B differ from A by rounding alone?", 3+len(rounded), func(setup subject.Setup) experiments.Job {
		return &judgeJob{job: job{setup}}
	})
}

type judgeJob struct {
	job
	result *JudgeResult // of the latest run
}

func (j *judgeJob) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	var s study
	err := j.Open(ctx, lab, func(session subject.Session) error {
		err := s.compare(ctx, session, j.Comparing(), runB)
		if err != nil || s.comparison.Verdict != analysis.Diverged {
			return err
		}
		return s.measure(ctx, session, j.Comparing(), runB)
	})
	if err != nil {
		return nil, err
	}
	j.result = s.judge()
	return j.result.Result, nil
}

func (s *study) judge() *JudgeResult {
	r := &JudgeResult{Result: s.result(), Judgement: s.judgement(), Envelope: s.envelope, SuggestedIgnore: []string{}}
	r.Outcome = string(r.Verdict)
	r.suggest(s.comparison)
	r.describe(s)
	r.addMetrics()
	return r
}

func (s *study) judgement() *analysis.Judgement {
	c, doubts := s.comparison, s.review.Doubts
	var j *analysis.Judgement
	switch {
	case c.Verdict != analysis.Diverged:
		j = &analysis.Judgement{Verdict: c.Verdict, JudgedUntil: c.LastComparedTick}
		doubts = slices.Concat(doubts, c.Noted().Doubts().Strings())
	case s.envelope == nil:
		j, doubts = new(analysis.Judgement), s.arithmetic.Doubts
	default:
		j = s.envelope.Judge(s.arithmetic.Doubts...)
	}
	if launched := s.review.Launched; launched != nil && len(launched.Refused) > 0 {
		doubts = append(doubts, "A run was refused a write, and so may not have done what it usually does.")
	}
	if j.Verdict == analysis.Changed || len(doubts) == 0 {
		return j
	}
	for _, text := range doubts {
		if !slices.ContainsFunc(j.Gaps, func(g analysis.Gap) bool { return strings.HasSuffix(text, g.Text) }) {
			j.Gaps = append(j.Gaps, analysis.Gap{Text: text})
		}
	}
	return &analysis.Judgement{Verdict: analysis.Inconclusive, Gaps: j.Gaps}
}

// suggest finds the flags that would settle the verdict.
func (r *JudgeResult) suggest(c *analysis.Comparison) {
	if r.Verdict != analysis.Inconclusive {
		return
	}
	if r.Envelope == nil {
		r.SuggestedIgnore, r.SuggestedUntil = c.SuggestedIgnore, c.SuggestedUntil
		return
	}
	for _, g := range r.Gaps {
		r.SuggestedIgnore = append(r.SuggestedIgnore, g.Ignore...)
	}
	slices.Sort(r.SuggestedIgnore)
	r.SuggestedIgnore = slices.Compact(r.SuggestedIgnore)
	if r.JudgedUntil.OK && r.JudgedUntil.N > r.Envelope.Ticks[0] {
		r.SuggestedUntil = new(r.Clock.Value(r.JudgedUntil.N))
	}
}

// FirstChangedTick returns the first tick at which B has left the envelope.
func (r *JudgeResult) FirstChangedTick() analysis.Tick {
	if r.Verdict != analysis.Changed {
		return analysis.Tick{}
	}
	return analysis.At(r.Peak.Tick)
}

func (r *JudgeResult) whenChanged() analysis.Moment {
	if r.Verdict != analysis.Changed {
		return analysis.Moment{}
	}
	return r.Envelope.When(r.FirstChangedTick())
}

func (r *JudgeResult) addMetrics() {
	changed := experiments.MomentMetric("first_changed_tick", "when B first leaves the envelope", r.whenChanged())
	changed.Unknown = r.Verdict == analysis.Inconclusive
	until := experiments.Metric{Name: "judged_until_tick", Help: "the last tick up to which all was judged", Value: math.NaN(), Quantity: true}
	ratio := experiments.Metric{Name: "ratio", Help: "B's distance over the envelope, where it leaves that or else at its largest", Value: math.NaN(), Quantity: true}
	seen := experiments.Metric{Name: "smallest_change_seen", Help: "as a share of a field's largest magnitude, in the least sensitive field", Value: math.NaN(), Quantity: true}
	details := struct {
		Verdict         analysis.Verdict       `json:"verdict"`
		Field           *string                `json:"field"`
		Entity          *string                `json:"entity"`
		Margin          int                    `json:"margin"`
		Fields          []analysis.Sensitivity `json:"fields"`
		Reasons         []string               `json:"reasons"`
		SuggestedIgnore []string               `json:"suggested_ignore"`
		SuggestedUntil  *float64               `json:"suggested_until"`
		Clock           data.Clock             `json:"clock"`
		Summary         []string               `json:"summary"`
	}{
		Verdict: r.Verdict, Margin: analysis.Margin, Fields: append([]analysis.Sensitivity{}, r.Sensitivity...), Reasons: r.reasons(),
		SuggestedIgnore: r.SuggestedIgnore, SuggestedUntil: r.SuggestedUntil, Clock: r.Clock, Summary: r.Summary.Text,
	}
	if r.JudgedUntil.OK {
		until.Value = float64(r.JudgedUntil.N)
	}
	if r.Peak != nil {
		ratio.Value, details.Field = words.Significant(r.Peak.Ratio(), 3), &r.Peak.Field
	}
	if r.Peak != nil && r.Peak.Entity != "" {
		details.Entity = &r.Peak.Entity
	}
	if weakest, ok := r.Weakest(); ok {
		seen.Value = words.Significant(weakest.Relative, 3)
	}
	r.Metrics = []experiments.Metric{changed, until, ratio, seen}
	r.AddTimes()
	r.Details, _ = json.Marshal(details) // its numbers are finite
}

// reasons returns the texts of the gaps.
func (r *JudgeResult) reasons() []string {
	texts := []string{}
	for _, g := range r.Gaps {
		texts = append(texts, g.Text)
	}
	return texts
}
