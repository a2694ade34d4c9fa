package cfamily

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/ulplab/ulplab/experiments/check/internal/cbuild"
	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// leg is another build of the user's.
type leg struct {
	inquiry.Target
	recipe compiler.Recipe
}

const (
	fmaLeg   = "fma"
	arm64Leg = "arm64"
	x87Leg   = "x87" // only on request
)

// Names lists the legs that can be picked.
var Names = []string{"debug", fmaLeg, string(compiler.GCC), string(compiler.Clang), arm64Leg, x87Leg}

func checkNames(picks []string) error {
	for _, name := range picks {
		if name != "all" && !slices.Contains(Names, name) {
			return &sim.ParamError{Name: "platforms", Takes: "with --build, all or some of " + strings.Join(Names, ", "), Got: name}
		}
	}
	return nil
}

// pick returns the legs with some names, or the usual ones, and the names of the usual ones that it leaves out.
func (t *Toolchain) pick(names []string) (picked []leg, left []string) {
	for _, l := range []leg{debug(), t.withFMA(), t.otherCompiler(), t.arm64(), t.x87()} {
		isUsual := l.Name != x87Leg
		l.Named = slices.Contains(names, l.Name) || isUsual && slices.Contains(names, "all")
		switch {
		case l.Named || isUsual && len(names) == 0:
			picked = append(picked, l)
		case isUsual:
			left = append(left, l.Name)
		}
	}
	return picked, left
}

func newLeg(name, how string, recipe compiler.Recipe) leg {
	return leg{inquiry.Target{Name: name, How: "your build, " + how}, recipe}
}

func debug() leg {
	return newLeg("debug", "with -O0 and without fast-math", compiler.Recipe{Unoptimised: true, NoFastMath: true})
}

func (t *Toolchain) withFMA() leg {
	l := newLeg(fmaLeg, "with -mfma, and with contraction on unless it sets -ffp-contract", compiler.Recipe{FMA: true})
	// Before version 14 gcc takes "on" for "off", which would hide what clang does with the same flags.
	isOn := func(option string) bool { return option == "-ffp-contract=on" }
	if t.own.Option(isOn) != "" && t.byFamily(fmaLeg, compiler.Clang).Reason == "" {
		l.recipe.Family, l.How = compiler.Clang, l.How+", by clang"
	}
	if !compiler.IsX86 || !cpuid.CPU.Has(cpuid.FMA3) {
		l.Reason, l.Remedy = "it needs an x86-64 processor with FMA", "run the check on one"
	}
	return l
}

func (t *Toolchain) otherCompiler() leg {
	family := compiler.Clang
	if slices.ContainsFunc(t.own.Units, func(u cbuild.Unit) bool { return u.Driver.Family == compiler.Clang }) {
		family = compiler.GCC
	}
	l := t.byFamily(string(family), family)
	if slices.Equal(t.languages(), []compiler.Language{compiler.Fortran}) {
		l.Reason, l.Remedy = "clang does not compile Fortran", "compare a build by another compiler with --leg"
	}
	return l
}

// byFamily returns the leg that is built by other compilers, or skipped if one of those is missing.
func (t *Toolchain) byFamily(name string, family compiler.Family) leg {
	l := newLeg(name, "", compiler.Recipe{Family: family})
	for _, language := range t.languages() {
		_, err := exec.LookPath(family.Name(language))
		if err != nil {
			l.Reason, l.Remedy = family.Name(language)+" is not on PATH", "install it"
		}
	}
	l.How += "by " + words.List(t.versions(family))
	return l
}

func (t *Toolchain) arm64() leg {
	l := t.byFamily(arm64Leg, compiler.Arm64)
	l.Emulated, l.How = true, l.How+", under qemu"
	loader, _ := exec.Command(compiler.Arm64.Name(compiler.C), "-print-file-name=ld-linux-aarch64.so.1").Output() // the leg is skipped without it
	for _, name := range []string{"qemu-aarch64", "qemu-aarch64-static"} {
		path, err := exec.LookPath(name)
		if err == nil {
			l.Program.Emulator = []string{path, "-L", filepath.Dir(filepath.Dir(string(loader)))}
		}
	}
	switch {
	case !compiler.IsX86:
		l.Reason, l.Remedy = "it is a leg for x86-64 machines", ""
	case l.Reason != "":
	case l.Program.Emulator == nil:
		l.Reason, l.Remedy = "qemu-aarch64 is not on PATH", "install qemu-user-static"
	case !t.own.IsDirect && len(t.own.Foreign) == 0:
		l.Reason, l.Remedy = "qemu cannot run the program through a script or a launcher", "put the executable itself after --"
	}
	return l
}

// x87 is always gcc's, since clang has no x87 code for x86-64.
func (t *Toolchain) x87() leg {
	l := t.byFamily(x87Leg, compiler.GCC)
	l.recipe.X87, l.How = true, l.How+", with -mfpmath=387"
	if !compiler.IsX86 {
		l.Reason, l.Remedy = "it needs an x86-64 processor", "run the check on one"
	}
	return l
}

// languages lists those of the drivers that the user's build compiles with.
func (t *Toolchain) languages() (languages []compiler.Language) {
	for _, u := range t.own.Units {
		languages = append(languages, u.Driver.Language)
	}
	slices.Sort(languages)
	return slices.Compact(languages)
}

// versions describes the compilers of a family that stand for the user's, or for "" the user's own.
func (t *Toolchain) versions(family compiler.Family) (versions []string) {
	var paths []string
	for _, u := range t.own.Units {
		path := compiler.Recipe{Family: family}.Apply(u.Driver, nil)[0]
		if !slices.Contains(paths, path) {
			paths, versions = append(paths, path), append(versions, compiler.Version(path))
		}
	}
	if len(versions) == 0 {
		return []string{"an unknown compiler"}
	}
	return versions
}
