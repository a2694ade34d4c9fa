package assist

import (
	"context"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
)

// Packages reads the types of packages from the compiler's export data, each once.
type Packages struct {
	dir         string // of the module that imports them
	env         []string
	known       map[string]string // import paths by name; the standard library's are added on first use
	hasStandard bool

	files  *token.FileSet
	listed map[string]listing // by import path
	loaded map[string]*types.Package
}

// listing is what the go command says of a package. It is empty for one that does not build.
type listing struct{ dir, exportFile string }

// NewPackages takes the folder and the environment of the go command, and the import paths that bare names stand for.
func NewPackages(dir string, env []string, known map[string]string) *Packages {
	return &Packages{dir: dir, env: env, known: maps.Clone(known), files: token.NewFileSet(), listed: map[string]listing{}, loaded: map[string]*types.Package{}}
}

// ReadKnown reads the packages that bare names were given for, and the names of the standard library's.
func (p *Packages) ReadKnown(ctx context.Context) {
	p.list(ctx, slices.Sorted(maps.Values(p.known)))
	p.byName(ctx)
}

func (p *Packages) goList(ctx context.Context, args ...string) []string {
	cmd := exec.CommandContext(ctx, "go", append([]string{"list", "-e", "-buildvcs=false"}, args...)...)
	cmd.Dir, cmd.Env = p.dir, p.env
	out, _ := cmd.Output() // what it does not list is not completed
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// byName returns the import paths that names stand for without an import. Among the standard
// library's, the one with the shortest path wins, as math/rand does over crypto/rand.
func (p *Packages) byName(ctx context.Context) map[string]string {
	if p.hasStandard {
		return p.known
	}
	standard := p.goList(ctx, "-find", "std")
	slices.SortStableFunc(standard, func(a, b string) int { return len(a) - len(b) })
	for _, importPath := range standard {
		name := path.Base(importPath)
		isPublic := !strings.Contains(importPath, "internal") && !strings.HasPrefix(importPath, "vendor/") && name != "v2"
		if isPublic && importPath != "" && p.known[name] == "" {
			p.known[name], p.hasStandard = importPath, true
		}
	}
	return p.known
}

// list compiles those of some packages that are new, with one go command.
func (p *Packages) list(ctx context.Context, paths []string) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(importPath string) bool {
		_, isListed := p.listed[importPath]
		return isListed || strings.Contains(importPath, "...")
	})
	if len(paths) == 0 {
		return
	}
	for _, line := range p.goList(ctx, append([]string{"-export", "-deps", "-f", "{{.ImportPath}}\t{{.Dir}}\t{{.Export}}", "--"}, paths...)...) {
		fields := strings.Split(line, "\t")
		if len(fields) == 3 {
			p.listed[fields[0]] = listing{fields[1], fields[2]}
		}
	}
}

// Import implements [types.Importer], for the packages that were listed.
func (p *Packages) Import(importPath string) (*types.Package, error) {
	if importPath == "unsafe" {
		return types.Unsafe, nil
	}
	pkg := p.loaded[importPath]
	if pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	f, err := os.Open(p.listed[importPath].exportFile)
	if err != nil {
		return nil, fmt.Errorf("%s does not build: %w", importPath, err)
	}
	defer f.Close()
	//lint:ignore SA1019 Before Go 1.28, go list -export gives archives, which only NewReader opens.
	exported, err := gcexportdata.NewReader(f)
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(exported, p.files, p.loaded, importPath)
}
