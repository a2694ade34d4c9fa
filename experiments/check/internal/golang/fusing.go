package golang

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/gosource"
	"github.com/ulplab/ulplab/experiments/check/internal/hooks"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/words"
)

// fusing is the suspect for fused multiply-add, outside the standard library.
type fusing struct {
	*lab
	fused []fused
}

// fused is a subject whose output changes when fusing is turned off.
type fused struct {
	change
	listing gobuild.Listing
}

func (*fusing) Name() string { return "fusing" }

func (f *fusing) Offer(ctx context.Context) (lineups []inquiry.Lineup, err error) {
	changes, err := f.alter(ctx, func(s *subject) (recipe, bool) { return s.recipe.withFlags(gobuild.Fusing.ListOff), s.platform.Fuses })
	for _, c := range changes {
		if c.effect.Changed() {
			listing := gobuild.Fusing.Read(c.printed, f.packages(ctx, c.platform))
			f.fused = append(f.fused, fused{c, listing})
			lineups = append(lineups, f.bySwitching(c.subject, listing), f.byBuilding(c.subject, c.recipe, listing))
		}
	}
	return lineups, err
}

// bySwitching tries lines in one build that has a switch at each addition. That is far quicker than a
// build for each trial, but misses some lines, since the switches keep some functions from being inlined.
func (f *fusing) bySwitching(s *subject, listing gobuild.Listing) inquiry.Lineup {
	open := func(ctx context.Context, sites []inquiry.Site) (inquiry.Try, error) {
		const fewSites = 16
		source, err := f.source()
		if err != nil || len(sites) <= fewSites {
			return nil, inquiry.IgnoreUndecided(err)
		}
		effect, _, err := f.trial(ctx, s, s.recipe.withFlags(listing.Only(sites)))
		if err != nil || !effect.Changed() {
			return nil, err
		}
		return f.switches(ctx, s, source.Additions(sites))
	}
	return inquiry.Lineup{Leg: s.Name, Sites: listing.Sites(), Open: open}
}

// switches returns nil if the build with the switches does not stand for the real one.
func (f *fusing) switches(ctx context.Context, s *subject, hooked gosource.Hooked) (inquiry.Try, error) {
	r := s.recipe.withEdits(hooked.Edits)
	_, printed, err := f.build(ctx, s.platform, r)
	if err != nil {
		return nil, inquiry.IgnoreUndecided(err)
	}
	path, _, err := f.build(ctx, s.platform, r.withFlags(gobuild.Fusing.Read(printed, f.packages(ctx, s.platform)).OnlyAdded()))
	if err != nil {
		return nil, inquiry.IgnoreUndecided(err)
	}
	try := func(ctx context.Context, on []inquiry.Site) (runs.Difference, error) {
		var keyed []inquiry.Site
		for _, site := range hooked.Sites {
			if slices.Contains(on, inquiry.Site{Position: site.Position}) {
				keyed = append(keyed, inquiry.Site{Key: site.Key()})
			}
		}
		return f.Effect(ctx, s.Name, flipping(s.Program.At(path), hooks.Flipped, keyed), s.Now)
	}
	allOff, err := try(ctx, nil)
	if err != nil || allOff.Changed() {
		return nil, inquiry.IgnoreUndecided(err)
	}
	return try, nil
}

const fusingAdvice = "An explicit conversion rounds a product, so that it cannot be fused with the addition that uses it."

func (f *fusing) Blame(ctx context.Context, culprits []inquiry.Culprit) error {
	agreement := f.agreement("With fusing off")
	if len(culprits) == 0 {
		f.blameNoLine(agreement)
		return nil
	}
	slices.SortStableFunc(culprits, func(a, b inquiry.Culprit) int { return a.Site.Position.Compare(b.Site.Position) })
	fixes, proven, err := f.unfuse(ctx, culprits)
	if err != nil {
		return err
	}
	var findings []inquiry.Finding
	for i, c := range culprits {
		found := f.findingAt(inquiry.FMA, c)
		which := "Fusing this line alone"
		if len(c.With) > 0 {
			which = "Fusing this line" + c.Company()
		}
		found.Evidence = words.Sentences(fmt.Sprintf("%s changes the output of %s %s.", which, c.Leg, c.Effect.When()), agreement)
		found.Legs, found.Advice = []string{c.Leg}, fusingAdvice
		switch {
		case !fixes[i].Exists():
			found.Advice += " No fix could be written here, as when the file is built only for another platform, or cannot name the type."
		case slices.Contains(proven, c.Leg):
			found.Advice += fmt.Sprintf(" A copy with the lines fixed as shown gave the unfused output on %s.", c.Leg)
		default:
			found.Advice += " That the fixed lines are enough was not shown."
		}
		f.propose(&found, fixes[i])
		findings = append(findings, found)
	}
	err = f.addFindings(ctx, findings)
	if err == nil && f.wantsFixes {
		err = f.unfuseTheRest(ctx)
	}
	return err
}

func (f *fusing) blameNoLine(agreement string) {
	if len(f.fused) == 0 {
		return
	}
	first := f.fused[0]
	experiment := fmt.Sprintf("Turning fusing off changes the output of %s %s.", first.Name, first.effect.When())
	found := inquiry.Finding{Kind: inquiry.FMA, Tick: first.effect.First, Advice: fusingAdvice}
	found.Evidence = words.Sentences(experiment, agreement, "No line was found.")
	for _, s := range f.fused {
		found.Legs = append(found.Legs, s.Name)
	}
	f.Findings = append(f.Findings, found)
}

// unfuse writes a fix for each culprit, and tries all on each platform. Where the compiler still fuses a
// line, it goes deeper. It names the platforms on which the fixes gave the unfused output.
func (f *fusing) unfuse(ctx context.Context, culprits []inquiry.Culprit) (fixes []gosource.Fix, proven []string, err error) {
	source, err := f.source()
	if err != nil {
		return make([]gosource.Fix, len(culprits)), nil, inquiry.IgnoreUndecided(err)
	}
	var lines []inquiry.Position
	for _, c := range culprits {
		lines = append(lines, c.Site.Position)
	}
	u := newUnfusing(source, lines)
	for _, s := range f.fused {
		for isDeeper := true; isDeeper; {
			effect, printed, err := f.trial(ctx, s.subject, u.recipeFor(s.subject))
			if err != nil {
				return u.fixes, proven, inquiry.IgnoreUndecided(err)
			}
			if !effect.Changed() {
				proven = append(proven, s.Name)
				break
			}
			isDeeper = u.deepen(gobuild.Fusing.Read(printed, f.packages(ctx, s.platform)))
		}
	}
	return u.fixes, proven, nil
}
