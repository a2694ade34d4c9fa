//lint:file-ignore SA1019 The parser resolves names well enough within one file. The type checker would need every imported package.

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
	"reflect"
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
	// around is all else that decides what its code does: ulplab, other modules, the build and the arguments.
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
	c.around = fmt.Sprintf("%q %q %q %q", library, modules, build.Settings, os.Args[1:])
	return c, nil
})

// environment is read for each call, since a cell may change it as it runs.
func environment() string {
	folder, _ := os.Getwd()
	env := slices.DeleteFunc(os.Environ(), func(s string) bool { return strings.HasPrefix(s, "GONB_") || strings.HasPrefix(s, "ULPLAB_") })
	slices.Sort(env)
	return fmt.Sprintf("%q %q", folder, env)
}

func parseCell(source []byte) (*Cell, error) {
	c := &Cell{source: source, files: token.NewFileSet()}
	var err error
	c.file, err = parser.ParseFile(c.files, "main.go", source, 0)
	return c, err
}

// KeepCall identifies the function in a call Keep(name, function, parameters...) at a line of
// the cell. types are those of the parameters, whose methods the function can call without naming
// a type. It returns an error if the function's result may also depend on something else.
func (c *Cell) KeepCall(file string, line int, types ...reflect.Type) (string, error) {
	calls := c.keepCallsAt(file, line)
	if len(calls) == 0 {
		return "", errors.New("the call is not written in a cell as kernel.Keep(name, function, parameters...)")
	}
	if mayShareName(calls) {
		return "", errors.New("its line has another call that may have the same name; give each a line of its own")
	}
	all := slices.DeleteFunc(declarations(c.file), func(d declaration) bool { return d.isMain })
	for _, call := range calls {
		unlisted := c.unlistedLocal(call)
		if unlisted != "" {
			return "", fmt.Errorf("its function uses the local %s; give that as a parameter, after the function", unlisted)
		}
		all = append(all, declaration{nodes: []ast.Node{call.Args[1]}, isRoot: true})
	}
	layout := layoutOf(types)
	for i, d := range all {
		isOfParameter := slices.ContainsFunc(d.names, func(name string) bool { return !d.isVariable && namesType(layout, name) })
		// Another cell's variable is no reason to compute again.
		matters := !d.isVariable || c.changedVariable(d.nodes, nil) != "" || slices.Contains(d.names, "_")
		all[i].isRoot = isOfParameter || d.isRoot && matters
	}
	reached := reachable(all)
	watched := unlistedVariables(reached, calls)
	changed := c.changedVariable(c.besideInits(), watched)
	if changed != "" {
		return "", fmt.Errorf("its function uses %s, which the cell changes; give that as a parameter, after the function", changed)
	}
	lent := c.lentVariable(watched, calls)
	if lent != "" {
		return "", fmt.Errorf("its function uses %s, which other code of the cell may change; give that as a parameter, after the function", lent)
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q", c.around, environment(), layout)
	err := writeDeclarations(hash, reached, func(node ast.Node) []byte { return textOf(node, c.source, c.file) })
	return fmt.Sprintf("%.16x", hash.Sum(nil)), err
}

func (c *Cell) keepCallsAt(file string, line int) (calls []*ast.CallExpr) {
	for node := range ast.Preorder(c.file) {
		call, isCall := node.(*ast.CallExpr)
		if !isCall || len(call.Args) < 2 {
			continue
		}
		at := c.files.Position(call.Lparen)
		if at.Line == line && filepath.Base(at.Filename) == filepath.Base(file) && calledName(call.Fun) == "Keep" {
			calls = append(calls, call)
		}
	}
	return calls
}

// calledName returns the f of f, x.f or x.f[T].
func calledName(function ast.Expr) string {
	switch function := function.(type) {
	case *ast.Ident:
		return function.Name
	case *ast.SelectorExpr:
		return function.Sel.Name
	case *ast.IndexExpr:
		return calledName(function.X)
	}
	return ""
}

// mayShareName reports whether one of the calls on a line could get the value of another.
func mayShareName(calls []*ast.CallExpr) bool {
	names := map[string]bool{}
	for _, call := range calls {
		name, isLiteral := call.Args[0].(*ast.BasicLit)
		if isLiteral {
			names[name.Value] = true
		}
	}
	return len(calls) > 1 && len(names) < len(calls)
}

// layoutOf spells out some types, and the fields of all that they hold.
func layoutOf(types []reflect.Type) string {
	var layout strings.Builder
	seen := map[reflect.Type]bool{nil: true}
	for waiting := slices.Clone(types); len(waiting) > 0; waiting = waiting[1:] {
		t := waiting[0]
		if seen[t] {
			continue
		}
		seen[t] = true
		fmt.Fprintf(&layout, "%v %v ", t, t.Kind())
		switch t.Kind() {
		case reflect.Struct:
			for i := range t.NumField() {
				fmt.Fprintf(&layout, "%s %v ", t.Field(i).Name, t.Field(i).Type)
				waiting = append(waiting, t.Field(i).Type)
			}
		case reflect.Map:
			waiting = append(waiting, t.Key(), t.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			waiting = append(waiting, t.Elem())
		}
	}
	return layout.String()
}

// namesType reports whether a layout has one of the cell's types.
func namesType(layout, name string) bool {
	words := strings.FieldsFunc(layout, func(r rune) bool { return strings.ContainsRune(" *[](){},;", r) })
	return slices.Contains(words, "main."+name)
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

func (c *Cell) isGlobal(id *ast.Ident) bool {
	return id.Obj != nil && c.file.Scope.Lookup(id.Name) == id.Obj
}
