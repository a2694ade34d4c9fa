package cell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/ulplab/ulplab/internal/launch"
)

// initWorkspace joins a module for the cells to ours with a go.work, which
// also lends them our go.sum.
func (e *Engine) initWorkspace(moduleDir string) error {
	path := filepath.Join(moduleDir, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	ours, err := modfile.Parse(path, text, nil)
	if err != nil {
		return err
	}
	if ours.Go == nil || ours.Module == nil {
		return fmt.Errorf("%s names no module or no Go version", path)
	}
	e.known = knownPackages(ours.Module.Mod.Path, moduleDir)
	return cmp.Or(
		os.WriteFile(filepath.Join(e.scratch, "go.mod"), fmt.Appendf(nil, "module notebook\n\ngo %s\n", ours.Go.Version), 0o666),
		os.WriteFile(filepath.Join(e.scratch, "go.work"), fmt.Appendf(nil, "go %s\n\nuse .\nuse %s\n", ours.Go.Version, modfile.AutoQuote(moduleDir)), 0o666))
}

// buildEnv is the environment of a go command in the cells' module.
func (e *Engine) buildEnv() []string {
	env := e.environ()
	flags := ""
	for _, setting := range env {
		if value, ok := strings.CutPrefix(setting, "GOFLAGS="); ok {
			flags = value
		}
	}
	// A workspace allows no other -mod. The last one counts.
	return append(env, "GOWORK="+filepath.Join(e.scratch, "go.work"), "GOFLAGS="+flags+" -mod=readonly", "GO111MODULE=on", "GOTMPDIR="+e.scratch, "PWD="+e.scratch)
}

// writeProgram writes main.go, with the imports that it needs and no others.
func (e *Engine) writeProgram(ctx context.Context, decls []decl) error {
	declared, body := program(decls)
	if !slices.ContainsFunc(decls, func(d decl) bool { return slices.Contains(d.liveNames(), "main") }) {
		body += "func main() {}\n"
	}
	header, err := e.importsFor(ctx, declared, body)
	if err != nil {
		return err
	}
	text := header + stageImport + markStage(variablesSet) + body + markStage(initsDone)
	return os.WriteFile(filepath.Join(e.scratch, "main.go"), []byte(text), 0o666)
}

// program returns the imports, and the text of all else. As on GoNB, the init functions run in the order of their names.
func program(decls []decl) (imports []decl, body string) {
	var text strings.Builder
	var inits []decl
	for _, d := range decls {
		switch {
		case d.keyword == token.IMPORT:
			imports = append(imports, d)
		case d.isInit():
			inits = append(inits, d)
		default:
			text.WriteString(d.source())
		}
	}
	slices.SortStableFunc(inits, func(a, b decl) int { return cmp.Compare(a.names[0].key, b.names[0].key) })
	for _, d := range inits {
		text.WriteString(d.source())
	}
	return imports, text.String()
}

// build returns the path of the compiled program.
func (e *Engine) build(ctx context.Context, own []decl) (string, error) {
	decls := merge(e.decls, own)
	err := e.writeProgram(ctx, decls)
	if err != nil {
		return "", err
	}
	// Linking is most of a warm build, and symbols are much of that. Stack traces
	// do not need them.
	program := filepath.Join(e.scratch, "cell")
	var output bytes.Buffer
	err = e.launch(ctx, launch.Command{
		Line: []string{"go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, "."}, Dir: e.scratch, Stdout: &output, Stderr: &output,
		Env: append([]string{"GOGC=400"}, e.buildEnv()...), // the linker is a tenth faster with fewer collections
	})
	_, failed := errors.AsType[launch.ExitError](err)
	if failed {
		return "", compileFailure(output.String(), decls[:len(decls)-len(own)])
	}
	return program, err
}
