package check

import (
	"context"
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
)

// group sorts the legs by agreement. A leg that failed or varies agrees with none.
func (c *checker) group(ctx context.Context) error {
	r, reference := &c.result, c.legs[0]
	var firsts []*leg
	for _, l := range c.legs {
		if l.Outcome == Agrees && reference.out.hollow && len(r.Causes) == 0 {
			l.Outcome, l.Reason = NoOutput, "no difference shows, but that proves too little: "+strings.Join(reference.out.notes, " ")
			l.Remedy = "print a checksum of all state, or floats in full, at every tick"
		}
		if l.Outcome != Agrees && l.Outcome != Differs {
			continue
		}
		at := 0
		for ; at < len(firsts); at++ {
			if d, err := c.compare(ctx, firsts[at].out, l.out); err != nil {
				return err
			} else if !d.changed() {
				break
			}
		}
		if at == len(firsts) {
			firsts, r.Groups = append(firsts, l), append(r.Groups, Group{LastEqualTick: l.diff.lastEqual, FirstDivergentTick: l.diff.first})
		}
		r.Groups[at].Legs = append(r.Groups[at].Legs, l.Name)
	}
	return c.compareGroups(ctx, firsts)
}

// compareGroups makes the comparison for the report, at the run that splits first.
func (c *checker) compareGroups(ctx context.Context, firsts []*leg) error {
	var outputs []*output
	var names []string
	run := 0
	if varying := c.varying(); len(varying) > 0 {
		l := varying[0]
		outputs, names, run = []*output{l.out, l.odd}, []string{l.Name, l.Name + " again"}, l.diff.run
	} else if len(firsts) > 1 {
		run = firsts[1].diff.run
		for i, l := range firsts {
			outputs, names = append(outputs, l.out), append(names, l.Name)
			if len(c.result.Groups[i].Legs) > 1 {
				names[i] += fmt.Sprintf(" (+%d)", len(c.result.Groups[i].Legs)-1)
			}
		}
	}
	var paths []string
	for _, o := range outputs {
		paths = append(paths, o.path)
	}
	set, err := logs.Open(ctx, c.Reading, paths...)
	if err != nil { // the verdict stands without its picture
		return ctx.Err()
	}
	defer set.Close()
	var streams []data.Stream
	for i, at := 0, 0; i < len(outputs); i, at = i+1, at+len(outputs[i].runs) {
		if run < len(outputs[i].runs) && at+run < len(set.Runs) {
			streams = append(streams, named{set.Runs[at+run], names[i]})
		}
	}
	if len(streams) > 1 {
		c.result.Comparison, _ = analysis.Compare(ctx, analysis.Options{}, streams...)
	}
	return ctx.Err()
}
