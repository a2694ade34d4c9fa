package gosource

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/hooks"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// exactMath is the functions of packages math and cmplx that have one right answer.
var exactMath = strings.Fields(`Abs Ceil Copysign Dim FMA Float32bits Float32frombits Float64bits Float64frombits Floor
	Frexp Ilogb Inf IsInf IsNaN Ldexp Logb Max Min Mod Modf NaN Nextafter Nextafter32 Pow10 Remainder Round RoundToEven
	Signbit Sqrt Trunc Conj`)

func (u use) isInexact() bool {
	if u.is("math/cmplx", "Abs", "Sqrt") { // unlike those of package math
		return true
	}
	return (u.pkg == "math" || u.pkg == "math/cmplx") && !slices.Contains(exactMath, u.name)
}

// MathCalls hooks each use of an inexact function of packages math and cmplx. Pinned, it gets the
// function from the overlay's package of the same name.
func (p *Program) MathCalls() Hooked {
	h := hooker{Program: p}
	for _, f := range p.files {
		for u := range f.uses() {
			if u.isInexact() {
				added := path.Base(u.pkg)
				h.wrap(f, u, "", "Pick", fmt.Sprintf(", %s%s.%s)", prefix, added, u.name))
				h.edit(f, p.link(f, added, prefix+added, "Exp"))
			}
		}
	}
	return h.Hooked
}

// Distributions lists the uses of math/rand that call inexact functions of package math.
func (p *Program) Distributions() (places []inquiry.Place) {
	for _, f := range p.files {
		for u := range f.uses() {
			if strings.HasPrefix(u.pkg, "math/rand") && slices.Contains([]string{"NormFloat64", "ExpFloat64", "NewZipf"}, u.name) {
				places = append(places, inquiry.Place{What: u.label, Position: f.position(u.Node().End())})
			}
		}
	}
	return places
}

// Additions hooks the additions and subtractions of floats on some lines, so that a run decides
// which lines are fused. Each line is one site.
func (p *Program) Additions(lines []inquiry.Site) Hooked {
	h := hooker{Program: p}
	for _, line := range lines {
		f := p.byPath[line.File]
		if f == nil || p.lastID >= hooks.MaxFusedID {
			continue
		}
		p.lastID++
		before := len(h.Edits)
		for _, o := range f.operations(line.Line, token.ADD, token.SUB) {
			if hasInfo(o.result, types.IsFloat) && !isTypeParameter(o.result) && (!o.assigns || f.canRepeat(o.x)) {
				hook := map[token.Token]string{token.ADD: "Add", token.SUB: "Sub"}[o.operator]
				h.edit(f, o.asCall(fmt.Sprintf("%s.%s(%d, ", prefix, hook, p.lastID)))
			}
		}
		if len(h.Edits) > before {
			h.Sites = append(h.Sites, Site{Place: inquiry.Place{Position: line.Position}, ID: p.lastID})
		}
	}
	return h.Hooked
}

// Key returns the name under which a run flips a site of the user's own.
func (s Site) Key() string { return strconv.Itoa(s.ID) }

// Guards makes a line's conversions from a float to an integer give 0 out of range. It returns
// nothing if it finds none.
func (p *Program) Guards(at inquiry.Position) (edits Edits) {
	f := p.byPath[at.File]
	if f == nil {
		return nil
	}
	for n := range ast.Preorder(f.syntax) {
		from := f.converted(n)
		if from == nil || f.line(n.(*ast.CallExpr).Lparen) != at.Line || f.isConstant(from) {
			continue
		}
		to := f.info.TypeOf(n.(ast.Expr))
		if !hasInfo(to, types.IsInteger) || !hasInfo(f.info.TypeOf(from), types.IsFloat) {
			continue
		}
		bits := 8 * types.SizesFor("gc", "386").Sizeof(underlying(to)) // the least that it has anywhere
		inRange := fmt.Sprintf("v >= -(1<<%d) && v < 1<<%[1]d", bits-1)
		if hasInfo(to, types.IsUnsigned) {
			inRange = fmt.Sprintf("v > -1 && v < 1<<%d", bits)
		}
		edits = append(edits, f.around(from, "func(v float64) float64 { if "+inRange+" { return v }; return 0 }(float64(", "))")...)
	}
	return edits
}

// WideIntegers hooks the user's arithmetic on int and uint, so that a run reports the
// results that do not fit in 32 bits.
func (p *Program) WideIntegers() Hooked {
	h := hooker{Program: p}
	isNarrowOn386 := func(t types.Type) bool {
		return hasKind(t, types.Int, types.Uint) && !isTypeParameter(t)
	}
	for _, f := range p.files {
		if !f.listed.Own() {
			continue
		}
		watch := func(n ast.Node, at token.Pos, t types.Type) string {
			return fmt.Sprintf("%s.Wide(%d, ", prefix, h.site(f, n, at, "", underlying(t).String()+" beyond 32 bits"))
		}
		for _, o := range f.operations(0, token.ADD, token.SUB, token.MUL, token.SHL) {
			switch {
			case !isNarrowOn386(o.result) || o.operator == token.SHL && f.isConstant(o.x): // such a shift takes its type from around it
			case !o.assigns:
				h.edit(f, f.around(o.node, watch(o.node, o.at, o.result), ")"))
			case f.canRepeat(o.x):
				start := fmt.Sprintf("= %s%s %s (", watch(o.node, o.at, o.result), f.textOf(o.x), o.operator)
				h.edit(f, f.replace(o.at, o.y.Pos(), start), f.around(o.node, "", "))"))
			}
		}
		for at := range f.root.Preorder((*ast.CallExpr)(nil)) {
			call := at.Node().(*ast.CallExpr)
			if f.converted(call) != nil && !f.isConstant(call) && isNarrowOn386(f.info.TypeOf(call)) {
				h.edit(f, f.around(call, watch(call, call.Lparen, f.info.TypeOf(call)), ")"))
			}
		}
	}
	return h.Hooked
}

// operation is x+y or x+=y, or the like with another operator.
type operation struct {
	file     *file
	node     ast.Node
	operator token.Token // without its =
	at       token.Pos   // of the operator
	x, y     ast.Expr
	result   types.Type
	assigns  bool
}

// operations lists those whose operator is on a line, or on any if line is 0, outer ones first.
// It leaves out constants.
func (f *file) operations(line int, operators ...token.Token) (list []operation) {
	for at := range f.root.Preorder((*ast.BinaryExpr)(nil), (*ast.AssignStmt)(nil)) {
		var o operation
		switch n := at.Node().(type) {
		case *ast.BinaryExpr:
			if f.isConstant(n) {
				continue
			}
			o = operation{f, n, n.Op, n.OpPos, n.X, n.Y, f.info.TypeOf(n), false}
		case *ast.AssignStmt:
			if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
				continue
			}
			o = operation{f, n, n.Tok - token.ADD_ASSIGN + token.ADD, n.TokPos, n.Lhs[0], n.Rhs[0], f.info.TypeOf(n.Lhs[0]), true}
		}
		if slices.Contains(operators, o.operator) && (line == 0 || f.line(o.at) == line) {
			list = append(list, o)
		}
	}
	return list
}

// asCall turns the operation into a call of its two operands. start is the call up to the first.
func (o operation) asCall(start string) Edits {
	f := o.file
	if o.assigns {
		return append(f.replace(o.at, o.y.Pos(), "= "+start+f.textOf(o.x)+", "), f.around(o.node, "", ")")...)
	}
	return append(f.around(o.node, start, ")"), f.replace(o.x.End(), o.y.Pos(), ", ")...)
}
