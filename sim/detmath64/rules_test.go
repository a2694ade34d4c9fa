package detmath64

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// exactMath lists what the package may use of math, besides its constants.
var exactMath = []string{"Abs", "Copysign", "Float64bits", "Float64frombits", "Inf", "IsNaN", "NaN", "Sqrt"}

// TestSourceKeepsTheRules checks the rules in detmath64.go. A hash notices a fused
// product only on a platform that fuses it, and only if some result changes.
func TestSourceKeepsTheRules(t *testing.T) {
	if testing.Short() {
		t.Skip("the source is the same on every platform")
	}
	fset, files, info := typeCheck(t)
	is := func(e ast.Expr, kind types.BasicInfo) bool {
		basic, ok := info.TypeOf(e).(*types.Basic)
		return ok && basic.Info()&kind != 0
	}
	constant := func(e ast.Expr) bool { return info.Types[e].Value != nil }
	converted := map[ast.Expr]bool{}

	fault := func(node ast.Node) string {
		switch n := node.(type) {
		case *ast.ImportSpec:
			if n.Path.Value != `"math"` && n.Path.Value != `"math/bits"` {
				return "an import other than math and math/bits"
			}
		case *ast.FuncDecl:
			if n.Name.IsExported() && (n.Doc == nil || n.Doc.List[len(n.Doc.List)-1].Text != "//go:noinline") {
				return "an exported function that may be inlined"
			}
		case *ast.SelectorExpr:
			if types.ExprString(n.X) == "math" && !constant(n) && !slices.Contains(exactMath, n.Sel.Name) {
				return "a function of math that may differ between platforms"
			}
		case *ast.CallExpr:
			if info.Types[n.Fun].IsType() {
				converted[n.Args[0]] = true
				if is(n, types.IsInteger) && is(n.Args[0], types.IsFloat) {
					return "a conversion of a float to an integer"
				}
			}
		case *ast.BinaryExpr:
			product := n.Op == token.MUL || n.Op == token.QUO && constant(n.Y)
			if product && is(n, types.IsFloat) && !constant(n) && !converted[n] {
				return "a product outside float64(...)"
			}
		case *ast.AssignStmt:
			if (n.Tok == token.MUL_ASSIGN || n.Tok == token.QUO_ASSIGN) && is(n.Lhs[0], types.IsFloat) {
				return "a product outside float64(...)"
			}
		}
		return ""
	}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			message := fault(node)
			if message != "" {
				t.Errorf("%v: %s", fset.Position(node.Pos()), message)
			}
		}
	}
}

// typeCheck checks the files that do the maths, as Go 1.21.
func typeCheck(t *testing.T) (*token.FileSet, []*ast.File, *types.Info) {
	names, err := filepath.Glob("*.go")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no source: %v", err)
	}
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(fset, name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	config := types.Config{GoVersion: "go1.21", Importer: importer.ForCompiler(fset, "source", nil)}
	_, err = config.Check("detmath64", fset, files, info)
	if err != nil {
		t.Fatal(err)
	}
	return fset, files, info
}
