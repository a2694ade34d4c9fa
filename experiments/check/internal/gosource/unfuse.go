package gosource

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// Depth is how many conversions a fix against fusing puts in. The compiler also fuses a product
// that comes from another statement or function, which the line does not show.
type Depth int

// The depths.
const (
	Products Depth = iota // around the products that are added
	Operands              // around all that is added
	Targets               // also around the x of x += y
)

// Unfuse returns the conversions that keep a line's products apart from its additions. It goes
// deeper than asked where there is nothing to convert.
func (p *Program) Unfuse(at inquiry.Position, depth Depth) (x Fix) {
	f := p.byPath[at.File]
	for ; f != nil && !x.Exists() && depth <= Targets; depth++ {
		for _, o := range f.operations(at.Line, token.ADD, token.SUB, token.MUL) {
			if o.operator == token.MUL {
				x.Edits = append(x.Edits, o.writtenOut()...)
			} else {
				x.Edits = append(x.Edits, o.rounded(depth)...)
			}
		}
	}
	return x
}

// rounded converts the operands of an addition.
func (o operation) rounded(depth Depth) (edits Edits) {
	f := o.file
	isFloat := hasInfo(o.result, types.IsFloat)
	if !isFloat && (depth == Products || !hasInfo(o.result, types.IsComplex)) {
		return nil
	}
	name := f.nameOf(o.result, o.at)
	if name == "" {
		return nil
	}
	convert := func(e ast.Expr) Edits {
		_, hasBrackets := e.(*ast.ParenExpr)
		if hasBrackets {
			return f.around(e, name, "")
		}
		return f.around(e, name+"(", ")")
	}
	isSpelledOut := o.assigns && depth == Targets && f.canRepeat(o.x)
	if isSpelledOut {
		edits = f.overwrite(o.at, o.at+2, fmt.Sprintf("= %s(%s) %s", name, f.textOf(o.x), o.operator))
	}
	if !o.assigns && f.mayFuse(o.x, depth) {
		edits = append(edits, convert(o.x)...)
	}
	_, needsBrackets := o.y.(*ast.BinaryExpr)
	if f.mayFuse(o.y, depth) || isSpelledOut && needsBrackets {
		edits = append(edits, convert(o.y)...)
	}
	return edits
}

func (f *file) mayFuse(e ast.Expr, depth Depth) bool {
	if f.isConstant(e) {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return f.mayFuse(e.X, depth)
	case *ast.BinaryExpr: // a quotient may be compiled as a product, and so may x + x
		return e.Op == token.MUL || e.Op == token.QUO || depth == Targets
	}
	return depth > Products && f.converted(ast.Unparen(e)) == nil
}

// writtenOut turns a product of complex128 values into products of their parts, since the compiler
// fuses inside its own expansion. For complex64 it multiplies exactly, in float64.
func (o operation) writtenOut() Edits {
	const product = "complex(float64(real(%[1]s)*real(%[2]s))-float64(imag(%[1]s)*imag(%[2]s)), " +
		"float64(real(%[1]s)*imag(%[2]s))+float64(imag(%[1]s)*real(%[2]s)))"
	f := o.file
	if !hasKind(o.result, types.Complex128) || isTypeParameter(o.result) || o.assigns && !f.canRepeat(o.x) {
		return nil
	}
	name := f.nameOf(o.result, o.at)
	isPlain := func(e ast.Expr) bool { return isPath(e) && !f.isConstant(e) }
	isShort := name == "complex128" && isPlain(o.x) && isPlain(o.y) && f.line(o.x.Pos()) == f.line(o.y.End())
	switch {
	case name == "":
		return nil
	case isShort && o.assigns:
		return f.overwrite(o.at, o.y.End(), "= "+fmt.Sprintf(product, f.textOf(o.x), f.textOf(o.y)))
	case isShort:
		return f.overwrite(o.x.Pos(), o.y.End(), fmt.Sprintf(product, f.textOf(o.x), f.textOf(o.y)))
	}
	body := fmt.Sprintf(product, "a", "b")
	if name != "complex128" {
		body = name + "(" + body + ")"
	}
	return o.asCall(fmt.Sprintf("func(a, b %s) %[1]s { return %s }(", name, body))
}
