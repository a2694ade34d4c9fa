package codehash

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// Cell is the source of the running cell.
type Cell struct {
	source []byte
	files  *token.FileSet
	file   *ast.File
	// around is all else that decides what its code does: ulplab, other modules, the build and the environment.
	around string
}

// RunningCell returns an error that says why the cell's code cannot be told from other code.
var RunningCell = sync.OnceValues(func() (*Cell, error) {
	source, isCell := cellSource()
	modules, arePinned := pinnedModules()
	if !isCell || !arePinned {
		return nil, errors.New("the cell takes in files or a module's working copy, whose changes cannot be followed")
	}
	library, err := hashPackages(os.DirFS(SourceDir()), []string{"sim", "data", "analysis", "experiments"}, nil, nil)
	if err != nil {
		return nil, err
	}
	c, err := parseCell(source)
	if err != nil {
		return nil, err
	}
	build, _ := debug.ReadBuildInfo() // pinnedModules has read it
	folder, _ := os.Getwd()
	env := slices.DeleteFunc(os.Environ(), func(s string) bool { return strings.HasPrefix(s, "GONB_") || strings.HasPrefix(s, "ULPLAB_") })
	slices.Sort(env)
	c.around = fmt.Sprintf("%q %q %q %q %q %q", library, modules, build.Settings, folder, env, os.Args[1:])
	return c, nil
})

func parseCell(source []byte) (*Cell, error) {
	c := &Cell{source: source, files: token.NewFileSet()}
	var err error
	c.file, err = parser.ParseFile(c.files, "main.go", source, 0)
	return c, err
}

// KeepCall identifies the function in a call Keep(name, function, parameters...) at a line of
// the cell. It returns an error if the function's result may also depend on something else.
func (c *Cell) KeepCall(file string, line int) (string, error) {
	calls := c.keepCallsAt(file, line)
	if len(calls) == 0 {
		return "", errors.New("the call is not written in a cell as kernel.Keep(name, function, parameters...)")
	}
	all := slices.DeleteFunc(declarations(c.file), func(d declaration) bool { return d.isMain })
	for _, call := range calls {
		unlisted := c.unlistedLocal(call)
		if unlisted != "" {
			return "", fmt.Errorf("its function uses the local %s; give that as a parameter, after the function", unlisted)
		}
		all = append(all, declaration{nodes: []ast.Node{call.Args[1]}, isRoot: true})
	}
	for i, d := range all { // another cell's variable is no reason to compute again
		all[i].isRoot = d.isRoot && (!d.isVariable || c.changedVariable(d.nodes, nil) != "" || slices.Contains(d.names, "_"))
	}
	reached := reachable(all)
	changed := c.changedElsewhere(reached, calls)
	if changed != "" {
		return "", fmt.Errorf("its function uses %s, which the cell changes; give that as a parameter, after the function", changed)
	}
	hash := sha256.New()
	hash.Write([]byte(c.around))
	err := writeDeclarations(hash, reached, c.source, c.file)
	return fmt.Sprintf("%.16x", hash.Sum(nil)), err
}

func (c *Cell) keepCallsAt(file string, line int) (calls []*ast.CallExpr) {
	for node := range ast.Preorder(c.file) {
		call, isCall := node.(*ast.CallExpr)
		if !isCall || len(call.Args) < 2 {
			continue
		}
		at := c.files.Position(call.Lparen)
		if at.Line == line && filepath.Base(at.Filename) == filepath.Base(file) && slices.Contains(namesIn(call.Fun), "Keep") {
			calls = append(calls, call)
		}
	}
	return calls
}

// isListed reports whether a name is one of a call's parameters, as it stands.
func isListed(call *ast.CallExpr, name string) bool {
	return slices.ContainsFunc(call.Args[2:], func(e ast.Expr) bool {
		id, isName := e.(*ast.Ident)
		return isName && id.Name == name
	})
}

// unlistedLocal returns a name that a call's function takes from the function around it, and that is no parameter.
func (c *Cell) unlistedLocal(call *ast.CallExpr) string {
	function := call.Args[1]
	for node := range ast.Preorder(function) {
		id, isName := node.(*ast.Ident)
		if !isName || id.Obj == nil || c.isGlobal(id) {
			continue
		}
		isOwn := function.Pos() <= id.Obj.Pos() && id.Obj.Pos() < function.End()
		if !isOwn && !isListed(call, id.Name) {
			return id.Name
		}
	}
	return ""
}

// isGlobal goes by the parser's own resolution of names, which is enough within one file.
func (c *Cell) isGlobal(id *ast.Ident) bool {
	//lint:ignore SA1019 The type checker would need every imported package.
	return id.Obj != nil && c.file.Scope.Lookup(id.Name) == id.Obj
}

// changedElsewhere returns a variable that the reached code uses, that is no parameter, and that some function sets.
func (c *Cell) changedElsewhere(reached []declaration, calls []*ast.CallExpr) string {
	var watched []string
	for _, d := range reached {
		if d.isVariable {
			watched = append(watched, d.names...)
		}
	}
	watched = slices.DeleteFunc(watched, func(name string) bool {
		return !slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return !isListed(call, name) })
	})
	var bodies []ast.Node
	for _, decl := range c.file.Decls {
		function, isFunction := decl.(*ast.FuncDecl)
		if isFunction && !strings.HasPrefix(function.Name.Name, "init") { // those always do the same, and are in the hash
			bodies = append(bodies, function)
		}
	}
	return c.changedVariable(bodies, append(watched, ""))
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

// rootOf returns the x of x, x.f, x[i] or *x, or nil.
func rootOf(e ast.Expr) *ast.Ident {
	switch e := e.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return rootOf(e.X)
	case *ast.IndexExpr:
		return rootOf(e.X)
	case *ast.StarExpr:
		return rootOf(e.X)
	case *ast.ParenExpr:
		return rootOf(e.X)
	}
	return nil
}
