package gosource

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/ulplab/ulplab/internal/words"
)

// SortKeys returns the fix of a site of [Program.Choices] that walks a map with ordered keys: a
// loop, or the keys collected into a slice.
func SortKeys(s Site) Fix {
	f := s.file
	at, _ := f.root.FindNode(s.node) // a site is in its file
	call, isCall := s.node.(*ast.CallExpr)
	switch {
	case !isCall:
		loop, isLoop := s.node.(*ast.RangeStmt)
		if isLoop {
			return mapLoop{f, at, loop, loop.X, loop.Key, loop.Value}.sorted()
		}
	case at.ParentEdgeKind() == edge.RangeStmt_X:
		loop := at.Parent().Node().(*ast.RangeStmt)
		l := mapLoop{f, at.Parent(), loop, call.Args[0], loop.Key, loop.Value}
		if s.What == "maps.Values" {
			l.key, l.value = nil, loop.Key
		}
		return l.sorted()
	case at.ParentEdgeKind() == edge.CallExpr_Args && s.What == "maps.Keys" && f.hasOrderedKeys(call.Args[0]):
		outer := at.Parent().Node().(*ast.CallExpr)
		selector, isSelector := outer.Fun.(*ast.SelectorExpr)
		callee := typeutil.StaticCallee(f.info, outer)
		if isSelector && callee != nil && callee.FullName() == "slices.Collect" {
			return Fix{Edits: f.overwrite(selector.Sel.Pos(), selector.End(), "Sorted")}
		}
	}
	return Fix{}
}

func (f *file) hasOrderedKeys(m ast.Expr) bool {
	t, isMap := underlying(f.info.TypeOf(m)).(*types.Map)
	return isMap && hasInfo(t.Key(), types.IsOrdered)
}

type mapLoop struct {
	*file
	at            inspector.Cursor
	loop          *ast.RangeStmt
	m, key, value ast.Expr
}

func (l mapLoop) sorted() (x Fix) {
	if !l.hasOrderedKeys(l.m) {
		return x
	}
	var before []string // statements
	m := l.textOf(l.m)
	if !l.staysTheSameMap() {
		name := l.declare(l.nameForMap())
		before, m = append(before, name+" := "+m), name
	}
	key := l.unused("key")
	if !isBlank(l.key) && l.loop.Tok == token.DEFINE {
		key = l.textOf(l.key)
	}
	keys := fmt.Sprintf("slices.Sorted(maps.Keys(%s))", m)
	x.imports = []string{"maps", "slices"}
	if !l.listed.AtLeast("go1.23") || !l.canName("maps", l.loop.For) || !l.canName("slices", l.loop.For) {
		keyType := l.nameOf(underlying(l.info.TypeOf(l.m)).(*types.Map).Key(), l.loop.For)
		if keyType == "" || !l.canName("sort", l.loop.For) {
			return Fix{}
		}
		keys, x.imports = l.declare("keys"), []string{"sort"}
		before = append(before,
			fmt.Sprintf("%s := make([]%s, 0, len(%s))", keys, keyType, m),
			fmt.Sprintf("for %s := range %s {", key, m), fmt.Sprintf("\t%s = append(%[1]s, %s)", keys, key), "}",
			fmt.Sprintf("sort.Slice(%s, func(i, j int) bool { return %[1]s[i] < %[1]s[j] })", keys))
	}
	inside, isPossible := l.lookUp(m, key)
	if !isPossible {
		return Fix{}
	}
	x.Edits = l.overwrite(l.loop.For, l.loop.X.End(), fmt.Sprintf("for _, %s := range %s", key, keys))
	x.Edits = slices.Concat(x.Edits, l.addBefore(before), l.addInside(inside))
	return x
}

// lookUp returns the statements that give the loop's variables their values. As a range loop does,
// they skip an entry that has been deleted.
func (l mapLoop) lookUp(m, key string) (statements []string, isPossible bool) {
	entry := m + "[" + key + "]"
	declares := l.loop.Tok == token.DEFINE
	declaresValue := declares && !isBlank(l.value)
	if declaresValue && l.info.Scopes[l.loop.Body].Lookup(l.textOf(l.value)) != nil {
		return nil, false // the body declares that name again
	}
	if declaresValue && !l.listed.AtLeast("go1.22") && l.outlivesPass() {
		return nil, false
	}
	ok := l.unused("ok")
	switch {
	case l.mayDelete() && declaresValue:
		statements = []string{fmt.Sprintf("%s, %s := %s", l.textOf(l.value), ok, entry), "if !" + ok + " {", "\tcontinue", "}"}
	case l.mayDelete():
		statements = []string{fmt.Sprintf("if _, %s := %s; !%[1]s {", ok, entry), "\tcontinue", "}"}
	case declaresValue:
		statements = []string{l.textOf(l.value) + " := " + entry}
	}
	if !declares && !isBlank(l.value) {
		statements = append(statements, l.textOf(l.value)+" = "+entry)
	}
	if !declares && !isBlank(l.key) {
		statements = append(statements, l.textOf(l.key)+" = "+key)
	}
	return statements, true
}

// mayDelete reports whether the body calls anything that might change the map or the variable that holds it.
func (l mapLoop) mayDelete() bool {
	for n := range ast.Preorder(l.loop.Body) {
		call, isCall := n.(*ast.CallExpr)
		if !isCall || l.converted(call) != nil {
			continue
		}
		switch callee := typeutil.Callee(l.info, call).(type) {
		case *types.Builtin:
			if callee.Name() == "delete" || callee.Name() == "clear" {
				return true
			}
		case *types.Func:
			if callee.Pkg() == nil || !slices.Contains([]string{"fmt", "math", "math/bits", "strconv", Detmath}, callee.Pkg().Path()) {
				return true
			}
		default:
			return true
		}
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
		for outer := range at.Enclosing((*ast.FuncLit)(nil), (*ast.UnaryExpr)(nil)) {
			unary, isUnary := outer.Node().(*ast.UnaryExpr)
			if outer.Node().Pos() > l.loop.Pos() && (!isUnary || unary.Op == token.AND) {
				return true
			}
		}
	}
	return false
}

// declaration returns the function or other top-level declaration that the loop is in.
func (l mapLoop) declaration() ast.Node {
	outermost := l.at
	for outermost.ParentEdgeKind() != edge.File_Decls {
		outermost = outermost.Parent()
	}
	return outermost.Node()
}

func (l mapLoop) nameForMap() string {
	field, isField := l.m.(*ast.SelectorExpr)
	if isField && token.IsIdentifier(words.Lower(field.Sel.Name)) {
		return words.Lower(field.Sel.Name)
	}
	return "entries"
}

// unused returns a name like base that the loop does not use.
func (l mapLoop) unused(base string) string { return l.unusedIn(l.loop, base, nil) }

// declare returns a name like base for a variable before the loop.
func (l mapLoop) declare(base string) string {
	name := l.unusedIn(l.declaration(), base, append([]string{"maps", "slices", "sort", "key", "ok"}, l.taken...))
	l.file.taken = append(l.taken, name)
	return name
}

func (f *file) unusedIn(scope ast.Node, base string, taken []string) string {
	for n := range ast.Preorder(scope) {
		name, isName := n.(*ast.Ident)
		variable, isVariable := f.info.ObjectOf(name).(*types.Var)
		if isName && !(isVariable && variable.IsField()) {
			taken = append(taken, name.Name)
		}
	}
	name := base
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(base, n)
	}
	return name
}

func (l mapLoop) indent() string { return l.indentAt(l.loop.For) }

func (f *file) indentAt(at token.Pos) string {
	line := string(f.text[f.lines[f.line(at)-1]:f.offset(at)])
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (l mapLoop) addBefore(statements []string) Edits {
	if len(statements) == 0 {
		return nil
	}
	start := l.at
	for start.ParentEdgeKind() == edge.LabeledStmt_Stmt {
		start = start.Parent()
	}
	first := l.indentAt(start.Node().Pos()) // a label stands further left than its loop
	text := strings.TrimPrefix(l.indent(), first) + strings.Join(statements, "\n"+l.indent()) + "\n" + first
	return l.insert(start.Node().Pos(), text)
}

// addInside puts statements at the start of the body, after any comment on the loop's own line.
func (l mapLoop) addInside(statements []string) Edits {
	if len(statements) == 0 {
		return nil
	}
	body := l.loop.Body
	at, start := afterComment(l.text, l.offset(body.Lbrace)+1), "\n"+l.indent()+"\t"
	text := start + strings.Join(statements, start)
	goesOnInLine := len(body.List) > 0 && l.line(body.List[0].Pos()) == l.line(body.Lbrace)
	if goesOnInLine {
		text += start
	}
	return Edits{{l.file, at, at, text, opening, len(l.text)}}
}
