package assist

import (
	"cmp"
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// Match is a name that may stand at the cursor.
type Match struct {
	Name string
	Kind string // as JupyterLab has icons for: function, instance, class, module or keyword
	Type string // or the signature
}

// Complete returns the matches in order, and how many bytes of them have been typed. Where
// none starts with those, letter case is ignored.
func (q Question) Complete(ctx context.Context) (matches []Match, typed int) {
	start, _ := nameAround(q.Code, q.Cursor)
	prefix, c := q.Code[start:q.Cursor], q.check(ctx)
	if c.path == nil { // as in a string or a comment
		return nil, 0
	}
	all, isMember := c.members()
	if !isMember {
		all = slices.Concat(all, c.inScope(), q.packageNames(ctx), keywords())
	}
	slices.SortStableFunc(all, func(a, b Match) int { return cmp.Compare(a.Name, b.Name) })
	all = slices.CompactFunc(all, func(a, b Match) bool { return a.Name == b.Name }) // the innermost stays
	for _, fold := range []func(string) string{strings.Clone, strings.ToLower} {
		matches = slices.DeleteFunc(slices.Clone(all), func(m Match) bool {
			return !strings.HasPrefix(fold(m.Name), fold(prefix)) || strings.HasSuffix(m.Name, placeholder) || m.Name == "_" || m.Name == "main"
		})
		if len(matches) > 0 {
			break
		}
	}
	return matches, len(prefix)
}

// members returns what may follow the dot before the cursor, and true. Without a dot it
// returns the fields of any struct literal in which the cursor starts an element.
func (c checked) members() (matches []Match, afterDot bool) {
	switch parent := c.path[1].(type) {
	case *ast.SelectorExpr:
		if parent.Sel == c.path[0] {
			return c.describe(c.membersOf(parent.X)), true
		}
	case *ast.CompositeLit:
		if parent.Type != c.path[0] {
			return c.describe(fields(c.TypeOf(parent), nil)), false
		}
	}
	return nil, false
}

func (c checked) membersOf(e ast.Expr) (members []types.Object) {
	id, _ := e.(*ast.Ident)
	name, isPackage := c.Uses[id].(*types.PkgName)
	if isPackage {
		for _, member := range name.Imported().Scope().Names() {
			members = append(members, name.Imported().Scope().Lookup(member))
		}
		return members
	}
	t := c.TypeOf(e)
	if t == nil {
		return nil
	}
	for _, method := range typeutil.IntuitiveMethodSet(t, nil) {
		members = append(members, method.Obj())
	}
	return append(members, fields(t, nil)...)
}

// fields returns those of a struct or a pointer to one, and then those that it embeds.
func fields(t types.Type, within []types.Type) (all []types.Object) {
	if t == nil || slices.Contains(within, t) {
		return nil
	}
	switch under := t.Underlying().(type) {
	case *types.Pointer:
		return fields(under.Elem(), append(within, t))
	case *types.Struct:
		var promoted []types.Object
		for f := range under.Fields() {
			all = append(all, f)
			if f.Embedded() {
				promoted = append(promoted, fields(f.Type(), append(within, t))...)
			}
		}
		return append(all, promoted...)
	}
	return nil
}

// inScope returns the names that are declared at the cursor, from the innermost scope out.
func (c checked) inScope() []Match {
	at, innermost := c.path[0].Pos(), c.Scopes[c.files[0]]
	inner := innermost.Innermost(at)
	if inner != nil {
		innermost = inner
	}
	var visible []types.Object
	for scope := innermost; scope != nil; scope = scope.Parent() {
		for _, name := range scope.Names() {
			_, object := innermost.LookupParent(name, at)
			if object != nil && object.Pos() != at {
				visible = append(visible, object)
			}
		}
	}
	return c.describe(visible)
}

func (c checked) describe(objects []types.Object) (matches []Match) {
	for _, o := range objects {
		if !o.Exported() && o.Pkg() != nil && o.Pkg() != c.pkg {
			continue
		}
		m := Match{Name: o.Name(), Kind: "instance", Type: types.TypeString(o.Type(), c.qualify)}
		switch o.(type) {
		case *types.Func:
			m.Kind = "function"
		case *types.Builtin:
			m.Kind, m.Type = "function", ""
		case *types.TypeName:
			m.Kind, m.Type = "class", ""
		case *types.PkgName:
			m.Kind, m.Type = "module", ""
		}
		matches = append(matches, m)
	}
	return matches
}

func (q Question) packageNames(ctx context.Context) (matches []Match) {
	for _, paths := range []map[string]string{q.Imports, q.Packages.byName(ctx)} {
		for name, importPath := range paths {
			if token.IsIdentifier(name) {
				matches = append(matches, Match{name, "module", importPath})
			}
		}
	}
	return matches
}

func keywords() (matches []Match) {
	for t := token.BREAK; t.IsKeyword(); t++ {
		matches = append(matches, Match{Name: t.String(), Kind: "keyword"})
	}
	return matches
}
