package folder

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/internal/lex"
)

// number is one in a file's name.
type number struct {
	label string // the word before it, in lower case
	text  string
	value float64
}

// mark stands for each number in the outline of a name.
const mark = "\x00"

var (
	// numberInName takes a point as a decimal one only in a time, since dump.100.3 has two numbers.
	numberInName = regexp.MustCompile(`(?i)(?:(?:^|[^a-z])t(?:ime)?[-_=]?)(\d+(?:\.\d+)?)|(\d+)`)
	extension    = regexp.MustCompile(`(\.[A-Za-z]\w{0,9})?(\.gz)?$`)
)

// parseName returns a name with a mark for each of its numbers, and those. The 5 of .h5 is none.
func parseName(name string) (outline string, numbers []number) {
	stem, done := name, 0
	if ending := extension.FindString(name); len(strings.TrimSuffix(ending, ".gz")) <= len(".hdf5") {
		stem = strings.TrimSuffix(name, ending)
	}
	for _, m := range numberInName.FindAllStringSubmatchIndex(stem, -1) {
		start, end := max(m[2], m[4]), m[1]
		n := number{text: name[start:end]}
		n.value, _ = strconv.ParseFloat(n.text, 64) // digits always parse, if only to infinity
		if words := lex.SplitName(name[done:start]); len(words) > 0 {
			n.label = words[len(words)-1]
		}
		outline, numbers, done = outline+name[done:start]+mark, append(numbers, n), end
	}
	return outline + strings.TrimSuffix(name[done:], ".gz"), numbers
}

// assign gives the files of one series their steps and pieces. A folder without any series of
// several files has no steps, unless a label says so.
func assign(files []File, series string, rank func(label string) int, hasMany bool) {
	step := stepPlace(files, rank)
	if step >= 0 && !hasMany && rank(files[0].numbers[step].label) <= 0 {
		step = -1
	}
	varies := make([]bool, len(files[0].numbers))
	for place := range varies {
		varies[place] = len(valuesAt(files, place)) > 1
	}
	for i := range files {
		f := &files[i]
		f.Series = series
		for place, n := range f.numbers {
			if place == step {
				f.Step, f.step = n.text, n.value
			} else if varies[place] {
				f.Piece += fmt.Sprintf("%030s", n.text) // so that pieces sort as numbers do
			}
		}
	}
}

func valuesAt(files []File, place int) []float64 {
	var values []float64
	for _, f := range files {
		values = append(values, f.numbers[place].value)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// stepPlace returns which number of the names is the step, or -1. It is one that is labelled so, or else one
// that varies. Of several, ranks are the likelier to count from 0 or 1 without a gap.
func stepPlace(files []File, rank func(label string) int) int {
	best, bestScore := -1, []int{}
	for place, n := range files[0].numbers {
		values := valuesAt(files, place)
		counts := values[0] <= 1 && values[len(values)-1]-values[0] == float64(len(values)-1)
		score := []int{min(len(values), 2), rank(n.label), 1}
		if counts {
			score[2] = 0
		}
		isOpen := rank(n.label) == 0 || len(n.label) == 1 && len(files[0].numbers) == 1 // p_7 is a pressure, and p2_7 a process
		mayBe := rank(n.label) > 0 || isOpen && (len(values) > 1 || len(files) == 1)
		if mayBe && slices.Compare(score, bestScore) > 0 {
			best, bestScore = place, score
		}
	}
	return best
}

// seriesNames returns what tells each outline from the others: its words, less those that all of them start and end with.
func seriesNames(outlines []string) []string {
	if len(outlines) <= 1 {
		return make([]string, len(outlines))
	}
	words := make([][]string, len(outlines))
	for i, outline := range outlines {
		words[i] = strings.FieldsFunc(outline, func(r rune) bool { return strings.ContainsRune(mark+"/._- ", r) })
	}
	allShare := func(word func([]string) string) bool {
		return !slices.ContainsFunc(words, func(w []string) bool { return len(w) < 2 || word(w) != word(words[0]) })
	}
	for allShare(func(w []string) string { return w[len(w)-1] }) {
		for i, w := range words {
			words[i] = w[:len(w)-1]
		}
	}
	for allShare(func(w []string) string { return w[0] }) {
		for i, w := range words {
			words[i] = w[1:]
		}
	}
	names := make([]string, len(outlines))
	for i, w := range words {
		names[i] = cmp.Or(strings.Join(w, "_"), path.Base(strings.ReplaceAll(outlines[i], mark, "#")))
		if slices.Contains(names[:i], names[i]) {
			names[i] = strings.ReplaceAll(outlines[i], mark, "#")
		}
	}
	return names
}
