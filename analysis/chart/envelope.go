package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
)

// Digits charts the digits of some fields against time, with a line for each. The caller gives the title.
func Digits(e *analysis.Envelope, fields ...*analysis.FieldEnvelope) Chart {
	p := Panel{X: envelopeAxis(e), Y: Axis{Label: "digits that can be trusted", Include: Values{0}}}
	for i, f := range fields {
		line := Series{Name: f.Name, Colour: Nth(i), Dash: NthDash(i)}
		for _, l := range thinLevels(f.Levels(), func(l analysis.Level) float64 { return -l.Digits }) {
			line.Add(e.Clock.Value(l.Tick), l.Digits)
		}
		p.Series = append(p.Series, line)
	}
	p.Series = append(p.Series, Series{Name: "one digit", Style: Dashed, Colour: Black, X: p.X.Include, Y: Values{1, 1}})
	return Chart{Name: "digits", Subtitle: "The digits of a field's largest magnitude that other rounding modes leave as they are", Clock: e.Clock, Panels: []Panel{p}}
}

// Envelope charts some fields' envelopes as bands, under the judged run's distance. The caller gives the title.
func Envelope(e *analysis.Envelope, j *analysis.Judgement, fields ...*analysis.FieldEnvelope) Chart {
	c := Chart{Name: "envelope", Subtitle: "The largest distance from A, over all entities. A gap in B's line is an exact match", Clock: e.Clock}
	for _, f := range fields {
		p := envelopePanel(e, f)
		switch {
		case j.Verdict == analysis.Changed && j.Peak.Field == f.Name:
			p.Marks = []Mark{markOf("changed", e.When(analysis.At(j.Peak.Tick)))}
		case j.Verdict == analysis.Inconclusive && j.JudgedUntil.OK:
			p.Marks = []Mark{{e.Clock.Value(j.JudgedUntil.N), "judged until " + e.Clock.Number(j.JudgedUntil.N)}}
		}
		c.Panels = append(c.Panels, p)
	}
	return c
}

func envelopePanel(e *analysis.Envelope, f *analysis.FieldEnvelope) Panel {
	band := Series{Name: "what rounding does to A", Style: Band, Colour: Blue}
	limit := Series{Name: "the limit for rounding", Style: Dashed, Colour: Black}
	distance := Series{Name: "B's distance from A", Colour: Vermillion}
	levels, least := thinLevels(f.Levels(), func(l analysis.Level) float64 { return l.Distance }), math.Inf(1)
	for _, l := range levels {
		for _, size := range []float64{l.Envelope, l.Distance} {
			if size > 0 {
				least = min(least, size)
			}
		}
	}
	for _, l := range levels {
		x := e.Clock.Value(l.Tick)
		distance.Add(x, l.Distance)
		if l.Envelope > 0 {
			limit.Add(x, analysis.Margin*l.Envelope)
			band.Add(x, least/10)
			band.Y2 = append(band.Y2, l.Envelope)
		}
	}
	y := Axis{Label: "distance in " + f.Name, Log: true, Limits: Values{least / 10, math.NaN()}}
	if math.IsInf(least, 0) {
		return Panel{Message: f.Name + " is 0 in all runs."}
	}
	return Panel{X: envelopeAxis(e), Y: y, Series: []Series{band, limit, distance}}
}

func envelopeAxis(e *analysis.Envelope) Axis {
	a := ClockAxis(e.Clock)
	a.Include = Values{e.Clock.Value(e.Ticks[0]), e.Clock.Value(e.Ticks[len(e.Ticks)-1])}
	if e.Run.TickSeconds > 0 && e.Clock.Counting != data.Times {
		a.Label, a.TickSeconds, a.TimeUnit = a.Label+" and simulated time", e.Run.TickSeconds, e.Run.TimeUnit
	}
	return a
}

// thinLevels keeps the first level, the last, and the worst of each of up to a thousand stretches between.
func thinLevels(levels []analysis.Level, badness func(analysis.Level) float64) []analysis.Level {
	const most = 1000
	if len(levels) <= most {
		return levels
	}
	kept := []analysis.Level{levels[0]}
	for stretch := range slices.Chunk(levels[1:len(levels)-1], len(levels)/most+1) {
		kept = append(kept, slices.MaxFunc(stretch, func(a, b analysis.Level) int { return cmp.Compare(badness(a), badness(b)) }))
	}
	return append(kept, levels[len(levels)-1])
}
