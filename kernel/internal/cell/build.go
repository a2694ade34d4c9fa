package cell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/ulplab/ulplab/internal/procgroup"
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
	var body strings.Builder
	var declared []decl
	hasMain := false
	for _, d := range decls {
		if d.keyword == token.IMPORT {
			declared = append(declared, d)
			continue
		}
		body.WriteString(d.source())
		hasMain = hasMain || slices.Contains(d.liveNames(), "main")
	}
	if !hasMain {
		body.WriteString("func main() {}\n")
	}
	header, err := e.importsFor(ctx, declared, body.String())
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(e.scratch, "main.go"), []byte(header+body.String()), 0o666)
}

// build returns the path of the compiled program.
func (e *Engine) build(ctx context.Context, decls []decl) (string, error) {
	if err := e.writeProgram(ctx, decls); err != nil {
		return "", err
	}
	// Linking is most of a warm build, and symbols are much of that. Stack traces
	// do not need them.
	program := filepath.Join(e.scratch, "cell")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, ".")
	var output bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = e.scratch, e.buildEnv(), &output, &output
	err := procgroup.Run(ctx, cmd)
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return "", compileFailure(output.String())
	}
	return program, err
}

var (
	buildNoise  = regexp.MustCompile(`(?m)^(# notebook|go: downloading .*)\n`)
	ownPosition = regexp.MustCompile(`\./(cell\[)`)
)

func compileFailure(output string) *Failure {
	lines := strings.Split(strings.TrimSpace(ownPosition.ReplaceAllString(buildNoise.ReplaceAllString(output, ""), "$1")), "\n")
	f := &Failure{Name: "CompileError", Message: lines[0], Detail: lines[1:]}
	if strings.Contains(output, "go get") || strings.Contains(output, "cannot find module") {
		f.Detail = append(f.Detail, "To add a dependency for the cells: !*go get PACKAGE")
	}
	return f
}
