package golang

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/gosource"
	"github.com/ulplab/ulplab/experiments/check/internal/hooks"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// visit is a hooked site that a run reached.
type visit struct {
	gosource.Site
	key       string
	caller    inquiry.Place // the user's line that led to a site in a dependency, or zero
	unordered bool          // its map has keys with no order but their addresses
	hasNaN    bool          // among those keys
}

func (v visit) site() inquiry.Site { return inquiry.Site{Position: v.Position, Key: v.key} }

func sitesOf(visits []visit) (sites []inquiry.Site) {
	for _, v := range visits {
		sites = append(sites, v.site())
	}
	return sites
}

// flipping returns the program with some hooked sites flipped.
func flipping(p runs.Program, way hooks.Way, sites []inquiry.Site) runs.Program {
	lines := []string{fmt.Sprint(int(way))}
	for _, s := range sites {
		lines = append(lines, s.Key)
	}
	return p.With(hooks.FlipVariable + "=" + strings.Join(lines, "\n"))
}

// reporting returns the program told to report its visits, and a function that reads them.
func (t *Toolchain) reporting(ctx context.Context, p runs.Program, hooked gosource.Hooked) (runs.Program, func() []visit, error) {
	file, err := os.CreateTemp(t.Scratch(), "visits")
	if err != nil {
		return p, nil, err
	}
	read := func() []visit {
		report, _ := os.ReadFile(file.Name()) // it was made above
		return readVisits(string(report), hooked, t.packages(ctx, t.platforms[0]))
	}
	return p.With(hooks.ReportVariable + "=" + file.Name()), read, file.Close()
}

var reportLine = regexp.MustCompile(`(?m)^((-?\d+)(?:@(?:(.*):(\d+))?)?)\t(.*)\t(.*)$`)

func readVisits(report string, hooked gosource.Hooked, packages []gobuild.Package) (visits []visit) {
	for _, m := range reportLine.FindAllStringSubmatch(report, -1) {
		key, callerFile, function, mark := m[1], m[3], m[5], m[6]
		id, _ := strconv.Atoi(m[2]) // these are digits
		callerLine, _ := strconv.Atoi(m[4])
		site, isOfThisKind := hooked.Site(id)
		if !isOfThisKind {
			continue
		}
		i := slices.IndexFunc(visits, func(v visit) bool { return v.key == key })
		if i < 0 {
			i, visits = len(visits), append(visits, visit{Site: site, key: key})
		}
		visits[i].unordered = visits[i].unordered || mark == hooks.Unordered
		visits[i].hasNaN = visits[i].hasNaN || mark == hooks.HasNaN
		for _, p := range packages {
			if p.Own() && symbolPrefix(p) == path.Dir(callerFile) {
				at := inquiry.Position{File: filepath.Join(p.Dir, path.Base(callerFile)), Line: callerLine}
				visits[i].caller = inquiry.Place{What: function, Position: at}
			}
		}
	}
	return visits
}

// line is the culprits that share a line of source.
type line struct {
	inquiry.Culprit // the first
	visits          []visit
}

// byLine groups culprits, in the order of the source.
func byLine(culprits []inquiry.Culprit, visits []visit) (lines []line) {
	for _, c := range culprits {
		i := slices.IndexFunc(lines, func(l line) bool { return l.Site.Position == c.Site.Position })
		if i < 0 {
			i, lines = len(lines), append(lines, line{Culprit: c})
		}
		at := slices.IndexFunc(visits, func(v visit) bool { return v.key == c.Site.Key })
		lines[i].visits = append(lines[i].visits, visits[at])
	}
	slices.SortStableFunc(lines, func(a, b line) int { return a.Site.Position.Compare(b.Site.Position) })
	return lines
}

// sites returns each place of the line once.
func (l line) sites() (sites []gosource.Site) {
	for _, v := range l.visits {
		if !slices.ContainsFunc(sites, func(s gosource.Site) bool { return s.ID == v.ID }) {
			sites = append(sites, v.Site)
		}
	}
	return sites
}

func callersOf(visits []visit) (callers []inquiry.Place) {
	for _, v := range visits {
		if v.caller.Line > 0 && !slices.Contains(callers, v.caller) {
			callers = append(callers, v.caller)
		}
	}
	return callers
}

// findCallers names the user's lines that lead to those findings that are in a dependency.
func (t *Toolchain) findCallers(ctx context.Context, p runs.Program, findings []inquiry.Finding) error {
	source, err := t.source()
	if err != nil {
		return inquiry.IgnoreUndecided(err)
	}
	var lines []inquiry.Position
	for _, f := range findings {
		if source.InDependency(f.File) {
			lines = append(lines, f.Position)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	visits, err := t.watch(ctx, p, source.Callers(lines))
	for i, f := range findings {
		elsewhere := func(v visit) bool { return v.Position != f.Position }
		findings[i].CalledFrom = callersOf(slices.DeleteFunc(slices.Clone(visits), elsewhere))
	}
	return inquiry.IgnoreUndecided(err)
}
