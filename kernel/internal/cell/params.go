package cell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Setting is a value for a parameter, as it was typed.
type Setting struct{ Name, Value string }

// Inject returns the source of a cell that gives new values to the variables
// and constants of the last of cells. Each value is checked against its
// declared type. The cells before it are read for their declarations, and
// nothing is run.
func (e *Engine) Inject(ctx context.Context, cells []string, settings []Setting) (string, error) {
	var decls, own []decl
	var err error
	for i, text := range cells {
		// A fault in an earlier cell is reported when that cell runs.
		own, err = parse(split(fmt.Sprintf("cell[%d]", i+1), text))
		decls = merge(decls, own)
	}
	if err != nil {
		return "", fmt.Errorf("the parameters cell: %w", err)
	}
	var known []string
	for _, d := range own {
		if d.keyword == token.VAR || d.keyword == token.CONST {
			known = append(known, d.liveNames()...)
		}
	}
	for _, s := range settings {
		if !slices.Contains(known, s.Name) {
			return "", fmt.Errorf("there is no parameter %q; the notebook has: %s", s.Name, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	pkg, err := e.typeCheck(ctx, decls)
	if err != nil {
		return "", err
	}
	lines := []string{"// Parameters"}
	for _, s := range settings {
		declaration, err := redeclare(pkg, s)
		if err != nil {
			return "", fmt.Errorf("the parameter %s %w", s.Name, err)
		}
		lines = append(lines, declaration)
	}
	return strings.Join(lines, "\n"), nil
}

func (e *Engine) typeCheck(ctx context.Context, decls []decl) (*packages.Package, error) {
	if err := e.writeProgram(ctx, decls); err != nil {
		return nil, err
	}
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: e.scratch, Env: e.buildEnv(), BuildFlags: []string{"-buildvcs=false"},
		Mode: packages.NeedName | packages.NeedTypes | packages.NeedTypesSizes | packages.NeedSyntax | packages.NeedImports,
	}, ".")
	if err == nil && (len(loaded) != 1 || loaded[0].Types == nil) {
		err = errors.New("the go command gave no answer")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot find the parameters' types: %w", err)
	}
	return loaded[0], nil
}

func redeclare(pkg *packages.Package, s Setting) (string, error) {
	object := pkg.Types.Scope().Lookup(s.Name)
	if object == nil || object.Type() == types.Typ[types.Invalid] {
		return "", fmt.Errorf("has no type, because its cell does not compile: %v", pkg.Errors[max(len(pkg.Errors)-1, 0):])
	}
	typeName := func(t types.Type) string {
		return types.TypeString(t, func(p *types.Package) string {
			if p == pkg.Types {
				return ""
			}
			return p.Name()
		})
	}
	value, err := literal(object.Type(), s.Value, typeName, pkg.TypesSizes)
	if err != nil {
		return "", err
	}
	keyword := token.VAR
	if _, ok := object.(*types.Const); ok {
		keyword = token.CONST
	}
	if types.Default(object.Type()) != object.Type() { // an untyped constant stays one
		return fmt.Sprintf("const %s = %s", s.Name, value), nil
	}
	return fmt.Sprintf("%s %s %s = %s", keyword, s.Name, typeName(object.Type()), value), nil
}
