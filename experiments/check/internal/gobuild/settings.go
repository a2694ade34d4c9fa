package gobuild

import (
	"context"
	"encoding/json"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
	"golang.org/x/mod/modfile"
)

// readSettings learns what the user's environment and flags ask of a build.
func (b *Builder) readSettings(ctx context.Context, packages []Package) error {
	out, _, err := b.command(ctx, nil, "env", "-json", "GOFLAGS", "GOROOT", "GOVERSION", "GOMOD", "GOMODCACHE")
	if err != nil {
		return err
	}
	var env struct{ GOFLAGS, GOROOT, GOVERSION, GOMOD, GOMODCACHE string }
	err = json.Unmarshal(out, &env)
	if err != nil {
		return err
	}
	standing, _ := shellwords.Parse(env.GOFLAGS) // go list has accepted them
	b.GOROOT, b.Version, b.cache = env.GOROOT, env.GOVERSION, env.GOMODCACHE
	b.settings = slices.Concat(standing, b.Flags)
	b.home = b.findHome(packages, env.GOMOD)
	main := packages[len(packages)-1]
	b.compilerFlags = map[string]string{}
	for _, value := range b.values("gcflags") {
		paths := []string{main.ImportPath}
		if pattern, flags, ok := strings.Cut(value, "="); ok && !strings.HasPrefix(value, "-") {
			paths, err = b.matching(ctx, pattern)
			if err != nil {
				return err
			}
			value = flags
		}
		for _, path := range paths {
			b.compilerFlags[path] = value
		}
	}
	return nil
}

// findHome returns a module of the user's, or else one that the overlay has to make up.
func (b *Builder) findHome(packages []Package, goMod string) Module {
	for _, p := range slices.Backward(packages) {
		if p.Module != nil && p.Module.Main {
			return *p.Module
		}
	}
	text, _ := os.ReadFile(goMod) // outside a module there is none
	path := modfile.ModulePath(text)
	if path != "" {
		return Module{Path: path, Dir: filepath.Dir(goMod), GoMod: goMod}
	}
	return Module{Path: looseModule, Dir: b.Dir, GoVersion: strings.TrimPrefix(version.Lang(b.Version), "go")}
}

// Home returns the folder of the user's module, or of their loose files.
func (b *Builder) Home() string { return b.home.Dir }

// Given reports whether the user gave a flag of the go command.
func (b *Builder) Given(flag string) bool { return len(b.values(flag)) > 0 }

// values returns the values that the user gave a flag of the go command.
func (b *Builder) values(flag string) (values []string) {
	for i, arg := range b.settings {
		name, value, joined := strings.Cut(arg, "=")
		if name != "-"+flag && name != "--"+flag {
			continue
		}
		if !joined && i+1 < len(b.settings) {
			value = b.settings[i+1]
		}
		values = append(values, value)
	}
	return values
}

// matching returns the import paths that a pattern of -gcflags covers.
func (b *Builder) matching(ctx context.Context, pattern string) ([]string, error) {
	what := []string{pattern}
	if pattern == "all" { // here that means all that is built
		what = append([]string{"-deps", "std"}, b.Target...)
	}
	if pattern == "all" && strings.HasSuffix(b.Target[0], ".go") { // files cannot be listed along with packages
		what = append([]string{"-deps"}, b.Target...)
	}
	out, _, err := b.command(ctx, nil, slices.Concat([]string{"list", "-e", "-buildvcs=false"}, b.Flags, what)...)
	return strings.Fields(string(out)), err
}
