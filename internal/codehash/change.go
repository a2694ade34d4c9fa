//lint:file-ignore SA1019 The parser resolves names well enough within one file. The type checker would need every imported package.

package codehash

import (
	"bytes"
	"go/ast"
	"go/token"
	"slices"
)

// unlistedVariables returns the package-level variables among some declarations that are no parameters. It is never nil.
func unlistedVariables(reached []declaration, calls []*ast.CallExpr) []string {
	names := []string{}
	for _, d := range reached {
		if d.isVariable {
			names = append(names, d.names...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return !slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return !isListed(call, name) })
	})
}

// besideInits returns all code but the init functions, which always do the same, and are in the hash.
func (c *Cell) besideInits() (code []ast.Node) {
	for _, decl := range c.file.Decls {
		function, isFunction := decl.(*ast.FuncDecl)
		if !isFunction || function.Recv != nil || function.Name.Name != "init" {
			code = append(code, decl)
		}
	}
	return code
}

// changedVariable returns a package-level variable that some code may change: one of some names, or any if those are nil.
func (c *Cell) changedVariable(code []ast.Node, names []string) string {
	for _, top := range code {
		for node := range ast.Preorder(top) {
			for _, target := range targetsOf(node) {
				id := rootOf(target)
				if id != nil && c.isGlobal(id) && id.Obj.Kind == ast.Var && (names == nil || slices.Contains(names, id.Name)) {
					return id.Name
				}
			}
		}
	}
	return ""
}

// targetsOf returns what a statement or an expression may write to. A call that stands
// alone is made for its effect, which may be on its receiver.
func targetsOf(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.AssignStmt:
		return node.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{node.X}
	case *ast.RangeStmt:
		return []ast.Expr{node.Key, node.Value}
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			return []ast.Expr{node.X}
		}
	case *ast.ExprStmt:
		call, isCall := node.X.(*ast.CallExpr)
		if isCall {
			return []ast.Expr{call.Fun}
		}
	}
	return nil
}

// rootOf returns the x of x, x.f, x[i], x[i:j] or *x, or nil.
func rootOf(e ast.Expr) *ast.Ident {
	switch e := e.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return rootOf(e.X)
	case *ast.IndexExpr:
		return rootOf(e.X)
	case *ast.SliceExpr:
		return rootOf(e.X)
	case *ast.StarExpr:
		return rootOf(e.X)
	case *ast.ParenExpr:
		return rootOf(e.X)
	}
	return nil
}

// lentVariable returns one of some variables that may hold a slice, a map or a pointer, and
// that the cell hands on outside the calls. Whatever gets it can change it with no assignment to its name.
func (c *Cell) lentVariable(names []string, calls []*ast.CallExpr) string {
	shared := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !c.mayBeShared(c.file.Scope.Lookup(name), nil) })
	if len(shared) == 0 {
		return ""
	}
	rest := c.without(calls)
	for _, top := range rest.mayRun(names) {
		for node := range ast.Preorder(top) {
			for _, lent := range lentBy(node) {
				id := rootOf(lent)
				if id != nil && rest.isGlobal(id) && slices.Contains(shared, id.Name) {
					return id.Name
				}
			}
		}
	}
	return ""
}

// mayBeShared is false for a variable that is plainly a number, a string or another package's constant.
func (c *Cell) mayBeShared(variable *ast.Object, within []any) bool {
	if variable == nil || slices.Contains(within, variable.Decl) { // nil is the blank identifier
		return false
	}
	for node := range ast.Preorder(variable.Decl.(ast.Node)) {
		switch node := node.(type) {
		case *ast.CompositeLit, *ast.ArrayType, *ast.MapType, *ast.StarExpr:
			return true
		case *ast.CallExpr:
			if !slices.Contains(plainCalls, calledName(node.Fun)) && !isInPackage(node.Fun, "context", "fmt", "math", "filepath") {
				return true
			}
		case *ast.Ident:
			isShared := c.isGlobal(node) && node.Obj.Kind == ast.Var && c.mayBeShared(node.Obj, append(within, variable.Decl))
			if isShared || c.isGlobal(node) && node.Obj.Kind == ast.Typ {
				return true
			}
		}
	}
	return false
}

// plainCalls are the conversions and built-in functions that change nothing, and give a number or a string.
var plainCalls = []string{
	"len", "cap", "min", "max", "print", "println", "string", "byte", "float32", "float64",
	"int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64",
}

func isInPackage(function ast.Expr, packages ...string) bool {
	id := rootOf(function)
	return id != nil && id.Obj == nil && slices.Contains(packages, id.Name)
}

// without returns the cell with only the name left among the arguments of some calls.
func (c *Cell) without(calls []*ast.CallExpr) *Cell {
	source := bytes.Clone(c.source)
	for _, call := range calls {
		blank(source[call.Args[0].End()-c.file.FileStart : call.Rparen-c.file.FileStart])
	}
	rest, _ := parseCell(source) // a call with fewer arguments parses too
	return rest
}

// mayRun returns the code that main and the variables' initialisers can reach. It leaves out
// the init functions and the initialisers of some variables, which are in the hash.
func (c *Cell) mayRun(hashed []string) (code []ast.Node) {
	var all []declaration
	for _, decl := range c.file.Decls {
		if isMain(decl) { // all of it, and not only up to its last sweep
			all = append(all, declaration{nodes: []ast.Node{decl}, isRoot: true})
		}
	}
	for _, d := range declarations(c.file) {
		isHashed := d.isVariable && d.isRoot && slices.ContainsFunc(d.names, func(name string) bool { return slices.Contains(hashed, name) })
		if !d.isMain && !isHashed && !slices.Contains(d.names, "init") {
			all = append(all, d)
		}
	}
	for _, d := range reachable(all) {
		code = append(code, d.nodes...)
	}
	return code
}

// lentBy returns what a statement or an expression hands on whole, or calls a method of.
func lentBy(node ast.Node) []ast.Expr {
	var given, receiver []ast.Expr
	switch node := node.(type) {
	case *ast.CallExpr:
		if slices.Contains(plainCalls, calledName(node.Fun)) || isInPackage(node.Fun, "fmt", "kernel") {
			return nil
		}
		given = node.Args
		_, isMethod := node.Fun.(*ast.SelectorExpr)
		if isMethod {
			receiver = []ast.Expr{node.Fun}
		}
	case *ast.AssignStmt:
		given = node.Rhs
	case *ast.ValueSpec:
		given = node.Values
	case *ast.ReturnStmt:
		given = node.Results
	case *ast.CompositeLit:
		given = node.Elts
	case *ast.KeyValueExpr:
		given = []ast.Expr{node.Value}
	}
	isPart := func(e ast.Expr) bool {
		_, isField := e.(*ast.SelectorExpr)
		_, isElement := e.(*ast.IndexExpr)
		return isField || isElement
	}
	return append(slices.DeleteFunc(slices.Clone(given), isPart), receiver...)
}
