package console

import (
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// subjects is for a log that gives a name several times in most ticks, on lines
// that only their words tell apart: "[Physics] tick 5 hash …" and "[AI] tick 5
// hash …". For each such name it has the words that all its lines share. The
// other words become part of the name, so that no value hides another.
type subjects map[string][]string

// leadingWords returns the words before the line's first item that could say what it is about.
func (p *phrases) leadingWords() (list []string) {
	end := p.items[0].at.Start
	for _, t := range p.Tokens {
		if w := t.Word; t.Start < end && w != lex.NoWord && !t.Used && !w.Filler && t.Stem == t.End && (w.Role == vocab.Plain || w.Role == vocab.EntityRole) {
			list = append(list, w.Lower)
		}
	}
	return list
}

// qualify puts the line's subject before the names of its items.
func (p *phrases) qualify() {
	if len(p.subjects) == 0 || len(p.items) == 0 {
		return
	}
	shared, ok := p.subjects[string(p.items[0].name)]
	if !ok {
		return
	}
	own := slices.DeleteFunc(p.leadingWords(), func(w string) bool { return slices.Contains(shared, w) })
	for i := 0; len(own) > 0 && i < len(p.items); i++ {
		it := &p.items[i]
		it.name, it.word = append([]byte(strings.Join(own, " ")+" "), it.name...), nil
	}
}

// subjectEvents is how many lines from the start are enough to find them.
const subjectEvents = 4096

func findSubjects(events []event) subjects {
	const most = 64 // subjects of one name
	type tally struct {
		shared         []string
		kinds          map[string]bool
		ticks, crowded int
	}
	tallies, tick := map[string]*tally{}, int64(-1)
	firsts, counted := map[[2]string]event{}, map[[2]string]bool{}
	for _, e := range events {
		if e.hasTick && e.tick != tick {
			tick, firsts, counted = e.tick, map[[2]string]event{}, map[[2]string]bool{}
		}
		if !e.payload {
			continue
		}
		t := tallies[e.name]
		if t == nil {
			t = &tally{shared: slices.Clone(e.words), kinds: map[string]bool{}}
			tallies[e.name] = t
		}
		t.shared = slices.DeleteFunc(t.shared, func(w string) bool { return !slices.Contains(e.words, w) })
		t.kinds[strings.Join(e.words, " ")] = true
		key := [2]string{e.name, e.entity}
		if first, again := firsts[key]; !again {
			firsts[key], t.ticks = e, t.ticks+1
		} else if !counted[key] && first.text != e.text && !slices.Equal(first.words, e.words) {
			counted[key], t.crowded = true, t.crowded+1
		}
	}
	found := subjects{}
	for name, t := range tallies {
		if t.crowded > 1 && 2*t.crowded > t.ticks && len(t.kinds) <= most {
			found[name] = t.shared
		}
	}
	return found
}
