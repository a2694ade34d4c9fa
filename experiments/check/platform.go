package check

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/ulplab/ulplab/sim"
)

// platform is a way to build and run a Go program.
type platform struct {
	name    string
	aliases []string
	arch    string
	level   string // such as GOAMD64=v3
	qemu    string // its name for the architecture
	fuses   bool   // the compiler may fuse a multiplication with an addition
	noFMA   bool   // the instruction is hidden from the running program
	noOpt   bool
	trait   string // what else sets it apart
}

// matrix starts with the native platform. A host that is not amd64 has no v1 to
// be native on, so its own architecture moves to the front.
func matrix() []*platform {
	list := []*platform{
		{name: "amd64-v1", aliases: []string{"amd64", "v1"}, arch: "amd64", level: "GOAMD64=v1", qemu: "x86_64"},
		{name: "amd64-nofma", aliases: []string{"nofma"}, arch: "amd64", level: "GOAMD64=v1", qemu: "x86_64", noFMA: true, trait: "the program is told that the CPU has no FMA"},
		{name: "amd64-v3", aliases: []string{"v3"}, arch: "amd64", level: "GOAMD64=v3", qemu: "x86_64", fuses: true},
		{name: "386", arch: "386", level: "GO386=sse2", trait: "int and uintptr have 32 bits"},
		{name: "wasm", aliases: []string{"wasip1"}, arch: "wasm"},
		{name: "arm64", arch: "arm64", qemu: "aarch64", fuses: true},
		{name: "riscv64", arch: "riscv64", qemu: "riscv64", fuses: true},
		{name: "ppc64le", arch: "ppc64le", qemu: "ppc64le", fuses: true},
		{name: "s390x", arch: "s390x", qemu: "s390x", fuses: true, trait: "memory is big-endian"},
	}
	native := &platform{name: runtime.GOARCH, arch: runtime.GOARCH, fuses: true}
	if i := slices.IndexFunc(list, func(p *platform) bool { return p.arch == runtime.GOARCH }); i >= 0 {
		native = list[i]
		list = slices.Delete(list, i, i+1)
	}
	plain := &platform{name: native.arch + "-noopt", aliases: []string{"noopt"}, arch: native.arch, level: native.level, fuses: native.fuses, noOpt: true}
	native.aliases = append(native.aliases, "native")
	return slices.Insert(slices.Insert(list, 2, plain), 0, native)
}

// Platforms returns the names of the platforms, the native one first.
func Platforms() (names []string) {
	for _, p := range matrix() {
		names = append(names, p.name)
	}
	return names
}

// pick returns the native platform and those with the given names.
func pick(names []string) ([]*platform, error) {
	all := matrix()
	picked := map[*platform]bool{all[0]: true}
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		i := slices.IndexFunc(all, func(p *platform) bool { return p.name == name || slices.Contains(p.aliases, name) })
		if i < 0 && name != "all" {
			return nil, &sim.ParamError{Name: "platforms", Takes: "all, or some of " + strings.Join(Platforms(), ", "), Got: name}
		}
		for j, p := range all {
			picked[p] = picked[p] || i < 0 || i == j
		}
	}
	return slices.DeleteFunc(all, func(p *platform) bool { return len(names) > 0 && !picked[p] }), nil
}

func (p *platform) buildEnv() []string {
	env := []string{"GOOS=" + runtime.GOOS, "GOARCH=" + p.arch}
	if p.arch == "wasm" {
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

func (p *platform) host() host {
	native := p.arch == runtime.GOARCH || p.arch == "386" && runtime.GOARCH == "amd64" && runtime.GOOS != "darwin"
	switch {
	case p.arch == "wasm":
		return host{emulated: "wazero"}
	case p.noFMA && native && !cpuid.CPU.Has(cpuid.FMA3):
		return host{reason: "this CPU has no FMA to hide", remedy: "use a newer CPU"}
	case native && (p.level != "GOAMD64=v3" || cpuid.CPU.X64Level() >= 3):
		return host{}
	case p.qemu == "":
		return host{reason: "32-bit x86 programs do not run here", remedy: "use x86-64 Linux or Windows"}
	case runtime.GOOS != "linux":
		return host{reason: "qemu runs single programs only on Linux", remedy: "run the check on Linux, in a container or in WSL"}
	}
	for _, name := range []string{"qemu-" + p.qemu + "-static", "qemu-" + p.qemu} {
		if path, err := exec.LookPath(name); err == nil && p.arch == "amd64" {
			return host{emulator: []string{path, "-cpu", "max"}, emulated: name}
		} else if err == nil {
			return host{emulator: []string{path}, emulated: name}
		}
	}
	return host{reason: fmt.Sprintf("qemu-%s is not on PATH", p.qemu), remedy: "install qemu-user-static"}
}

// describe says how the platform's leg is built and run.
func (p *platform) describe(h host) string {
	settings := p.buildEnv()[1:]
	switch {
	case p.arch == "wasm":
		settings = p.buildEnv()
	case p.noFMA:
		settings = append(settings, "GODEBUG="+hideFMA)
	case p.noOpt:
		settings = append(settings, "-gcflags=all='"+noOptFlags+"'")
	}
	if h.emulated != "" {
		settings = append(settings, "under", h.emulated)
	}
	return strings.Join(settings, " ")
}

const (
	hideFMA    = "cpu.fma=off"
	noOptFlags = "-N -l"
)
