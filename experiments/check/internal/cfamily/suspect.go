package cfamily

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/words"
)

// settingSuspect takes a setting out of all builds, and puts it back into one, a few files or lines at a time.
type settingSuspect struct {
	*lab
	setting
	changes []change
	// witness is the first side whose output the setting changes. Its side is nil if there is none.
	witness  change
	switches *switches // nil unless the sites are lines
	coarse   string    // why they are not, where they could be
}

// mostCauses is enough to show a setting at fault. The remedy is the same for all.
const mostCauses = 10

// linking is the key of the site that stands for the link. Any other is the index of a unit.
const linking = "link"

func (s *settingSuspect) Name() string { return s.name }

func (s *settingSuspect) Offer(ctx context.Context) (lineups []inquiry.Lineup, err error) {
	if s.leg != "" && !slices.ContainsFunc(s.sides, func(other *side) bool { return other.Name == s.leg }) {
		return nil, nil
	}
	s.changes, err = s.alter(ctx, s.takeOut)
	i := slices.IndexFunc(s.changes, func(c change) bool { return c.Effect.Changed() })
	if err != nil || i < 0 {
		return nil, err
	}
	s.witness = s.changes[i]
	for _, c := range s.changes {
		if c.Name == s.leg && c.Effect.Changed() {
			s.witness = c
		}
	}
	if s.candidates != nil {
		return nil, nil
	}
	lineup := s.byFile()
	if s.kind == inquiry.FMA {
		s.switches, s.coarse, err = s.switchesOf(ctx, s.witness)
	}
	if s.switches != nil {
		lineup = s.switches.lineup()
	}
	lineup.Most = mostCauses
	return []inquiry.Lineup{lineup}, err
}

func (s *settingSuspect) byFile() inquiry.Lineup {
	w := s.witness
	b := w.side.build
	var sites []inquiry.Site
	for i, u := range b.Units {
		if b.Differs(u, w.was, w.side.recipe) {
			sites = append(sites, inquiry.Site{Position: inquiry.Position{File: b.UsersPath(u.Source())}, Key: strconv.Itoa(i)})
		}
	}
	if b.LinksDiffer(w.was, w.side.recipe) {
		sites = append(sites, inquiry.Site{Key: linking})
	}
	try := func(ctx context.Context, on []inquiry.Site) (runs.Difference, error) {
		return s.try(ctx, w.side, s.puttingBack(ctx, on))
	}
	return inquiry.Lineup{Leg: w.Name, Sites: sites, Open: inquiry.Always(try)}
}

// puttingBack returns the mixture that has the setting at some sites.
func (s *settingSuspect) puttingBack(ctx context.Context, on []inquiry.Site) mixture {
	m := mixture{objects: map[int]func() ([]string, error){}}
	for _, site := range on {
		if site.Key == linking {
			m.linking = &s.witness.was
		} else {
			m.objects[unitOf(site)] = s.witness.side.compiled(ctx, unitOf(site), s.witness.was)
		}
	}
	return m
}

func unitOf(site inquiry.Site) int {
	unit, _ := strconv.Atoi(site.Key) // the keys are ours
	return unit
}

func (s *settingSuspect) Blame(ctx context.Context, culprits []inquiry.Culprit) error {
	w := s.witness
	if w.side == nil {
		return nil
	}
	whole := inquiry.Finding{Kind: s.kind, Legs: s.affected(), Tick: w.Effect.First, Flag: s.flag, Advice: s.advice}
	if s.isFlag != nil {
		whole.Flag = cmp.Or(w.side.build.Option(s.isFlag), s.flag)
	}
	var findings []inquiry.Finding
	var err error
	switch {
	case s.candidates != nil:
		whole.Evidence = fmt.Sprintf("%s, the output of %s changes %s.", s.without, w.Name, w.Effect.When())
		whole.Candidates = s.linesMatching(s.candidates)
		findings = []inquiry.Finding{whole}
	case len(culprits) == 0:
		whole.Evidence = fmt.Sprintf("%s, the output of %s changes %s. No file was found.", s.without, w.Name, w.Effect.When())
		findings = []inquiry.Finding{whole}
	case s.switches != nil:
		findings = s.switches.findings(whole, culprits)
	default:
		findings, err = s.fileFindings(ctx, whole, culprits)
	}
	agreement := inquiry.Agreement(s.without, s.subjects())
	for _, f := range findings {
		f.Evidence = words.Sentences(f.Evidence, s.coarse, agreement)
		s.Findings = append(s.Findings, f)
	}
	if len(culprits) >= mostCauses {
		s.Note("The search for %s stopped at %d places, since one remedy covers all.", s.name, mostCauses)
	}
	return err
}

// affected names the legs whose difference from the reference has gone or moved. If another cause
// hides that, it names those that the setting sets apart.
func (s *settingSuspect) affected() []string {
	var moved, apart []string
	for _, c := range s.changes[1:] {
		if c.Effect.Changed() && !c.Left.Changed() || !c.Left.SameStart(c.Before) {
			moved = append(moved, c.Name)
		}
		if c.Effect.Changed() || s.changes[0].Effect.Changed() {
			apart = append(apart, c.Name)
		}
	}
	if len(moved) == 0 {
		return apart
	}
	return moved
}

func (s *settingSuspect) fileFindings(ctx context.Context, whole inquiry.Finding, culprits []inquiry.Culprit) (findings []inquiry.Finding, err error) {
	b := s.witness.side.build
	for _, c := range culprits {
		f := whole
		f.Tick, f.File = c.Effect.First, c.Site.File
		what := cmp.Or(whole.Flag, s.name)
		if s.kind == inquiry.Compiler {
			what = string(s.witness.was.Family)
		}
		if c.Site.Key == linking {
			f.Evidence = fmt.Sprintf("Linking with %s%s changes the output of %s %s.", what, c.Company(), c.Leg, c.Effect.When())
			if compiler.IsFastMath(what) {
				f.Evidence += " That adds start-up code which flushes subnormal numbers to zero."
			}
			findings = append(findings, f)
			continue
		}
		if s.kind == inquiry.Uninitialised {
			what = "anything but zeros in its unset local variables"
		}
		f.Evidence = fmt.Sprintf("Compiling this file with %s%s changes the output of %s %s.", what, c.Company(), c.Leg, c.Effect.When())
		s.Progress("experimenting with " + inquiry.ShortPath(f.File))
		err = s.findPart(ctx, c, &f)
		if err == nil && b.Option(compiler.IsLTO) == "" {
			err = s.findFunction(ctx, c, &f)
		} else if err == nil {
			f.Evidence += " No function is named, since link-time optimisation mixes them."
		}
		if inquiry.IgnoreUndecided(err) != nil {
			return nil, err
		}
		if err != nil {
			f.Evidence += fmt.Sprintf(" It was not narrowed further, since %v.", err)
		}
		findings = append(findings, f)
	}
	return findings, nil
}

// findPart narrows a finding's flag down to the first of its parts that accounts for the file's effect.
func (s *settingSuspect) findPart(ctx context.Context, c inquiry.Culprit, f *inquiry.Finding) error {
	w, unit := s.witness, unitOf(c.Site)
	isSinglePart := slices.ContainsFunc(s.parts, func(p part) bool { return p.flag == f.Flag && p.flag != "-funsafe-math-optimizations" })
	for _, p := range s.parts {
		recipe, evidence := w.side.recipe.With(p.on...), "So does its part "+p.flag+" alone."
		if p.off != nil {
			recipe, evidence = w.was.With(p.off...), "With "+words.List(p.off)+" added, it does not."
		}
		if isSinglePart {
			break
		}
		if p.calls != "" {
			object, err := w.side.build.Object(ctx, w.side.build.Units[unit], w.was)
			called := importsOf(object, p.calls)
			if err != nil || len(called) == 0 {
				continue
			}
			evidence += " Vectorised, it calls " + words.Some(called) + "."
		}
		m := s.puttingBack(ctx, c.With)
		m.objects[unit] = w.side.compiled(ctx, unit, recipe)
		effect, err := s.try(ctx, w.side, m)
		if err != nil {
			return err
		}
		if effect.Changed() == (p.on != nil) && p.flag != f.Flag {
			f.Flag, f.PartOf, f.Evidence, f.Advice = p.flag, f.Flag, f.Evidence+" "+evidence, cmp.Or(p.advice, f.Advice)
			break
		}
	}
	return nil
}

// linesMatching searches the sources of the build, without their headers.
func (l *lab) linesMatching(pattern *regexp.Regexp) (places []inquiry.Place) {
	for _, u := range l.own.Units {
		text, _ := os.ReadFile(l.own.UsersPath(u.Source())) // one that was generated has no line to show
		for i, line := range strings.Split(string(text), "\n") {
			code, _, _ := strings.Cut(line, "//")
			if pattern.MatchString(code) {
				what := strings.ToValidUTF8(fmt.Sprintf("%.80s", strings.TrimSpace(code)), "?")
				places = append(places, inquiry.Place{What: what, Position: inquiry.Position{File: l.own.UsersPath(u.Source()), Line: i + 1}})
			}
		}
	}
	return places
}
