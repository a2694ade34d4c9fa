package cfamily

import (
	"context"
	"debug/elf"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/bisect"
	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/experiments/check/internal/symbols"
)

// replaceable keeps a compiler from inlining a file's exported functions into each other.
var replaceable = []string{"-fPIC", "-fsemantic-interposition", "-fvisibility=default"}

// findFunction links both builds of a guilty file, with weak symbols, so that each exported function can
// come from either. A static function goes with those that call it.
func (s *settingSuspect) findFunction(ctx context.Context, c inquiry.Culprit, f *inquiry.Finding) error {
	w, unit := s.witness, unitOf(c.Site)
	b, u := w.side.build, w.side.build.Units[unit]
	with, err := b.Object(ctx, u, w.was.With(replaceable...))
	if err != nil {
		return err
	}
	without, err := b.Object(ctx, u, w.side.recipe.With(replaceable...))
	if err != nil {
		return err
	}
	defined := definitionsOf(with)
	if defined.hasPrivateState && len(defined.functions) > 1 {
		f.Evidence += " No function is named, since its static variables cannot be shared by two builds."
		return nil
	}
	binutil := func(name string) string {
		if w.was.Family == compiler.Arm64 {
			return compiler.Arm64Prefix + name
		}
		return name
	}
	// Only what an object defines is made weak. A weak reference would no longer bring in its library.
	weaken := func(object string, keep []string) (string, error) {
		line := []string{binutil("objcopy")}
		own := definitionsOf(object)
		for _, name := range slices.Concat(own.functions, own.variables) {
			if !slices.Contains(keep, name) {
				line = append(line, "--weaken-symbol="+name)
			}
		}
		return b.Make(ctx, u.Dir, ".o", func(output string) []string { return append(slices.Clip(line), object, output) })
	}
	try := func(on []string) (runs.Difference, error) {
		m := s.puttingBack(ctx, c.With)
		m.objects[unit] = func() ([]string, error) {
			// An archive gives only the member that is first asked for, so the two become one object.
			first, err := weaken(without, nil)
			if err != nil {
				return nil, err
			}
			second, err := weaken(with, on)
			if err != nil {
				return nil, err
			}
			both, err := b.Make(ctx, u.Dir, ".o", func(output string) []string { return []string{binutil("ld"), "-r", first, second, "-o", output} })
			return []string{both}, err
		}
		return s.try(ctx, w.side, m)
	}
	none, err := try(nil)
	if err != nil || none.Changed() {
		return err
	}
	found, err := bisect.Search(defined.functions, 1, try)
	if len(found) > 0 {
		f.Function = symbols.FunctionName(demangled(found[0].Site), f.File)
		f.Evidence += fmt.Sprintf(" It is enough to take %s from that build, with the static and inline functions that it calls.", f.Function)
	}
	return err
}

// definitions is what an object defines.
type definitions struct {
	functions, variables []string // for other objects
	hasPrivateState      bool     // it has variables that only it can see
}

func definitionsOf(object string) (d definitions) {
	f, err := elf.Open(object)
	if err != nil {
		return d
	}
	defer f.Close()
	all, _ := f.Symbols() // without any there is no function to name
	for _, s := range all {
		if s.Section == elf.SHN_UNDEF || int(s.Section) >= len(f.Sections) {
			continue
		}
		section, kind, binding := f.Sections[s.Section], elf.ST_TYPE(s.Info), elf.ST_BIND(s.Info)
		isWritable := section.Flags&elf.SHF_WRITE != 0 && !strings.HasPrefix(section.Name, ".data.rel.ro")
		isVariable := isWritable && (kind == elf.STT_OBJECT || kind == elf.STT_TLS)
		const iostreamStart = "_ZStL8__ioinit" // which <iostream> puts in every file
		switch {
		case binding == elf.STB_GLOBAL && kind == elf.STT_FUNC:
			d.functions = append(d.functions, s.Name)
		case binding == elf.STB_GLOBAL:
			d.variables = append(d.variables, s.Name)
		case binding == elf.STB_LOCAL && isVariable && s.Name != iostreamStart:
			d.hasPrivateState = true
		}
	}
	return d
}

// importsOf lists the functions with a prefix that an object calls.
func importsOf(object, prefix string) (names []string) {
	f, err := elf.Open(object)
	if err != nil {
		return nil
	}
	defer f.Close()
	all, _ := f.Symbols() // without any it calls none
	for _, s := range all {
		if s.Section == elf.SHN_UNDEF && strings.HasPrefix(s.Name, prefix) {
			names = append(names, s.Name)
		}
	}
	return names
}

func demangled(symbol string) string {
	printed, err := exec.Command("c++filt", symbol).Output()
	if err != nil {
		return symbol
	}
	return strings.TrimSpace(string(printed))
}
