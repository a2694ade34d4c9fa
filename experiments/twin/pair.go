package twin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
)

// Pair is the twin experiment with its two runs given in full, for use inside an
// experiment of your own. They must have one model and one length.
type Pair struct {
	A, B      experiments.Setup // their names, "a" and "b" by default, name their traces
	Threshold float64           // as in [analysis.Options]
	Fields    []string          // likewise
}

func (p Pair) validateFields() error {
	d, err := p.A.Model.Describe()
	if err != nil {
		return err
	}
	var known []string
	for _, f := range d.Fields {
		known = append(known, f.Name)
	}
	for _, name := range p.Fields {
		if !slices.Contains(known, name) {
			return &sim.ParamError{Name: "fields", Takes: "some of " + strings.Join(known, ", "), Got: name}
		}
	}
	return nil
}

// runs are A and B, side by side.
type runs [2]*experiments.Live

// Run runs A and B side by side, and records them if the lab keeps traces.
func (p Pair) Run(ctx context.Context, lab *experiments.Lab) (*Result, error) {
	if p.A.Ticks != p.B.Ticks {
		return nil, fmt.Errorf("run A has %d ticks and B has %d, but twins need one length", p.A.Ticks, p.B.Ticks)
	}
	p.A.Name, p.B.Name = cmp.Or(p.A.Name, "a"), cmp.Or(p.B.Name, "b")
	var both runs
	for i, s := range []experiments.Setup{p.A, p.B} {
		live, err := s.Start(ctx, lab.Keep(s.Name))
		if err != nil {
			return nil, err
		}
		defer live.Close()
		both[i] = live
	}
	curve := &experiments.Curve{Label: curveLabel}
	eachTick := func(s analysis.TickStats) error {
		if p.isOnCurve(s.Tick) {
			curve.Add(s)
			lab.Progress("comparing", float64(s.Tick)/float64(max(p.A.Ticks, 1)))
		}
		return both.checkApart()
	}
	c, err := analysis.Compare(ctx, analysis.Options{Threshold: p.Threshold, Fields: p.Fields, EachTick: eachTick}, both[0], both[1])
	if err != nil {
		return nil, err
	}
	doubts, err := p.doubts(ctx, both, c.Verdict)
	if err != nil {
		return nil, err
	}
	for _, text := range doubts {
		noted := slices.ContainsFunc(c.Noted(), func(n analysis.Note) bool { return n.Text == text })
		if !noted {
			c.AddNote(analysis.Note{Text: text, Doubt: true})
		}
	}
	if len(doubts) > 0 && c.Verdict == analysis.Same {
		c.Verdict = analysis.Inconclusive
	}
	r := newResult(c, curve)
	r.Warnings = slices.Concat(doubts, both.warnings(c))
	p.describe(r, both)
	return r, nil
}

func (p Pair) isOnCurve(tick int64) bool { return tick%max(p.A.Ticks/curvePoints, 1) == 0 }

// checkApart refuses a column that both runs keep in the same memory, since that is
// equal whatever is done to either.
func (both runs) checkApart() error {
	a, b := both[0].Runner().Columns(), both[1].Runner().Columns()
	for i := range min(len(a), len(b)) {
		shared := a[i].Len() > 0 && unsafe.SliceData(a[i].Bytes()) == unsafe.SliceData(b[i].Bytes())
		if shared {
			return fmt.Errorf("runs A and B share the memory of the column %s, so they cannot differ in it; give each run a copy, as slices.Clone does", a[i].Name)
		}
	}
	return nil
}

// differences returns the parameters in which B differs from A, with B's values.
func (both runs) differences() (differing data.Params) {
	a := both[0].Info().Params
	for _, p := range both[1].Info().Params {
		if a.Get(p.Name) != p.Value {
			differing = append(differing, p)
		}
	}
	return differing
}
