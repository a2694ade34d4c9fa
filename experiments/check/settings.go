package check

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
)

// readSettings learns what the user's environment and flags ask of a build.
func (b *builder) readSettings(ctx context.Context, main goPackage) error {
	out, _, err := b.command(ctx, nil, "env", "-json", "GOFLAGS", "GOROOT", "GOVERSION")
	if err != nil {
		return err
	}
	var env struct{ GOFLAGS, GOROOT, GOVERSION string }
	if err := json.Unmarshal(out, &env); err != nil {
		return err
	}
	standing, _ := shellwords.Parse(env.GOFLAGS) // go list has accepted them
	b.goroot, b.version, b.settings = env.GOROOT, env.GOVERSION, slices.Concat(standing, b.flags)
	b.compilerFlags = map[string]string{}
	for _, value := range b.given("gcflags") {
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

// given returns the values that the user gave a flag of the go command.
func (b *builder) given(flag string) (values []string) {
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
func (b *builder) matching(ctx context.Context, pattern string) ([]string, error) {
	what := []string{pattern}
	if pattern == "all" { // here that means all that is built
		what = append([]string{"-deps", "std"}, b.target...)
	}
	if pattern == "all" && strings.HasSuffix(b.target[0], ".go") { // files cannot be listed along with packages
		what = append([]string{"-deps"}, b.target...)
	}
	out, _, err := b.command(ctx, nil, slices.Concat([]string{"list", "-e", "-buildvcs=false"}, b.flags, what)...)
	return strings.Fields(string(out)), err
}
