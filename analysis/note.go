package analysis

import (
	"fmt"
	"slices"
)

// Note is an assumption or a gap that a reader of the verdict should see.
type Note struct {
	Topic Topic
	Run   string // the run that it comes from, or ""
	Text  string
	Doubt bool // it makes agreement inconclusive
}

// Topic marks the notes that some readers have no use for.
type Topic uint8

// The topics.
const (
	General    Topic = iota
	Parameters       // in which the runs differ
	LeftOut          // what was not compared, which [Comparison.LeftOut] lists
	Banner           // quotes the lines before the first tick in which the runs differ
)

// String returns the text, after the name of its run.
func (n Note) String() string {
	if n.Run == "" {
		return n.Text
	}
	return n.Run + ": " + n.Text
}

// Notes is a list without repeats.
type Notes []Note

// Add appends a note unless the list has it.
func (ns *Notes) Add(n Note) {
	if !slices.Contains(*ns, n) {
		*ns = append(*ns, n)
	}
}

// Without returns the notes of other topics.
func (ns Notes) Without(topic Topic) Notes {
	return slices.DeleteFunc(slices.Clone(ns), func(n Note) bool { return n.Topic == topic })
}

// merged gives only once each note that comes from all of so many runs.
func (ns Notes) merged(runs int) (merged Notes) {
	count := map[string]int{}
	for _, n := range ns {
		count[n.Text]++
	}
	for _, n := range ns {
		if count[n.Text] == runs {
			n.Run = "Each run"
		}
		merged.Add(n)
	}
	return merged
}

// Doubts returns the notes that make agreement inconclusive.
func (ns Notes) Doubts() Notes {
	return slices.DeleteFunc(slices.Clone(ns), func(n Note) bool { return !n.Doubt })
}

// Strings returns each note's String.
func (ns Notes) Strings() (texts []string) {
	for _, n := range ns {
		texts = append(texts, n.String())
	}
	return texts
}

// AddNote adds a note, unless the comparison has it. It leaves the verdict as it is.
func (c *Comparison) AddNote(n Note) {
	c.noted.Add(n)
	c.Notes = c.noted.Strings()
}

// AddDoubt adds a reason why agreement would show nothing, and makes a verdict of Same inconclusive.
func (c *Comparison) AddDoubt(text string) {
	if !slices.ContainsFunc(c.noted, func(n Note) bool { return n.Text == text }) {
		c.AddNote(Note{Text: text, Doubt: true})
	}
	if c.Verdict == Same {
		c.Verdict = Inconclusive
	}
}

// Noted returns the notes as values, which say what each is about.
func (c *Comparison) Noted() Notes { return slices.Clone(c.noted) }

func (c *comparer) note(format string, args ...any) {
	c.AddNote(Note{Text: fmt.Sprintf(format, args...)})
}

// doubt notes a reason why agreement would not prove the runs the same.
func (c *comparer) doubt(format string, args ...any) {
	c.AddNote(Note{Text: fmt.Sprintf(format, args...), Doubt: true})
}

// Doubts returns why agreement is inconclusive, and what would settle that.
func (c *Comparison) Doubts() []string { return append(c.noted.Doubts().Strings(), c.Settling()...) }
