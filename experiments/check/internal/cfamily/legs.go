package cfamily

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/ulplab/ulplab/experiments/check/internal/cbuild"
	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/prebuilt"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// leg is another build of the user's.
type leg struct {
	inquiry.Target
	recipe compiler.Recipe
	env    []string // of the build
	needs  string   // what to install, if its options may not work
}

const (
	fmaLeg     = "fma"
	arm64Leg   = "arm64"
	localsLeg  = "stack-filled"
	libraryLeg = "other-stdlib"
	narrowLeg  = "32-bit"
	rustLeg    = "rust-opt"
	x87Leg     = "x87" // only on request
)

// Names lists the legs that can be picked.
var Names = []string{"debug", fmaLeg, string(compiler.GCC), string(compiler.Clang), localsLeg, libraryLeg, narrowLeg, arm64Leg, rustLeg, x87Leg}

func checkNames(picks []string) error {
	for _, name := range picks {
		if name != "all" && !slices.Contains(Names, name) {
			return &sim.ParamError{Name: "platforms", Takes: "with --build, all or some of " + strings.Join(Names, ", "), Got: name}
		}
	}
	return nil
}

// checkPossible refuses a leg that the build's languages do not have. The compiler that the build uses itself has run anyway.
func (t *Toolchain) checkPossible(picks []string) error {
	possible := []string{"all"}
	for _, l := range t.possibleLegs() {
		possible = append(possible, l.Name)
	}
	for _, name := range picks {
		isOwn := slices.ContainsFunc(t.drivers(), func(d compiler.Driver) bool { return string(d.Family) == name })
		if !slices.Contains(possible, name) && !isOwn {
			return &sim.ParamError{Name: "platforms", Takes: "for this build's languages, " + strings.Join(possible, ", "), Got: name}
		}
	}
	return nil
}

// pick returns the legs with some names, or the usual ones, and the names of the usual ones that it leaves out.
func (t *Toolchain) pick(names []string) (picked []leg, left []string) {
	for _, l := range t.possibleLegs() {
		isUsual := l.Name != x87Leg
		l.Named = slices.Contains(names, l.Name) || isUsual && slices.Contains(names, "all")
		switch {
		case l.Named || isUsual && len(names) == 0:
			picked = append(picked, t.tried(l))
		case isUsual:
			left = append(left, l.Name)
		}
	}
	return picked, left
}

// possibleLegs lists those that there are for the build's languages.
func (t *Toolchain) possibleLegs() (legs []leg) {
	has := func(l compiler.Language) bool { return slices.Contains(t.languages(), l) }
	if t.own.HasRust {
		legs = append(legs, otherRustLevel())
	}
	if t.own.HasRust && len(t.own.Units) == 0 {
		return legs
	}
	legs = append(legs, debug(), t.withFMA(), t.otherCompiler(), filledLocals())
	if has(compiler.CXX) {
		legs = append(legs, t.otherLibrary())
	}
	if !has(compiler.Fortran) {
		legs = append(legs, t.narrow())
	}
	return append(legs, t.arm64(), t.x87())
}

// tried skips a leg whose options the installed compilers cannot build an empty program with.
func (t *Toolchain) tried(l leg) leg {
	for _, d := range t.drivers() {
		line := l.recipe.Apply(d, nil)
		if l.Reason == "" && l.needs != "" && !compiler.Links(line[0], d.Language, line[1:]...) {
			l.Reason, l.Remedy = filepath.Base(line[0])+" cannot build that way here", "install "+l.needs
		}
	}
	return l
}

func newLeg(name, varies, how string, recipe compiler.Recipe) leg {
	return leg{Target: inquiry.Target{Name: name, Varies: varies, How: "your build, " + how}, recipe: recipe}
}

func debug() leg {
	recipe := compiler.Recipe{Unoptimised: true, NoFastMath: true, NoContraction: true}
	return newLeg("debug", "optimisation", "with -O0, and without fast-math or fusing", recipe)
}

func otherRustLevel() leg {
	l := newLeg(rustLeg, "Rust's optimisation", "with Cargo's release profile unoptimised, and its dev profile optimised", compiler.Recipe{})
	l.env = []string{"CARGO_PROFILE_RELEASE_OPT_LEVEL=0", "CARGO_PROFILE_DEV_OPT_LEVEL=3"}
	if _, err := os.Stat("Cargo.toml"); err != nil {
		l.Reason, l.Remedy = "the folder has no Cargo.toml", "compare a build at another level with --leg"
	}
	return l
}

func filledLocals() leg {
	l := newLeg(localsLeg, "unset local variables", "with junk in each local variable that it does not set", compiler.Recipe{Locals: compiler.Junk})
	l.needs = "gcc 12 or clang 8, or a later one"
	return l
}

// otherLibrary is always clang's, which can use either.
func (t *Toolchain) otherLibrary() leg {
	l := t.byFamily(libraryLeg, compiler.Clang)
	l.Varies, l.recipe.CXXLibrary, l.needs = "the C++ library", "libc++", "libc++-dev and libc++abi-dev"
	if t.own.Option(func(option string) bool { return option == "-stdlib=libc++" }) != "" {
		l.recipe.CXXLibrary, l.needs = "libstdc++", "g++"
	}
	l.How += ", with " + l.recipe.CXXLibrary
	return l
}

func (t *Toolchain) narrow() leg {
	l := newLeg(narrowLeg, "the size of long", "for 32-bit x86 with SSE, where long and pointers have 32 bits", compiler.Recipe{Narrow: true})
	l.Unless = prebuilt.LibmLeg // it has another
	l.needs = "the 32-bit libraries: on Debian 12, libc6-dev-i386, lib32gcc-12-dev and lib32stdc++-12-dev"
	if !compiler.IsX86 {
		l.Reason, l.Remedy = "it needs an x86-64 processor", "run the check on one"
	}
	return t.unlessRust(l)
}

// unlessRust skips a leg for another target, which rustc would not follow.
func (t *Toolchain) unlessRust(l leg) leg {
	if t.own.HasRust {
		l.Reason, l.Remedy = "the Rust in the program is built only for this machine", "compare a build for another target with --leg"
	}
	return l
}

func (t *Toolchain) withFMA() leg {
	l := newLeg(fmaLeg, "fusing", "with -mfma, and with contraction on unless it sets -ffp-contract", compiler.Recipe{FMA: true})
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
	l := newLeg(name, "the compiler", "", compiler.Recipe{Family: family})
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
	l.Varies, l.Emulated, l.How = "the processor", true, l.How+", under qemu"
	loader, _ := exec.Command(compiler.Arm64.Name(compiler.C), "-print-file-name=ld-linux-aarch64.so.1").Output() // the leg is skipped without it
	if qemu := runs.Qemu("aarch64"); qemu != "" {
		l.Program.Emulator = []string{qemu, "-L", filepath.Dir(filepath.Dir(string(loader)))}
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
	return t.unlessRust(l)
}

// x87 is always gcc's, since clang has no x87 code for x86-64.
func (t *Toolchain) x87() leg {
	l := t.byFamily(x87Leg, compiler.GCC)
	l.Varies, l.recipe.X87, l.How = "x87 code", true, l.How+", with -mfpmath=387"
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

// drivers lists those that the user's build compiles with.
func (t *Toolchain) drivers() (drivers []compiler.Driver) {
	for _, u := range t.own.Units {
		if !slices.Contains(drivers, u.Driver) {
			drivers = append(drivers, u.Driver)
		}
	}
	return drivers
}

// versions describes the compilers of a family that stand for the user's, or for "" the user's own.
func (t *Toolchain) versions(family compiler.Family) (versions []string) {
	var paths []string
	for _, d := range t.drivers() {
		path := compiler.Recipe{Family: family}.Apply(d, nil)[0]
		if !slices.Contains(paths, path) {
			paths, versions = append(paths, path), append(versions, compiler.Version(path))
		}
	}
	if t.own.HasRust {
		versions = append(versions, compiler.Version("rustc"))
	}
	if len(versions) == 0 {
		return []string{"an unknown compiler"}
	}
	return versions
}
