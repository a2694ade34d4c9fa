package gosource

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// Choices hooks each place where Go leaves a choice open: the order of a map, the clock, the global
// generators and select. A site that cannot be forced has no mechanism, and is only watched.
func (p *Program) Choices() Hooked {
	h := hooker{Program: p}
	for _, f := range p.files {
		for n := range ast.Preorder(f.syntax) {
			switch n := n.(type) {
			case *ast.RangeStmt:
				h.mapLoop(f, n)
			case *ast.SelectStmt:
				h.selection(f, n)
			}
		}
		for u := range f.uses() {
			h.mapFunction(f, u)
			h.clock(f, u)
			h.random(f, u)
		}
	}
	return h.Hooked
}

func (h *hooker) mapLoop(f *file, loop *ast.RangeStmt) {
	_, isMap := underlying(f.info.TypeOf(loop.X)).(*types.Map)
	if !isMap || isBlank(loop.Key) && isBlank(loop.Value) {
		return
	}
	names, pointers := []string{"_", "_"}, []string{"nil", "nil"}
	var targets, values []string // of a loop that assigns to variables which it does not declare
	for i, variable := range []ast.Expr{loop.Key, loop.Value} {
		if isBlank(variable) {
			continue
		}
		names[i] = f.textOf(variable)
		if loop.Tok == token.ASSIGN {
			names[i] = fmt.Sprint(prefix, i)
			targets, values = append(targets, f.textOf(variable)), append(values, names[i])
		}
		pointers[i] = "&" + names[i]
	}
	id := h.site(f, loop, loop.For, inquiry.MapOrder, "range over a map")
	const walk = prefix + "Walk"
	start := fmt.Sprintf("for %s, %s := %s.Range(%d, ", walk, strings.Join(names, ", "), prefix, id)
	next := fmt.Sprintf("); %s.Next(%s);", walk, strings.Join(pointers, ", "))
	h.edit(f, f.replace(loop.For, loop.X.Pos(), start), f.around(loop.X, "", next))
	if targets != nil {
		h.edit(f, f.insert(loop.Body.Lbrace+1, strings.Join(targets, ", ")+" = "+strings.Join(values, ", ")+";"))
	}
}

func (h *hooker) mapFunction(f *file, u use) {
	selector, _ := u.Node().(*ast.SelectorExpr)
	isMethodValue := f.info.Selections[selector] != nil && f.info.Selections[selector].Kind() == types.MethodVal
	switch {
	case u.is("maps", "All", "Keys", "Values") && u.call() != nil:
		h.redirect(f, u, inquiry.MapOrder, "[map[int]int]")
	case u.is("maps", "All", "Keys", "Values"): // it cannot be wrapped without its type arguments
		h.site(f, u.Node(), u.Node().End(), "", u.label+" as a value")
		h.Sites[len(h.Sites)-1].ID = Unwatched
	case u.is("reflect", "Value.MapKeys") && isMethodValue:
		h.wrap(f, u, inquiry.MapOrder, "MapKeys", ")")
	case u.is("sync", "Map.Range") && isMethodValue:
		h.wrap(f, u, inquiry.MapOrder, "SyncRange", ")")
	case u.is("reflect", "Value.MapKeys", "Value.MapRange", "Value.Seq", "Value.Seq2"), u.is("sync", "Map.Range"):
		h.wrap(f, u, "", "Watch", ")")
	}
}

// Unwatched is the id of a site that calls no hook, so that a run does not report it.
const Unwatched = 0

// redirect sends the call of a generic function to the hook of that name. types makes an instance
// of the function.
func (h *hooker) redirect(f *file, u use, mechanism inquiry.Mechanism, types string) {
	id := h.site(f, u.call(), u.Node().End(), mechanism, u.label)
	rename := f.overwrite(u.Node().Pos(), u.Node().End(), prefix+"."+u.name)
	h.edit(f, rename, f.insert(u.call().Lparen+1, fmt.Sprint(id, ", ")), f.keep(f.textOf(u.Node())+types))
}

func (h *hooker) clock(f *file, u use) {
	switch {
	case u.is("time", "Now", "Since", "Until") && !setsDeadline(u):
		h.wrap(f, u, inquiry.Clock, u.name, ")")
	case u.is("time", "Sleep"):
		h.edit(f, f.around(u.Node(), prefix+".Sleep(", ")"))
	case u.is("time", "After", "Tick", "NewTicker", "NewTimer"):
		h.edit(f, f.around(u.Node(), prefix+".Paced(", ")"))
	}
}

// setsDeadline reports whether u is part of a deadline, which the real clock will be compared with.
func setsDeadline(u use) bool {
	for at := range u.Enclosing((*ast.CallExpr)(nil), (*ast.FuncLit)(nil)) {
		call, isCall := at.Node().(*ast.CallExpr)
		if !isCall {
			return false
		}
		selector, isSelector := call.Fun.(*ast.SelectorExpr)
		if isSelector && takesDeadline(selector.Sel.Name) {
			return true
		}
	}
	return false
}

func takesDeadline(function string) bool {
	switch function {
	case "SetDeadline", "SetReadDeadline", "SetWriteDeadline", "WithDeadline", "WithDeadlineCause":
		return true
	}
	return false
}

func (h *hooker) random(f *file, u use) {
	isGlobal := u.receiver == "" && !strings.HasPrefix(u.name, "New")
	isChanged := u.ParentEdgeKind() == edge.AssignStmt_Lhs || u.ParentEdgeKind() == edge.UnaryExpr_X
	switch {
	case u.is("math/rand", "Seed"):
		h.edit(f, f.around(u.Node(), prefix+".Seed(", ")"))
	case u.is("math/rand", "Read"):
		h.wrap(f, u, inquiry.Random, "RandRead", ")")
	case u.pkg == "math/rand" && isGlobal:
		h.wrap(f, u, inquiry.Random, "Rand", ")."+u.name)
	case u.is("math/rand/v2", "N") && u.call() != nil:
		h.redirect(f, u, inquiry.Random, "[int]")
	case u.pkg == "math/rand/v2" && isGlobal && u.name != "N":
		h.wrap(f, u, inquiry.Random, "RandV2", ")."+u.name)
	case u.is("crypto/rand", "Read", "Text"), u.is("crypto/rand", "Reader") && !isChanged:
		h.wrap(f, u, inquiry.Random, u.name, ")")
	}
}

// selection rewrites a select as the comment on hooks.Choice shows.
func (h *hooker) selection(f *file, s *ast.SelectStmt) {
	const choice = prefix + "Choice"
	var edits Edits
	cases := 0
	for _, clause := range s.Body.List {
		var received ast.Expr
		switch operation := clause.(*ast.CommClause).Comm.(type) {
		case nil:
			continue
		case *ast.SendStmt:
			edits = append(edits, f.around(operation, prefix+".Send("+choice+", ", ") <- struct{}{}")...)
			edits = append(edits, f.replace(operation.Chan.End(), operation.Value.Pos(), ")(")...)
		case *ast.ExprStmt:
			received = operation.X
		case *ast.AssignStmt:
			received = operation.Rhs[0]
		}
		if received != nil {
			channel := ast.Unparen(received).(*ast.UnaryExpr).X
			edits = append(edits, f.around(channel, prefix+".Receive("+choice+", ", ")")...)
		}
		cases++
	}
	if cases < 2 {
		return
	}
	id := h.site(f, s, s.Select, inquiry.Select, "select")
	start := fmt.Sprintf("switch %s := %s.Select(%d, %t); { default: ", choice, prefix, id, cases < len(s.Body.List))
	h.edit(f, f.around(s, start, "}"), edits, f.insert(s.Body.Rbrace, "; case <-"+choice+`.Decide(): panic("") `))
}
