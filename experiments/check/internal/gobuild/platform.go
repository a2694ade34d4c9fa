package gobuild

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/sim"
)

// Platform is a way to build and run a Go program.
type Platform struct {
	Name    string
	aliases []string
	Arch    string
	level   string // such as GOAMD64=v3
	qemu    string // its name for the architecture
	Fuses   bool   // the compiler may fuse a multiplication with an addition
	NoFMA   bool   // the instruction is hidden from the running program
	noOpt   bool
	Trait   string // what else sets it apart
}

// matrix starts with the native platform. A host that is not amd64 has no v1 to
// be native on, so its own architecture moves to the front.
func matrix() []*Platform {
	list := []*Platform{
		{Name: "amd64-v1", aliases: []string{"amd64", "v1"}, Arch: "amd64", level: "GOAMD64=v1", qemu: "x86_64"},
		{Name: "amd64-nofma", aliases: []string{"nofma"}, Arch: "amd64", level: "GOAMD64=v1", qemu: "x86_64", NoFMA: true, Trait: "the program is told that the CPU has no FMA"},
		{Name: "amd64-v3", aliases: []string{"v3"}, Arch: "amd64", level: "GOAMD64=v3", qemu: "x86_64", Fuses: true},
		{Name: "386", Arch: "386", level: "GO386=sse2", Trait: "int and uintptr have 32 bits"},
		{Name: "wasm", aliases: []string{"wasip1"}, Arch: "wasm"},
		{Name: "arm64", Arch: "arm64", qemu: "aarch64", Fuses: true},
		{Name: "riscv64", Arch: "riscv64", qemu: "riscv64", Fuses: true},
		{Name: "ppc64le", Arch: "ppc64le", qemu: "ppc64le", Fuses: true},
		{Name: "s390x", Arch: "s390x", qemu: "s390x", Fuses: true, Trait: "memory is big-endian"},
	}
	native := &Platform{Name: runtime.GOARCH, Arch: runtime.GOARCH, Fuses: true}
	if i := slices.IndexFunc(list, func(p *Platform) bool { return p.Arch == runtime.GOARCH }); i >= 0 {
		native = list[i]
		list = slices.Delete(list, i, i+1)
	}
	plain := &Platform{Name: native.Arch + "-noopt", aliases: []string{"noopt"}, Arch: native.Arch, level: native.level, Fuses: native.Fuses, noOpt: true}
	native.aliases = append(native.aliases, "native")
	return slices.Insert(slices.Insert(list, 2, plain), 0, native)
}

// Names returns the names of the platforms, the native one first.
func Names() (names []string) {
	for _, p := range matrix() {
		names = append(names, p.Name)
	}
	return names
}

// Pick returns the native platform and those with the given names.
func Pick(names []string) ([]*Platform, error) {
	all := matrix()
	picked := map[*Platform]bool{all[0]: true}
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		i := slices.IndexFunc(all, func(p *Platform) bool { return p.Name == name || slices.Contains(p.aliases, name) })
		if i < 0 && name != "all" {
			return nil, &sim.ParamError{Name: "platforms", Takes: "all, or some of " + strings.Join(Names(), ", "), Got: name}
		}
		for j, p := range all {
			picked[p] = picked[p] || i < 0 || i == j
		}
	}
	return slices.DeleteFunc(all, func(p *Platform) bool { return len(names) > 0 && !picked[p] }), nil
}

// BuildEnv returns the settings that make the go command build for the platform.
func (p *Platform) BuildEnv() []string {
	env := []string{"GOOS=" + runtime.GOOS, "GOARCH=" + p.Arch}
	if p.Arch == "wasm" {
		env[0] = "GOOS=wasip1"
	}
	if p.level != "" {
		env = append(env, p.level)
	}
	return env
}

// host is how this machine runs a platform's programs, or why it cannot.
type host struct {
	emulator       []string // to put before the program
	emulated       string   // by what
	reason, remedy string
}

func (p *Platform) host() host {
	native := p.Arch == runtime.GOARCH || p.Arch == "386" && runtime.GOARCH == "amd64" && runtime.GOOS != "darwin"
	switch {
	case p.Arch == "wasm":
		return host{emulated: "wazero"}
	case p.NoFMA && native && !cpuid.CPU.Has(cpuid.FMA3):
		return host{reason: "this CPU has no FMA to hide", remedy: "use a newer CPU"}
	case native && (p.level != "GOAMD64=v3" || cpuid.CPU.X64Level() >= 3):
		return host{}
	case p.qemu == "":
		return host{reason: "32-bit x86 programs do not run here", remedy: "use x86-64 Linux or Windows"}
	case runtime.GOOS != "linux":
		return host{reason: "qemu runs single programs only on Linux", remedy: "run the check on Linux, in a container or in WSL"}
	}
	path := runs.Qemu(p.qemu)
	switch {
	case path == "":
		return host{reason: fmt.Sprintf("qemu-%s is not on PATH", p.qemu), remedy: "install qemu-user-static"}
	case p.Arch == "amd64":
		return host{emulator: []string{path, "-cpu", "max"}, emulated: filepath.Base(path)}
	}
	return host{emulator: []string{path}, emulated: filepath.Base(path)}
}

// describe says how the platform's leg is built and run.
func (p *Platform) describe(h host) string {
	settings := p.BuildEnv()[1:]
	switch {
	case p.Arch == "wasm":
		settings = p.BuildEnv()
	case p.NoFMA:
		settings = append(settings, "GODEBUG="+hideFMA)
	case p.noOpt:
		settings = append(settings, "-gcflags=all='"+noOptFlags+"'")
	}
	if h.emulated != "" {
		settings = append(settings, "under", h.emulated)
	}
	return strings.Join(settings, " ")
}

// Target says how this machine runs the platform's programs, or why it cannot.
func (p *Platform) Target(goVersion string) inquiry.Target {
	// CPU features that the user hides would make two legs one.
	debug := strings.Split(os.Getenv("GODEBUG"), ",")
	debug = slices.DeleteFunc(debug, func(s string) bool { return s == "" || strings.HasPrefix(s, "cpu.") })
	if p.NoFMA {
		debug = append(debug, hideFMA)
	}
	h := p.host()
	return inquiry.Target{
		Name: p.Name, How: goVersion + " " + p.describe(h), Emulated: h.emulated != "", Reason: h.reason, Remedy: h.remedy,
		Program: runs.Program{Emulator: h.emulator, Wasm: p.Arch == "wasm", Env: []string{"GODEBUG=" + strings.Join(debug, ",")}},
	}
}

const (
	hideFMA    = "cpu.fma=off"
	noOptFlags = "-N -l"
)
