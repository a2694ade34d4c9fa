package gosource

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// These show that a loop over a map means the same over its sorted keys. Where they cannot, there is no fix.

// mayDelete reports whether any code but the body's own can run during it, and so might change the map
// or the variable that holds it.
func (l mapLoop) mayDelete() bool {
	for n := range ast.Preorder(l.loop.Body) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if l.converted(n) == nil && !l.isSelfContained(n) {
				return true
			}
		case *ast.SendStmt:
			return true
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return true
			}
		case *ast.RangeStmt:
			switch underlying(l.info.TypeOf(n.X)).(type) {
			case *types.Basic, *types.Array, *types.Slice, *types.Map:
			default:
				return true
			}
		}
	}
	return false
}

// isSelfContained reports whether a call deletes nothing, and runs none of the user's code. Package fmt calls
// the methods of its arguments, so those must have none.
func (l mapLoop) isSelfContained(call *ast.CallExpr) bool {
	mayHaveMethods := func(argument ast.Expr) bool {
		_, isBasic := types.Unalias(l.info.TypeOf(argument)).(*types.Basic)
		return !isBasic
	}
	switch callee := typeutil.Callee(l.info, call).(type) {
	case *types.Builtin:
		return callee.Name() != "delete" && callee.Name() != "clear"
	case *types.Func:
		isPlain := callee.Pkg() != nil && slices.Contains([]string{"fmt", "math", "math/bits", "strconv", Detmath}, callee.Pkg().Path())
		return isPlain && callee.Signature().Recv() == nil && !slices.ContainsFunc(call.Args, mayHaveMethods)
	}
	return false
}

// staysTheSameMap reports whether the loop's expression can be evaluated again in each pass.
func (l mapLoop) staysTheSameMap() bool {
	if !isPath(l.m) {
		return false
	}
	name, isName := l.m.(*ast.Ident)
	isLocal := isName && l.info.Uses[name].Parent() != l.pkg.Scope()
	if isLocal {
		return !l.mayChange(l.declaration(), l.info.Uses[name])
	}
	// Only a value that holds a map or a pointer can lead the expression elsewhere.
	leadsOn := func(e ast.Expr) bool { return !isBlank(e) && !hasInfo(l.info.TypeOf(e), types.IsConstType) }
	for n := range ast.Preorder(l.loop) {
		if slices.ContainsFunc(assigned(n), leadsOn) {
			return false
		}
	}
	return !l.mayDelete()
}

// assigned returns what a statement stores to, other than new variables.
func assigned(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs // := may store to an old one too
	case *ast.RangeStmt:
		if n.Tok == token.ASSIGN {
			return []ast.Expr{n.Key, n.Value}
		}
	}
	return nil
}

// mayChange reports whether a variable is stored to, or has its address taken, within some code.
func (f *file) mayChange(code ast.Node, variable types.Object) bool {
	isIt := func(e ast.Expr) bool {
		name, isName := ast.Unparen(e).(*ast.Ident)
		return isName && f.info.Uses[name] == variable
	}
	for n := range ast.Preorder(code) {
		unary, isUnary := n.(*ast.UnaryExpr)
		selector, isSelector := n.(*ast.SelectorExpr) // a method may have a pointer receiver
		if slices.ContainsFunc(assigned(n), isIt) || isUnary && unary.Op == token.AND && isIt(unary.X) || isSelector && isIt(selector.X) {
			return true
		}
	}
	return false
}

// outlivesPass reports whether the body may keep hold of the loop's value. Before Go 1.22 all passes
// share that variable, which they would not after the fix.
func (l mapLoop) outlivesPass() bool {
	variable := l.info.Defs[l.value.(*ast.Ident)]
	for at := range l.at.Preorder((*ast.Ident)(nil)) {
		if l.info.Uses[at.Node().(*ast.Ident)] != variable {
			continue
		}
		if l.isAddressedImplicitly(at) {
			return true
		}
		for outer := range at.Enclosing((*ast.FuncLit)(nil), (*ast.UnaryExpr)(nil)) {
			unary, isUnary := outer.Node().(*ast.UnaryExpr)
			if outer.Node().Pos() > l.loop.Pos() && (!isUnary || unary.Op == token.AND) {
				return true
			}
		}
	}
	return false
}

// isAddressedImplicitly reports whether a use of a variable takes the address of it or of a part of it, with
// no &: for a method with a pointer receiver, or for a slice of an array.
func (l mapLoop) isAddressedImplicitly(at inspector.Cursor) bool {
	for ; ; at = at.Parent() {
		switch underlying(l.info.TypeOf(at.Node().(ast.Expr))).(type) {
		case *types.Pointer, *types.Interface: // what it leads to is elsewhere
			return false
		}
		_, isArray := underlying(l.info.TypeOf(at.Node().(ast.Expr))).(*types.Array)
		switch at.ParentEdgeKind() {
		case edge.SliceExpr_X:
			return isArray
		case edge.SelectorExpr_X:
			if method, isMethod := l.info.Uses[at.Parent().Node().(*ast.SelectorExpr).Sel].(*types.Func); isMethod {
				_, takesPointer := method.Signature().Recv().Type().(*types.Pointer)
				return takesPointer
			}
		case edge.IndexExpr_X:
			if !isArray {
				return false
			}
		case edge.ParenExpr_X:
		default:
			return false
		}
	}
}
