package gosource

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// Hooks is the name of the overlay's copy of package hooks.
const Hooks = "hooks"

// prefix is the name under which a rewritten file imports that copy, and starts its new variables' names.
const prefix = "_ulplab"

// Hooked is edits that make some sites call package hooks.
type Hooked struct {
	Edits Edits
	Sites []Site
}

// Site is a place that calls a hook.
type Site struct {
	inquiry.Place
	ID        int
	Mechanism inquiry.Mechanism // of a choice that can be forced, or ""

	file *file
	node ast.Node
}

// Site returns the site with an id.
func (h Hooked) Site(id int) (Site, bool) {
	i := slices.IndexFunc(h.Sites, func(s Site) bool { return s.ID == id })
	if i < 0 {
		return Site{}, false
	}
	return h.Sites[i], true
}

// hooker collects the sites of one kind.
type hooker struct {
	*Program
	Hooked
}

// site adds a site, and returns its id. That is negative in a dependency, as package hooks wants.
func (h *hooker) site(f *file, n ast.Node, at token.Pos, mechanism inquiry.Mechanism, what string) int {
	h.lastID++
	id := h.lastID
	if !f.listed.Own() {
		id = -id
	}
	h.Sites = append(h.Sites, Site{inquiry.Place{What: what, Position: f.position(at)}, id, mechanism, f, n})
	return id
}

func (h *hooker) edit(f *file, edits ...Edits) {
	h.Edits = append(h.Edits, h.link(f, Hooks, prefix, "Linked")...)
	h.Edits = append(h.Edits, slices.Concat(edits...)...)
}

// wrap makes a site of a use, and passes what it names through a hook, after the site's id.
func (h *hooker) wrap(f *file, u use, mechanism inquiry.Mechanism, hook, after string) {
	id := h.site(f, u.Node(), u.Node().End(), mechanism, u.label)
	h.edit(f, f.around(u.Node(), fmt.Sprintf("%s.%s(%d, ", prefix, hook, id), after))
}

// Callers hooks the functions that hold some lines of dependencies, to learn which of the user's
// lines lead to them.
func (p *Program) Callers(lines []inquiry.Position) Hooked {
	h := hooker{Program: p}
	for _, at := range lines {
		f := p.byPath[at.File]
		for _, declared := range f.syntax.Decls {
			function, isFunction := declared.(*ast.FuncDecl)
			holdsLine := f.line(declared.Pos()) <= at.Line && at.Line <= f.line(declared.End())
			if isFunction && holdsLine && function.Body != nil {
				id := h.site(f, function, function.Pos(), "", function.Name.Name)
				h.Sites[len(h.Sites)-1].Position = at
				h.edit(f, f.insert(function.Body.Lbrace+1, fmt.Sprintf(" %s.Reach(%d);", prefix, id)))
			}
		}
	}
	return h.Hooked
}
