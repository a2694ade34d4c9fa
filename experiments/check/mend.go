package check

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// patch is the lines that a site's conversions go into, before and after.
type patch struct{ source, fix string }

// mend writes the conversions that stop the sites from fusing. It tries them on a
// copy: first around products only, then, where the compiler still fuses, around
// every operand. proven says that the copy gave the unfused output, which it can
// only if the sites are all that matter.
func (in *investigation) mend(ctx context.Context, s *subject, sites []*site) (patches map[position]patch, proven bool, err error) {
	source, thorough := in.source(ctx), map[position]bool{}
	for range 2 {
		v := variant{overlay: map[string]string{}}.with(fmaFlag.listingOn)
		var texts map[string][]byte
		texts, patches = source.mended(sites, thorough)
		for path, text := range texts {
			v.overlay[path], err = in.builder.write(text)
			if err != nil {
				return nil, false, err
			}
		}
		out, printed, err := in.experiment(ctx, s, v)
		if errors.Is(err, errUndecided) { // the module cache takes no overlay
			return patches, false, nil
		} else if err != nil {
			return nil, false, err
		}
		still, err := in.sites(ctx, s, fmaFlag, printed)
		d, errCompare := in.compare(ctx, s.now, out)
		err = errors.Join(err, errCompare)
		if err != nil || !d.changed() {
			return patches, true, err
		}
		for _, at := range still {
			if slices.ContainsFunc(sites, func(s *site) bool { return s.position == at.position }) {
				thorough[at.position] = true
			}
		}
		if len(thorough) == 0 {
			break
		}
	}
	return patches, false, nil
}

// mended returns the text of each file that has any of the sites, and each site's part in it.
func (s *source) mended(sites []*site, thorough map[position]bool) (map[string][]byte, map[position]patch) {
	bySite, byFile := map[position][]insertion{}, map[string][]insertion{}
	for _, at := range sites {
		if f := s.files[at.file]; f.text != nil {
			bySite[at.position] = f.conversions(at, thorough[at.position])
			byFile[at.file] = append(byFile[at.file], bySite[at.position]...)
		}
	}
	texts, patches := map[string][]byte{}, map[position]patch{}
	for path, list := range byFile {
		texts[path] = s.files[path].edited(list)
	}
	for at, list := range bySite {
		first, last := at.line, at.line
		for _, e := range list {
			first, last = min(first, e.at.Line), max(last, e.at.Line)
		}
		if len(list) > 0 {
			patches[at] = patch{linesOf(s.files[at.file].text, first, last), linesOf(texts[at.file], first, last)}
		}
	}
	return texts, patches
}

// conversions returns what to insert around the operands of a site's additions.
func (f sourceFile) conversions(at *site, thorough bool) (list []insertion) {
	ast.Inspect(f.syntax, func(n ast.Node) bool {
		const lastColumn = 255 // that the compiler can tell apart
		op, opPos, operands := addition(n)
		place := f.place(opPos)
		if operands == nil || place.Line != at.line || !slices.Contains(at.columns, place.Column) && place.Column < lastColumn {
			return true
		}
		name := f.floatName(operands[0])
		if name == "" {
			return true
		}
		chosen := slices.DeleteFunc(slices.Clone(operands), func(e ast.Expr) bool { return !isProduct(e) })
		if _, assigns := n.(*ast.AssignStmt); assigns {
			chosen = operands[1:]
			if thorough {
				list = append(list, insertion{place, 2, fmt.Sprintf("= %s(%s) %.1s", name, types.ExprString(operands[0]), op)})
			}
		} else if thorough || len(chosen) == 0 {
			chosen = operands
		}
		for _, e := range chosen {
			if _, bracketed := e.(*ast.ParenExpr); bracketed {
				list = append(list, f.around(e, name, "")...)
			} else if f.info.Types[e].Value == nil {
				list = append(list, f.around(e, name+"(", ")")...)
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

// floatName returns the type of e, or "" unless that is a float that can be named there.
func (f sourceFile) floatName(e ast.Expr) string {
	t := f.info.TypeOf(e)
	if t == nil {
		return ""
	}
	if basic, ok := t.Underlying().(*types.Basic); ok && basic.Info()&types.IsFloat == 0 {
		return ""
	}
	name := types.TypeString(t, func(p *types.Package) string {
		for _, spec := range f.syntax.Imports {
			if local := f.info.PkgNameOf(spec); local != nil && local.Imported() == p && local.Name() != "." {
				return local.Name()
			}
		}
		return ""
	})
	if there, err := types.Eval(f.set, f.pkg, e.Pos(), name); err != nil || !there.IsType() || !types.Identical(there.Type, t) {
		return ""
	}
	return name
}
