package prebuilt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/experiments/check/internal/symbols"
)

// mathCalls is the suspect for calls into libm. The leg without FMA is given the results that the reference
// got, and then single calls get their own again. So a call is blamed only if its result really differs,
// and that changes the output.
type mathCalls struct {
	*Toolchain
	reference, subject *inquiry.Subject

	replayed runs.Difference // of the leg from the reference, with all results given
	obstacle string          // why there are no calls to try, or ""
}

func (*mathCalls) Name() string { return "the maths library" }

// tableSize has room for four million results.
const tableSize = 24 << 22

// reported is a line of the preloaded library's report.
var reported = regexp.MustCompile(`(?m)^<(\w+) ([0-9a-f]+) (.*)>\n`)

func (m *mathCalls) Offer(ctx context.Context) ([]inquiry.Lineup, error) {
	lineup, err := m.replay(ctx)
	if errors.Is(err, inquiry.ErrUndecided) {
		m.obstacle, err = err.Error(), nil
	}
	return []inquiry.Lineup{lineup}, err
}

func (m *mathCalls) replay(ctx context.Context) (lineup inquiry.Lineup, err error) {
	table, report := filepath.Join(m.Scratch(), "libm-table"), filepath.Join(m.Scratch(), "libm-report")
	err = errors.Join(os.WriteFile(report, nil, 0o600), os.WriteFile(table, nil, 0o600), os.Truncate(table, tableSize))
	if err != nil {
		return lineup, err
	}
	recording, err := m.preload(ctx, m.reference.Program.With("ULPLAB_LIBM_TABLE="+table), "libm")
	if err != nil {
		return lineup, err
	}
	effect, err := m.Effect(ctx, m.reference.Name, recording, m.reference.Now)
	if err == nil && effect.Changed() {
		err = fmt.Errorf("%w: watching the calls changes the output", inquiry.ErrUndecided)
	}
	if err != nil {
		return lineup, err
	}
	replaying := recording.With(tuned(withoutFMA))
	pinned, err := m.Output(ctx, m.subject.Name, replaying.With("ULPLAB_LIBM_REPORT="+report))
	if err != nil {
		return lineup, err
	}
	m.replayed, err = m.Compare(ctx, m.reference.Now, pinned)
	text, _ := os.ReadFile(report) // it was made above
	lines := reported.FindAllString(string(text), -1)
	slices.Sort(lines)
	for _, line := range slices.Compact(lines) {
		lineup.Sites = append(lineup.Sites, inquiry.Site{Key: line})
	}
	lineup.Leg = m.subject.Name
	lineup.Open = inquiry.Always(func(ctx context.Context, on []inquiry.Site) (runs.Difference, error) {
		flips := "ULPLAB_LIBM_FLIP="
		for _, s := range on {
			flips += s.Key
		}
		return m.Effect(ctx, m.subject.Name, replaying.With("ULPLAB_LIBM_REPORT="+os.DevNull, flips), pinned)
	})
	return lineup, err
}

const mathAdvice = "glibc picks its code by the processor, and other C libraries differ again. Compile one implementation into " +
	"the program, such as the correctly rounded CORE-MATH or your own polynomial, with -ffp-contract=off."

func (m *mathCalls) Blame(ctx context.Context, culprits []inquiry.Culprit) error {
	s := m.subject
	var findings []inquiry.Finding
	for _, c := range culprits {
		f := m.findingOf(ctx, c)
		i := slices.IndexFunc(findings, func(known inquiry.Finding) bool { return known.Position == f.Position && known.Function == f.Function })
		switch {
		case i < 0:
			findings = append(findings, f)
		case !slices.Contains(findings[i].Calls, f.Calls[0]):
			findings[i].Calls = append(findings[i].Calls, f.Calls[0])
		}
	}
	slices.SortStableFunc(findings, func(a, b inquiry.Finding) int { return a.Position.Compare(b.Position) })
	if len(findings) == 0 {
		reason := m.obstacle
		if reason == "" {
			reason = "none that could be watched matters: the program may be linked statically, or use complex or vector functions"
		}
		const format = "With glibc's code for a processor without FMA, the output differs %s. No call is named, since %s."
		findings = []inquiry.Finding{{Kind: inquiry.MathLibrary, Legs: []string{s.Name}, Tick: s.Left.First, Advice: mathAdvice}}
		findings[0].Evidence = fmt.Sprintf(format, s.Left.When(), reason)
	} else if m.replayed.Changed() {
		m.Note("More calls into libm may matter: with all that could be watched taken out, %s still differs %s.", s.Name, m.replayed.When())
	}
	m.Findings, s.Left = append(m.Findings, findings...), runs.Difference{}
	return ctx.Err()
}

func (m *mathCalls) findingOf(ctx context.Context, c inquiry.Culprit) inquiry.Finding {
	parts := reported.FindStringSubmatch(c.Site.Key)
	function, module := parts[1], parts[3]
	address, _ := strconv.ParseUint(parts[2], 16, 64) // these are digits
	if !filepath.IsAbs(module) {
		module = filepath.Join(cmp.Or(m.reference.Program.Folder, m.Folder).Dir, module)
	}
	f := inquiry.Finding{Kind: inquiry.MathLibrary, Legs: []string{c.Leg}, Tick: c.Effect.First, Advice: mathAdvice}
	const format = "This call of %s gives another result with glibc's code for a processor without FMA. That%s changes the output %s."
	f.Evidence = fmt.Sprintf(format, function, c.Company(), c.Effect.When())
	if strings.HasPrefix(function, "sincos") {
		f.Evidence += " The compiler makes one such call of the sine and the cosine of one angle, and may put it at the line that computes the angle."
	}
	frames, err := symbols.Lookup(ctx, module, []uint64{address})
	switch {
	case err != nil:
		f.Evidence += fmt.Sprintf(" Its line is unknown, since %v.", err)
	case frames[0][0].Line == 0:
		f.Evidence += fmt.Sprintf(" Its line is unknown, since %s has no debug information; -g adds it.", filepath.Base(module))
		fallthrough
	default:
		frames[0].Describe(&f)
	}
	f.Calls = []inquiry.Place{{What: function, Position: f.Position}}
	return f
}
