package analysis

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// Settling gives the flags that would settle an inconclusive answer.
func (c *Comparison) Settling() (advice []string) {
	if c.Verdict != Inconclusive {
		return nil
	}
	if len(c.SuggestedIgnore) > 0 {
		advice = append(advice, IgnoreAdvice(c.SuggestedIgnore))
	}
	if until := c.SuggestedUntil; until != nil {
		advice = append(advice, "To compare as far as all runs go, add --until "+strconv.FormatFloat(*until, 'f', -1, 64))
	}
	return advice
}

// advise says what would take the search further.
func (c *comparer) advise() {
	say := func(format string, args ...any) { c.Next = append(c.Next, fmt.Sprintf(format, args...)) }
	c.Next = c.Settling()
	if names := c.doubtfulColumns(); names != "" && c.Verdict == Inconclusive {
		say("If it is state, --values %s counts a difference in it as certain.", words.Shell(names))
	}
	i := slices.IndexFunc(c.pairs, func(p *pair) bool { return !p.firstMet.OK && !p.apart })
	if c.Pair != nil {
		i = slices.Index(c.pairs, c.pair(c.Pair[0], c.Pair[1]))
	}
	if i >= 0 {
		p := c.pairs[i]
		if shift, ok := findShift(&c.sources[p.a].shifts, &c.sources[p.b].shifts); ok && c.Clock.Counting != data.ByLine {
			c.Offset = &shift
			c.note("For some ticks, %s has at tick n what %s has at tick n%+d. If they only count ticks differently, compare these two with --offset %d; that was not assumed.",
				c.Runs[p.b].Name, c.Runs[p.a].Name, shift, shift)
		}
	}
	isShort := c.printedShort || c.Verdict == Diverged && slices.ContainsFunc(c.pairs, func(p *pair) bool { return len(p.roundedState()) > 0 })
	if isShort && c.Verdict != Same {
		say("Print floats in full: 9 significant digits for float32 and 17 for float64, or their bits.")
	}
	if c.Pair == nil {
		return
	}
	p, first, equal := c.pair(c.Pair[0], c.Pair[1]), c.FirstDivergentTick.N, c.LastEqualTick
	if p.hashed {
		say("A golden file holds only hashes. To see the values, compare with the output of a run that matches it.")
		return
	}
	if c.onlyText() && *c.Exact {
		return
	}
	if c.DifferenceCount == nil || *c.DifferenceCount == 0 || !*c.Exact && equal.OK && !c.onlyAsPrinted {
		c.DumpTicks = &[2]int64{first, first}
		if equal.OK {
			c.DumpTicks[0] = equal.N
		}
	}
	if !p.logged {
		return
	}
	from, to := c.Clock.Name(equal.N), c.Clock.Name(first)
	const state = "every entity's state, with floats in full,"
	switch areArrays := p.logs[0] != nil && p.logs[0].Shapes != nil; {
	case areArrays && !equal.OK:
		say("No earlier %s is equal. Check that both runs start from the same state, on the same grid.", c.Clock.Noun())
	case areArrays && c.DumpTicks != nil:
		say("Write the arrays at every step from %s to %s in both runs, and compare again to find the first that differs.", from, c.Clock.Number(first))
	case c.DumpTicks == nil && len(c.Differences) > 0 && *c.Exact && equal.OK:
		say("%s", c.whereToLook(fmt.Sprintf("in the step from %s to %s", from, c.Clock.Number(first))))
	case !equal.OK:
		say("No earlier %s is equal. Check that both runs start from the same state and log it in the same way, then print %s at %s and any before it.", c.Clock.Noun(), state, to)
	case c.DumpTicks == nil:
	case c.DifferenceCount != nil && *c.DifferenceCount == 0:
		say("Print the rest of what the checksum covers, with floats in full, at %s.", c.both(equal.N, first))
	case *c.Exact:
		say("Print %s at %s in both runs, and compare again to get the entity and field.", state, c.both(equal.N, first))
	default:
		const format = "Print %s at every %s from %s to %s in both runs, and compare again. A checksum at each of those would give the exact %[2]s."
		say(format, state, c.Clock.StepNoun(), c.Clock.Number(equal.N), c.Clock.Number(first))
	}
}

// doubtfulColumns lists the columns that have doubtful differences, with commas.
func (c *Comparison) doubtfulColumns() string {
	var names []string
	for _, d := range c.Doubtful {
		name := listSafe.Replace(d.Name)
		if name[0] == '@' {
			name, _, _ = strings.Cut(name, ":")
		}
		if name != gapsName && name != "checksum" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// both returns "ticks 4 and 5".
func (c *Comparison) both(a, b int64) string {
	return fmt.Sprintf("%s %s and %s", words.Plural(c.Clock.Noun()), c.Clock.Number(a), c.Clock.Number(b))
}

// whereToLook points at what differs at the first divergent tick. The differences
// are listed by entity, so where there are many, the first is no better a lead
// than the rest.
func (c *Comparison) whereToLook(step string) string {
	const mostNamed = 3
	const caution = " The size of a difference is no evidence of its cause."
	var values, lone, tasks []string
	if n := *c.DifferingEntities; n > mostNamed {
		for _, s := range c.DifferingFields {
			values = append(values, s.Field)
		}
		task := "creates or removes them"
		if len(values) > 0 {
			task = "computes " + words.Some(values) + " for all of them"
		}
		return fmt.Sprintf("%s differ at once, so none stands out. Look at what %s %s.", words.Count(n, c.Noun()), task, step)
	}
	for rest := c.Differences; len(rest) > 0; {
		d := rest[0]
		var fields []string
		for ; len(rest) > 0 && rest[0].Entity == d.Entity && rest[0].Label == d.Label; rest = rest[1:] {
			fields = append(fields, rest[0].Field)
		}
		if d.Field == "" {
			lone = append(lone, c.Noun()+" "+d.Label)
		} else {
			values = append(values, c.valueName(d.Label, words.Some(fields)))
		}
	}
	if len(lone) > 0 {
		tasks = append(tasks, "what creates or removes "+words.List(lone))
	}
	if len(values) == 0 {
		return fmt.Sprintf("Look at %s %s.", words.List(tasks), step)
	}
	tasks = append(tasks, "what computes "+words.List(values))
	return fmt.Sprintf("Look at %s %s.", words.List(tasks), step) + caution
}
