package gosource

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
)

// Edits is changes to the text of a program. All are made against the text as it was loaded, so
// any two lists can be joined. Those that go into a copy add no line before the end of a file,
// so that the compiler's line numbers stay true.
type Edits []edit

type edit struct {
	file     *file
	from, to int
	text     string
	part     part
	span     int // of what an opening or a closing surrounds
}

// part orders the edits at one offset.
type part int

const (
	closing     part = iota
	declaration      // made once, however often it is asked for
	opening
	replacement
)

func (f *file) around(n ast.Node, before, after string) Edits {
	from, to := f.offset(n.Pos()), f.offset(n.End())
	return Edits{{f, from, from, before, opening, to - from}, {f, to, to, after, closing, to - from}}
}

// insert puts text in before all that starts at a position.
func (f *file) insert(p token.Pos, text string) Edits {
	return Edits{{f, f.offset(p), f.offset(p), text, opening, len(f.text)}}
}

// replace keeps the number of lines, so text has to end where Go allows a line to.
func (f *file) replace(from, to token.Pos, text string) Edits {
	text += strings.Repeat("\n", f.line(to)-f.line(from))
	return f.overwrite(from, to, text)
}

func (f *file) overwrite(from, to token.Pos, text string) Edits {
	return Edits{{f, f.offset(from), f.offset(to), text, replacement, 0}}
}

// keep uses a value at the end of the file, so that its import is still needed after other edits.
func (f *file) keep(value string) Edits {
	return Edits{{f, len(f.text), len(f.text), "\nvar _ = " + value + "\n", declaration, 0}}
}

// link imports a package of the overlay, of which used is a member.
func (p *Program) link(f *file, added, name, used string) Edits {
	at := f.offset(f.syntax.Name.End())
	text := fmt.Sprintf("; import %s %q", name, p.importPath(added))
	return append(f.keep(name+"."+used), edit{f, at, at, text, declaration, 0})
}

// Apply returns the text of each file that changes.
func (edits Edits) Apply() gobuild.Files {
	byFile, declared := map[*file]Edits{}, map[edit]bool{}
	for _, e := range edits {
		if !declared[e] {
			byFile[e.file] = append(byFile[e.file], e)
		}
		if e.part == declaration {
			declared[e] = true
		}
	}
	files := gobuild.Files{}
	for f, list := range byFile {
		files[f.path] = f.edited(list)
	}
	return files
}

func (f *file) edited(edits Edits) []byte {
	var text bytes.Buffer
	done, lineEnds := 0, strings.NewReplacer("\r\n", "\r\n", "\n", newline(f.text))
	for _, e := range nested(edits) {
		if e.from < done { // inside what another edit has replaced
			continue
		}
		text.Write(f.text[done:e.from])
		text.WriteString(lineEnds.Replace(e.text))
		done = e.to
	}
	text.Write(f.text[done:])
	return text.Bytes()
}

// nested sorts edits so that their brackets nest. Of two around one node, the earlier is outside.
func nested(edits Edits) Edits {
	closings := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.part != closing })
	others := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.part == closing })
	slices.Reverse(closings)
	sorted := append(closings, others...)
	slices.SortStableFunc(sorted, func(a, b edit) int {
		outerFirst := b.span - a.span
		if a.part == closing {
			outerFirst = -outerFirst
		}
		return cmp.Or(a.from-b.from, cmp.Compare(a.part, b.part), outerFirst)
	})
	return sorted
}

func newline(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
