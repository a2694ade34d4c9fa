package gosource

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// Fix is a change to a few lines of one file. The zero Fix changes nothing.
type Fix struct {
	Edits   Edits
	imports []string // that the edits need
}

// Exists reports whether a fix could be written.
func (x Fix) Exists() bool { return len(x.Edits) > 0 }

// Path returns the file of a fix that exists.
func (x Fix) Path() string { return x.Edits[0].file.path }

// MayApply reports whether the fix is to a file that the user keeps: one in their module that is not generated.
func (x Fix) MayApply() bool {
	if !x.Exists() {
		return false
	}
	f := x.Edits[0].file
	return f.listed.Own() && (f.isCgo || !ast.IsGenerated(f.syntax))
}

// Lines returns a line together with those that the fix touches, as they are and as it leaves them.
func (x Fix) Lines(line int) (before, after string) {
	f := x.Edits[0].file
	from, to := len(f.text), 0
	for _, e := range x.Edits {
		from, to = min(from, e.from), max(to, e.to)
	}
	first, last := 1+bytes.Count(f.text[:from], []byte("\n")), 1+bytes.Count(f.text[:to], []byte("\n"))
	first, last = min(first, line), max(last, line)
	edited := x.Edits.Apply()[f.path]
	added := bytes.Count(edited, []byte("\n")) - bytes.Count(f.text, []byte("\n"))
	return linesOf(f.text, first, last), linesOf(edited, first, last+added)
}

// ApplyFixes returns the text of each file that the fixes change, with its imports put right. A
// file goes through gofmt only if gofmt would have left it alone before.
func ApplyFixes(fixes []Fix) (fixed []inquiry.Edit, err error) {
	var edits Edits
	imports := map[*file][]string{}
	for _, x := range fixes {
		f := x.Edits[0].file
		edits, imports[f] = append(edits, x.Edits...), append(imports[f], x.imports...)
	}
	files := edits.Apply()
	for f, paths := range imports {
		slices.Sort(paths)
		text, err := withImports(files[f.path], slices.Compact(paths))
		if err != nil {
			return nil, err
		}
		fixed = append(fixed, inquiry.Edit{Path: f.path, Before: f.text, After: formatLike(f.text, text)})
	}
	slices.SortFunc(fixed, func(a, b inquiry.Edit) int { return strings.Compare(a.Path, b.Path) })
	return fixed, nil
}

func formatLike(before, after []byte) []byte {
	gofmt := func(text []byte) []byte {
		formatted, _ := format.Source(text) // both have been parsed
		return bytes.ReplaceAll(formatted, []byte("\n"), []byte(newline(before)))
	}
	if bytes.Equal(gofmt(before), before) {
		return gofmt(after)
	}
	return after
}

// canName reports whether a package goes by its own name at a position, or would once imported.
func (f *file) canName(importPath string, at token.Pos) bool {
	switch object := f.lookup(path.Base(importPath), at).(type) {
	case nil:
		return true
	case *types.PkgName:
		return object.Imported().Path() == importPath
	}
	return false
}

// Detmath is the package that replaces package math.
const Detmath = "github.com/ulplab/ulplab/sim/detmath64"

var inDetmath = strings.Fields("Sin Cos Sincos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Exp Exp2 Expm1 Log Log2 Log10 Log1p Pow Cbrt Hypot")

// UseDetmath returns the fix of some sites of [Program.MathCalls] in one file.
func UseDetmath(sites []Site) (x Fix) {
	for _, s := range sites {
		name, isMath := strings.CutPrefix(s.What, "math.")
		if isMath && slices.Contains(inDetmath, name) && s.file.canName(Detmath, s.node.Pos()) {
			x.Edits = append(x.Edits, s.file.overwrite(s.node.Pos(), s.node.End(), path.Base(Detmath)+"."+name)...)
			x.imports = []string{Detmath}
		}
	}
	return x
}
