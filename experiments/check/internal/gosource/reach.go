package gosource

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// MayReach reports whether a line is outside the functions that nothing leads to. Any method may be reached, through an interface.
func (p *Program) MayReach(at inquiry.Position) bool {
	if p.unreached == nil {
		p.findUnreached()
	}
	for _, d := range p.unreached {
		if d.file.path == at.File && d.file.line(d.node.Pos()) <= at.Line && at.Line <= d.file.line(d.node.End()) {
			return false
		}
	}
	return true
}

// declared is a declaration at the top of a file.
type declared struct {
	file *file
	node ast.Decl
}

func (p *Program) findUnreached() {
	p.unreached = map[string]declared{}
	var reached []declared
	for _, f := range p.files {
		for _, d := range f.syntax.Decls {
			function, isFunction := d.(*ast.FuncDecl)
			isRoot := !isFunction || f.isCgo || function.Recv != nil || slices.Contains([]string{"main", "init", "_"}, function.Name.Name)
			if isRoot {
				reached = append(reached, declared{f, d})
			} else {
				p.unreached[f.pkg.Path()+"."+function.Name.Name] = declared{f, d}
			}
		}
	}
	for i := 0; i < len(reached); i++ {
		for n := range ast.Preorder(reached[i].node) {
			name, _ := n.(*ast.Ident)
			used, isFunction := reached[i].file.info.Uses[name].(*types.Func)
			if !isFunction {
				continue
			}
			if d, isNew := p.unreached[used.FullName()]; isNew {
				reached = append(reached, d)
				delete(p.unreached, used.FullName())
			}
		}
	}
}

// Products lists the lines on which a product of floats is added to something, or complex numbers are multiplied. Some platform may fuse each.
func (p *Program) Products() (lines []inquiry.Position) {
	for _, f := range p.files {
		for _, o := range f.operations(0, token.ADD, token.SUB, token.MUL) {
			if o.operator == token.MUL && len(o.writtenOut()) > 0 || o.operator != token.MUL && o.addsProduct() {
				lines = append(lines, f.position(o.at))
			}
		}
	}
	return lines
}

func (o operation) addsProduct() bool {
	isProduct := func(e ast.Expr) bool {
		product, is := ast.Unparen(e).(*ast.BinaryExpr)
		return is && product.Op == token.MUL && !o.file.isConstant(e)
	}
	return hasInfo(o.result, types.IsFloat) && (isProduct(o.x) || isProduct(o.y))
}
