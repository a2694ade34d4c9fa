package gosource

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// Candidates lists the user's lines through which the order of goroutines, an address or the like
// could reach the output. No experiment stands behind them.
func (p *Program) Candidates() (places []inquiry.Place) {
	for _, f := range p.files {
		if !f.listed.Own() {
			continue
		}
		var found []inquiry.Place
		add := func(n ast.Node, what string) {
			if what != "" {
				found = append(found, inquiry.Place{What: what, Position: f.position(n.Pos())})
			}
		}
		for at := range f.root.Preorder() {
			add(at.Node(), f.suspicion(at))
		}
		for u := range f.uses() {
			add(u.Node(), u.suspicion())
		}
		slices.SortStableFunc(found, func(a, b inquiry.Place) int { return a.Line - b.Line })
		places = append(places, slices.Compact(found)...)
	}
	return places
}

const (
	startsGoroutine = "starts a goroutine"
	takesAddress    = "takes an address as a number"
	receives        = "receives in the order of sending"
)

func (f *file) suspicion(at inspector.Cursor) string {
	switch n := at.Node().(type) {
	case *ast.GoStmt:
		return startsGoroutine
	case *ast.UnaryExpr:
		if n.Op == token.ARROW && at.ParentEdgeKind() != edge.ExprStmt_X {
			return receives
		}
	case *ast.RangeStmt:
		_, isChannel := underlying(f.info.TypeOf(n.X)).(*types.Chan)
		if isChannel && !isBlank(n.Key) {
			return receives
		}
	case *ast.CallExpr:
		if f.converted(n) != nil && hasKind(f.info.TypeOf(n), types.Uintptr) && hasKind(f.info.TypeOf(n.Args[0]), types.UnsafePointer) {
			return takesAddress
		}
	case *ast.BasicLit:
		if n.Kind == token.STRING && strings.Contains(n.Value, "%p") {
			return "prints an address"
		}
	}
	return ""
}

func (u use) suspicion() string {
	switch {
	case u.is("sync", "WaitGroup.Go"), u.is("golang.org/x/sync/errgroup", "Group.Go"), u.is("time", "AfterFunc"):
		return startsGoroutine
	case u.is("sync", "Mutex.Lock", "RWMutex.Lock"):
		return "takes a lock in the order of arrival"
	case u.pkg == "sync/atomic" && (strings.HasPrefix(u.name, "Add") || strings.Contains(u.name, "Swap")):
		return "updates a value in the order of arrival"
	case u.is("reflect", "Value.Pointer", "Value.UnsafeAddr"):
		return takesAddress
	case u.is("sync", "Pool.Get"), u.is("runtime", "SetFinalizer", "AddCleanup"):
		return "depends on the garbage collector"
	case u.is("time", "After", "Tick", "NewTicker", "NewTimer"), u.is("context", "WithTimeout", "WithDeadline"):
		return "waits for real time"
	case u.is("os", "Getpid", "Getppid", "CreateTemp", "MkdirTemp"), u.is("hash/maphash", "MakeSeed", "Hash.Sum64"):
		return "calls " + u.label + ", which differs in each run"
	}
	return ""
}
