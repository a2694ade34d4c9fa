package check

import (
	"bytes"
	"context"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"
)

// mend writes the conversions that stop the sites from fusing, and returns the
// mended lines. It tries them on a copy: first around products only, then, where
// the compiler still fuses, around every operand. proven says that the copy gave
// the unfused output, which it can only if the sites are all that matter.
func (in *investigation) mend(ctx context.Context, s *subject, sites []*site) (lines map[position]string, proven bool, err error) {
	source, thorough := in.source(ctx), map[position]bool{}
	for range 2 {
		lines = map[position]string{}
		v := variant{overlay: map[string]string{}}.with(func(p goPackage) string { return strings.Replace(fmaFlag.listing(p), "=vn", "=vy", 1) })
		for path, text := range source.mended(sites, thorough) {
			for _, at := range sites {
				if line := lineOf(text, at.line); at.file == path && line != sourceLine(at.position) {
					lines[at.position] = line
				}
			}
			if v.overlay[path], err = in.builder.write(text); err != nil {
				return nil, false, err
			}
		}
		out, printed, err := in.experiment(ctx, s, v)
		if errors.Is(err, errUndecided) { // the module cache takes no overlay
			return lines, false, nil
		} else if err != nil {
			return nil, false, err
		}
		still, err := in.sites(ctx, s, fmaFlag, printed)
		d, errCompare := in.compare(ctx, s.now, out)
		if err = errors.Join(err, errCompare); err != nil || !d.changed() {
			return lines, true, err
		}
		for _, at := range still {
			thorough[at.position] = slices.ContainsFunc(sites, func(s *site) bool { return s.position == at.position })
		}
		if !slices.Contains(slices.Collect(maps.Values(thorough)), true) {
			break
		}
	}
	return lines, false, nil
}

// insertion is text to put into a file.
type insertion struct {
	at, drop int // an offset, and how many bytes there to replace
	text     string
}

// mended returns the text of each file that has any of the sites.
func (s *source) mended(sites []*site, thorough map[position]bool) map[string][]byte {
	edits := map[string][]insertion{}
	for _, at := range sites {
		if f := s.files[at.file]; f.text != nil {
			edits[at.file] = append(edits[at.file], f.conversions(at, thorough[at.position])...)
		}
	}
	texts := map[string][]byte{}
	for path, list := range edits {
		text := slices.Clone(s.files[path].text)
		slices.SortStableFunc(list, func(a, b insertion) int { return a.at - b.at })
		for _, e := range slices.Backward(list) {
			text = slices.Replace(text, e.at, e.at+e.drop, []byte(e.text)...)
		}
		texts[path] = text
	}
	return texts
}

// conversions returns what to insert around the operands of a site's additions.
func (f sourceFile) conversions(at *site, thorough bool) (list []insertion) {
	ast.Inspect(f.syntax, func(n ast.Node) bool {
		op, opPos, operands := addition(n)
		place := f.set.PositionFor(opPos, false)
		const lastColumn = 255 // that the compiler can tell apart
		if operands == nil || place.Line != at.line || !slices.Contains(at.columns, place.Column) && place.Column < lastColumn {
			return true
		}
		name := f.floatName(operands[0])
		if name == "" {
			return true
		}
		offset := func(p token.Pos) int { return f.set.PositionFor(p, false).Offset }
		chosen := slices.DeleteFunc(slices.Clone(operands), func(e ast.Expr) bool { return !isProduct(e) })
		if _, assigns := n.(*ast.AssignStmt); thorough && assigns {
			target, value := string(f.text[offset(operands[0].Pos()):offset(operands[0].End())]), operands[1]
			list = append(list, insertion{offset(opPos), 2, "= " + name + "(" + target + ") " + op.String()[:1]})
			chosen = []ast.Expr{value}
		} else if assigns {
			chosen = operands[1:]
		} else if thorough || len(chosen) == 0 {
			chosen = operands
		}
		for _, e := range chosen {
			if _, bracketed := e.(*ast.ParenExpr); bracketed {
				list = append(list, insertion{at: offset(e.Pos()), text: name})
			} else if f.info.Types[e].Value == nil {
				list = append(list, insertion{at: offset(e.Pos()), text: name + "("}, insertion{at: offset(e.End()), text: ")"})
			}
		}
		return true
	})
	return list
}

// addition returns the parts of x+y, x-y, x+=y or x-=y, or no operands.
func addition(n ast.Node) (token.Token, token.Pos, []ast.Expr) {
	if e, ok := n.(*ast.BinaryExpr); ok && (e.Op == token.ADD || e.Op == token.SUB) {
		return e.Op, e.OpPos, []ast.Expr{e.X, e.Y}
	}
	if s, ok := n.(*ast.AssignStmt); ok && (s.Tok == token.ADD_ASSIGN || s.Tok == token.SUB_ASSIGN) {
		return s.Tok, s.TokPos, []ast.Expr{s.Lhs[0], s.Rhs[0]}
	}
	return token.ILLEGAL, token.NoPos, nil
}

// isProduct counts a quotient too, which may be compiled as one.
func isProduct(e ast.Expr) bool {
	if u, ok := ast.Unparen(e).(*ast.UnaryExpr); ok {
		return isProduct(u.X)
	}
	b, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return ok && (b.Op == token.MUL || b.Op == token.QUO)
}

// floatName returns the type of e as this file can name it, or "" unless it is a float.
func (f sourceFile) floatName(e ast.Expr) string {
	t := f.info.TypeOf(e)
	if t == nil {
		return ""
	}
	if basic, ok := t.Underlying().(*types.Basic); ok && basic.Info()&types.IsFloat == 0 {
		return ""
	}
	return types.TypeString(t, func(p *types.Package) string {
		if p == f.pkg {
			return ""
		}
		return p.Name()
	})
}

func lineOf(text []byte, line int) string {
	if lines := bytes.SplitN(text, []byte("\n"), line+1); line >= 1 && line <= len(lines) {
		return string(bytes.TrimSpace(lines[line-1]))
	}
	return ""
}

// sourceLine returns "" if the file cannot be read.
func sourceLine(at position) string {
	text, _ := os.ReadFile(at.file)
	return lineOf(text, at.line)
}
