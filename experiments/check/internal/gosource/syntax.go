package gosource

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// use is a place that names a function, a method or a variable of another package.
type use struct {
	inspector.Cursor // at the name with its package or receiver
	pkg, name        string
	receiver         string // its type's name, or ""
	label            string // such as math.Sin
	object           types.Object
}

// is reports whether u names one of some members of a package, or methods as in "Map.Range".
func (u use) is(pkg string, names ...string) bool {
	name := u.name
	if u.receiver != "" {
		name = u.receiver + "." + name
	}
	return u.pkg == pkg && slices.Contains(names, name)
}

// call returns the call of which u is the function, or nil.
func (u use) call() *ast.CallExpr {
	at := u.Cursor
	for {
		switch at.ParentEdgeKind() {
		case edge.CallExpr_Fun:
			return at.Parent().Node().(*ast.CallExpr)
		case edge.ParenExpr_X, edge.IndexExpr_X, edge.IndexListExpr_X:
			at = at.Parent()
		default:
			return nil
		}
	}
}

func (f *file) uses() iter.Seq[use] {
	return func(yield func(use) bool) {
		for at := range f.root.Preorder((*ast.Ident)(nil)) {
			u, isUse := f.useAt(at)
			if isUse && !yield(u) {
				return
			}
		}
	}
}

func (f *file) useAt(name inspector.Cursor) (u use, ok bool) {
	object := f.info.Uses[name.Node().(*ast.Ident)]
	if object == nil || object.Pkg() == nil || object.Pkg() == f.pkg {
		return u, false
	}
	u = use{Cursor: name, pkg: object.Pkg().Path(), name: object.Name(), object: object}
	u.label = object.Pkg().Name() + "." + u.name
	if name.ParentEdgeKind() == edge.SelectorExpr_Sel {
		u.Cursor = name.Parent()
	}
	switch object := object.(type) {
	case *types.Func:
		receiver := object.Signature().Recv()
		if receiver != nil {
			u.receiver = typeName(receiver.Type())
			u.label = object.Pkg().Name() + "." + u.receiver + "." + u.name
		}
		return u, true
	case *types.Var:
		return u, !object.IsField()
	}
	return u, false
}

func typeName(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return typeName(t.Elem())
	case *types.Named:
		return t.Obj().Name()
	}
	return "interface"
}

// underlying looks through a type parameter to the first type that it stands for. It may return nil.
func underlying(t types.Type) types.Type {
	switch t := types.Unalias(t).(type) {
	case nil:
		return nil
	case *types.TypeParam:
		return firstTerm(t.Underlying())
	}
	return t.Underlying()
}

func firstTerm(constraint types.Type) types.Type {
	switch t := constraint.Underlying().(type) {
	case *types.Union:
		return firstTerm(t.Term(0).Type())
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			term := firstTerm(embedded)
			if term != nil {
				return term
			}
		}
		return nil
	}
	return constraint.Underlying()
}

func hasInfo(t types.Type, info types.BasicInfo) bool {
	basic, isBasic := underlying(t).(*types.Basic)
	return isBasic && basic.Info()&info != 0
}

func hasKind(t types.Type, kinds ...types.BasicKind) bool {
	basic, isBasic := underlying(t).(*types.Basic)
	return isBasic && slices.Contains(kinds, basic.Kind())
}

func isTypeParameter(t types.Type) bool {
	_, is := types.Unalias(t).(*types.TypeParam)
	return is
}

func (f *file) isConstant(e ast.Expr) bool { return f.info.Types[e].Value != nil }

// converted returns the x of a conversion T(x), or nil.
func (f *file) converted(n ast.Node) ast.Expr {
	call, isCall := n.(*ast.CallExpr)
	if !isCall || len(call.Args) != 1 || !f.info.Types[call.Fun].IsType() {
		return nil
	}
	return call.Args[0]
}

// nameOf returns how to write a type at a position, or "" if that cannot be done there.
func (f *file) nameOf(t types.Type, at token.Pos) string {
	name := types.TypeString(t, func(p *types.Package) string {
		for _, spec := range f.syntax.Imports {
			local := f.info.PkgNameOf(spec)
			if local != nil && local.Imported() == p && local.Name() != "." {
				return local.Name()
			}
		}
		return ""
	})
	there, err := types.Eval(f.set, f.pkg, at, name)
	if err != nil || !there.IsType() || !types.Identical(there.Type, t) {
		return ""
	}
	return name
}

// lookup returns what a name means at a position, or nil.
func (f *file) lookup(name string, at token.Pos) types.Object {
	_, object := f.pkg.Scope().Innermost(at).LookupParent(name, at)
	return object
}

func isBlank(e ast.Expr) bool {
	name, isName := e.(*ast.Ident)
	return e == nil || isName && name.Name == "_"
}

// isPath reports whether e is a name, or a field that is reached from one.
func isPath(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		return true
	case *ast.SelectorExpr:
		return isPath(e.X)
	}
	return false
}

// canRepeat reports whether e is on one line, and may be evaluated twice.
func (f *file) canRepeat(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		_, isCall := n.(*ast.CallExpr)
		unary, isUnary := n.(*ast.UnaryExpr)
		if isCall && f.converted(n) == nil || isUnary && unary.Op == token.ARROW {
			return false
		}
	}
	return f.line(e.Pos()) == f.line(e.End())
}
