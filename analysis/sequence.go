package analysis

import (
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/lex"
)

// compareSequences weighs the order of a tick's lines, if both runs have the same kinds of them.
// If they do not, that is a difference of its own.
func (w *lineWatch) compareSequences(e *evidence, a, b *data.Frame) {
	if a.Text[data.Sequence] == b.Text[data.Sequence] {
		return
	}
	ofA, ofB := entryNames(a), entryNames(b)
	if slices.Equal(ofA, ofB) || !slices.Equal(slices.Sorted(slices.Values(ofA)), slices.Sorted(slices.Values(ofB))) {
		return
	}
	at := 0
	for ofA[at] == ofB[at] {
		at++
	}
	var lines [2]*line
	for side, f := range [2]*data.Frame{a, b} {
		_, text, _ := data.SplitEntry(f.Text.Lines(data.Sequence)[at])
		lines[side] = newLine(text, at)
		if f.Lines != nil {
			lines[side].place = place(e.logs[side], f.Lines.TextLine(data.Sequence, at))
		}
	}
	w.weighOrder(e, lines[0], lines[1])
}

// entryNames returns the field or the kind of line that each entry of a frame's sequence stands for.
func entryNames(f *data.Frame) []string {
	entries := f.Text.Lines(data.Sequence)
	for i, entry := range entries {
		if _, text, isLine := data.SplitEntry(entry); isLine {
			entries[i] = ":" + lex.KindName(view(text), lex.Scan(nil, view(text)))
		}
	}
	return entries
}
