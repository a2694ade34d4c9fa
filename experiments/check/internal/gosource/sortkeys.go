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
	if !l.hasOrderedKeys(l.m) || l.mayHaveNaN() {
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

// mayHaveNaN reports whether the keys are floats. A loop visits an entry under NaN, but no lookup finds it.
func (l mapLoop) mayHaveNaN() bool {
	return hasInfo(underlying(l.info.TypeOf(l.m)).(*types.Map).Key(), types.IsFloat)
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
