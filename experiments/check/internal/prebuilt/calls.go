package prebuilt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/experiments/check/internal/symbols"
	"github.com/ulplab/ulplab/internal/launch/mirror"
)

// site is a place in machine code at which a preloaded library can act.
type site struct {
	function string
	address  uint64
	module   string // "" in generated code
}

func parseSite(line string) site {
	parts := append(strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 4), "", "", "")
	address, _ := strconv.ParseUint(parts[2], 16, 64) // these are digits
	return site{parts[1], address, parts[3]}
}

// calls is the suspect for a leg whose library can be told where to act.
type calls struct {
	pair
	kind       inquiry.Kind
	experiment string // the format of a sentence's subject, for a function's name
}

func searchingCalls(kind inquiry.Kind, experiment string) func(pair) inquiry.Suspect {
	return func(p pair) inquiry.Suspect { return &calls{p, kind, experiment} }
}

func (c *calls) Name() string { return "the calls of " + c.subject.Name }

func (c *calls) Offer(ctx context.Context) ([]inquiry.Lineup, error) {
	lineup, err := c.lineupOf(ctx, c.subject.Name, c.subject.Program, c.reference.Now)
	return []inquiry.Lineup{lineup}, err
}

// lineupOf lists the sites of a program that has a library. If that acts nowhere, the output must be the plain one.
func (t *Toolchain) lineupOf(ctx context.Context, leg string, p runs.Program, plain *runs.Output) (lineup inquiry.Lineup, err error) {
	const name = "search"
	only := filepath.Join(t.Scratch(), "only")
	try := func(ctx context.Context, on []inquiry.Site) (runs.Difference, error) {
		var lines strings.Builder
		for _, s := range on {
			lines.WriteString(s.Key)
		}
		err := os.WriteFile(only, []byte(lines.String()), 0o600)
		if err != nil {
			return runs.Difference{}, err
		}
		return t.Effect(ctx, leg, p.With(t.reportSetting(name), "ULPLAB_ONLY="+only), plain)
	}
	effect, err := try(ctx, nil)
	if err == nil && effect.Changed() {
		err = fmt.Errorf("%w: the output of %s differs even where its library does nothing", inquiry.ErrUndecided, leg)
	}
	for _, line := range t.takeReport(name).sites {
		lineup.Sites = append(lineup.Sites, inquiry.Site{Key: line})
	}
	lineup.Leg, lineup.Open = leg, inquiry.Always(try)
	return lineup, err
}

const libcAdvice = "Each C library has its own rand, and leaves ties in its own order. Write a small generator such as PCG into the " +
	"program, and let a comparison fall back on an id."

func (c *calls) Blame(ctx context.Context, culprits []inquiry.Culprit) error {
	whole := inquiry.Finding{Kind: c.kind, Legs: []string{c.subject.Name}, Tick: c.subject.Left.First, Advice: libcAdvice}
	if c.kind == inquiry.MathLibrary {
		whole.Advice = c.code.language().mathAdvice
	}
	var findings []inquiry.Finding
	for _, culprit := range culprits {
		f := c.findingOf(ctx, whole, culprit)
		i := slices.IndexFunc(findings, func(known inquiry.Finding) bool {
			return f.Line > 0 && known.Position == f.Position || known.Function == f.Function && known.Calls[0] == f.Calls[0]
		})
		switch {
		case i < 0:
			findings = append(findings, f)
		case !slices.Contains(findings[i].Calls, f.Calls[0]):
			findings[i].Calls = append(findings[i].Calls, f.Calls[0])
		}
	}
	slices.SortStableFunc(findings, func(a, b inquiry.Finding) int { return a.Position.Compare(b.Position) })
	if len(findings) == 0 {
		whole.Evidence = fmt.Sprintf(c.experiment+" changes the output %s. No call was found.", "all calls", c.subject.Left.When())
		findings = []inquiry.Finding{whole}
	}
	c.explain(findings...)
	return ctx.Err()
}

func (c *calls) findingOf(ctx context.Context, f inquiry.Finding, culprit inquiry.Culprit) inquiry.Finding {
	s := parseSite(culprit.Site.Key)
	f.Tick = culprit.Effect.First
	f.Evidence = fmt.Sprintf(c.experiment+"%s changes the output %s.", s.function, culprit.Company(), culprit.Effect.When())
	if strings.HasPrefix(s.function, "sincos") {
		f.Evidence += " The compiler makes one such call of the sine and the cosine of one angle, and may put it at the line that computes the angle."
	}
	if language := c.code.language(); language.file == nil || !language.isRuntime(s.module) && c.isUsers(s) {
		c.place(ctx, s, &f)
	}
	f.Calls = []inquiry.Place{{What: s.function, Position: f.Position}}
	return f
}

// isUsers tells the user's own code from the modules of a runtime, whose lines would be of no use.
func (t *Toolchain) isUsers(s site) bool {
	return s.module != "" && mirror.IsWithin(t.folder().Dir, t.inFolder(s.module))
}

// place gives a finding the line of a site, or says why there is none.
func (t *Toolchain) place(ctx context.Context, s site, f *inquiry.Finding) {
	if s.module == "" {
		return
	}
	t.folder().Fetch(t.inFolder(s.module)) // addr2line reports a file that is missing
	frames, err := symbols.Lookup(ctx, t.inFolder(s.module), []uint64{s.address})
	if err != nil {
		f.Evidence += fmt.Sprintf(" Its line is unknown, since %v.", err)
		return
	}
	if frames[0][0].Line == 0 {
		f.Evidence += fmt.Sprintf(" Its line is unknown, since %s has no debug information; -g adds it.", filepath.Base(s.module))
	}
	frames[0].OwnFirst().Describe(f)
}
