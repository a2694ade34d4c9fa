package leftover

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/words"
)

// lineWatch is what has been seen of the lines with neither a tick nor an entity.
type lineWatch struct {
	agreed  map[string]int64 // counts the equal lines of each kind that has a value
	chatter int64            // lines that only one log has
	clashes int64            // those that stand where the other log has one too
	clash   string           // the first two, cited
}

// compareLines takes the other lines of a tick that have no equal.
func (c *comparer) compareLines(left sides) {
	if c.rules.IgnoreLines {
		return
	}
	left = c.pairAlike(left, c.replacedLine)
	for side, remarks := range left {
		if c.rules.LinesAreState && len(remarks) > 0 && !c.isPastEdge(side, &remarks[0]) {
			c.divergeAlone(c.tick, side, &remarks[0])
		}
		for i := range remarks {
			c.lonelyLine(side, &remarks[i])
		}
	}
	if len(left[0]) == 0 || len(left[1]) == 0 {
		return
	}
	if c.lines.clashes == 0 {
		c.lines.clash = c.citeBoth(&left[0][0], &left[1][0])
	}
	c.lines.clashes += int64(len(left[0]) + len(left[1]))
}

// crashWords are what a shell or a runtime prints when a program dies.
var crashWords = regexp.MustCompile(`(?i)segmentation fault|core dumped|\bpanic(ked)?\b|^traceback|^exception in|unhandled exception|` +
	`\bfatal\b|assertion.*failed|^aborted|^killed$|\bsig(segv|abrt|fpe|bus|ill)\b|^error\b`)

// lonelyLine takes a line that has no counterpart. It is chatter, unless it looks like state or ends a run that died.
func (c *comparer) lonelyLine(side int, r *Remark) {
	own, other := c.logs[side], c.logs[1-side]
	stopsHere := c.tick >= own.Last && own.Last < other.Last
	switch {
	case stopsHere && crashWords.MatchString(r.Source):
		c.doubt(topic{Other, "crash"}, "One run seems to have died after tick %d, while the other went on: %s. %s", c.tick, c.cite(side, r), settles(LinesName))
	case r.Stateful && c.Related && !r.Open && !c.isPastEdge(side, r):
		c.doubt(topic{class: Other}, "After tick %d, only one log has this line: %s. %s", c.tick, c.cite(side, r), settles(LinesName))
	default:
		c.lines.chatter++
	}
}

// pairAlike calls each for lines of the same kind, and returns the others.
func (c *comparer) pairAlike(left sides, each func(a, b *Remark)) sides {
	const mostTried = 64
	kind := func(side int, r *Remark) key { return key{text: kindOf(c.keyAfterPrefix(side, r).text)} }
	left = pair(left, kind, func(a, b *Remark) bool {
		each(a, b)
		return true
	})
	for i := min(len(left[0]), mostTried) - 1; i >= 0; i-- {
		a := &left[0][i]
		j := slices.IndexFunc(left[1][:min(len(left[1]), mostTried)], func(b Remark) bool {
			return similar(c.keyAfterPrefix(0, a).text, c.keyAfterPrefix(1, &b).text)
		})
		if j >= 0 {
			each(a, &left[1][j])
			left[0], left[1] = slices.Delete(left[0], i, i+1), slices.Delete(left[1], j, j+1)
		}
	}
	return left
}

// replacedLine takes the same kind of line at the same place, with other content.
// A value that has agreed at most ticks so far is state.
func (c *comparer) replacedLine(a, b *Remark) {
	agreed := c.lines.agreed[kindOf(a.Text)]
	isState := agreed >= leastAgreeing && 2*agreed >= c.common
	switch {
	case c.isCutShort(0, a, b) || c.isCutShort(1, b, a):
	case isState || c.rules.LinesAreState:
		c.diverge(c.tick, a, b)
	case c.first(topic{class: Other}):
		c.Doubts = append(c.Doubts, fmt.Sprintf("After tick %d the same kind of line has other content: %s. %s", c.tick, c.citeBoth(a, b), settles(LinesName)))
	}
}

func (c *comparer) concludeLines() {
	w := &c.lines
	const mostOf10 = 8
	switch {
	case w.clashes > 0 && 10*w.clashes >= mostOf10*w.chatter: // chatter seldom comes at the same ticks
		c.doubt(topic{class: Other}, "The logs have different lines at the same place: %s. %s", w.clash, settles(LinesName))
	case w.chatter > 0:
		c.aside["chatter that only one log has ("+words.Count(w.chatter, "line")+")"] = true
	}
}

// compareBanners lists how the lines before the first tick differ, which is often the cause.
func (c *comparer) compareBanners() {
	const mostListed = 5
	if c.rules.IgnoreLines {
		return
	}
	var listed []string
	check := func(r *Remark, cited string) {
		if r.Stateful {
			c.doubt(topic{Other, "banner"}, "A line before the first tick has state that differs: %s. --ignore %s leaves it out.", cited, LinesName)
		} else {
			listed = append(listed, cited)
		}
	}
	left := c.unmatched(c.logs[0].Banner, c.logs[1].Banner)
	clear(c.lines.agreed)
	left = c.pairAlike(left, func(a, b *Remark) {
		if b.Stateful {
			check(b, c.citeBoth(a, b))
		} else {
			check(a, c.citeBoth(a, b))
		}
	})
	c.seeStrays(left)
	for side, remarks := range left {
		for i := range remarks {
			remarks[i].Stateful = remarks[i].Stateful && c.Related && c.logs[side].First <= c.logs[1-side].First
			if c.Related {
				check(&remarks[i], "only "+c.cite(side, &remarks[i]))
			}
		}
	}
	if len(listed) > mostListed {
		listed = append(listed[:mostListed], fmt.Sprint(len(listed)-mostListed, " more"))
	}
	if len(listed) > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("The runs were set up differently, by the lines before the first tick: %s.", strings.Join(listed, "; ")))
	}
}
