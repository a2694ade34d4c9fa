// Package prebuilt is the toolchain of a program that comes without its source. Its experiments
// change only how glibc behaves for the program.
package prebuilt

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/words"
)

// Toolchain implements [inquiry.Toolchain].
type Toolchain struct {
	*inquiry.Inquiry
	How   string // the program is built or run
	Built inquiry.Built
}

// The names of the legs.
const (
	Base    = "base"
	LibmLeg = "libm-no-fma"
)

func hasGlibc() bool {
	return runtime.GOOS == "linux" && exec.Command("getconf", "GNU_LIBC_VERSION").Run() == nil
}

// tuned returns the setting that adds a tunable to the user's own.
func tuned(tunable string) string {
	return "GLIBC_TUNABLES=" + strings.TrimPrefix(os.Getenv("GLIBC_TUNABLES")+":"+tunable, ":")
}

// Before glibc 2.33 the features' names end in _Usable.
const withoutFMA = "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2,-FMA_Usable,-FMA4_Usable,-AVX2_Usable"

// filledWith returns the settings under which malloc fills memory with a byte. Blocks from its
// per-thread cache would not be filled, so that is off.
func filledWith(b byte) []string {
	return []string{fmt.Sprint("MALLOC_PERTURB_=", ^b), tuned("glibc.malloc.tcache_count=0")}
}

// filling is a leg whose fresh heap memory holds one byte.
type filling struct {
	leg  string
	junk byte
}

// fillings give a large number of either sign, as a float, as a double and as an integer. A test
// such as x < 0 tells only one of them from zero.
var fillings = []filling{{"heap-filled", 0x5A}, {"heap-negative", 0xDA}}

// Targets implements [inquiry.Toolchain].
func (t *Toolchain) Targets() []inquiry.Target {
	like := func(name string, env ...string) inquiry.Target {
		return inquiry.Target{Name: name, How: "the same, with " + words.Command(env...), Program: runs.Program{Env: env}}
	}
	targets := []inquiry.Target{like(LibmLeg, tuned(withoutFMA))}
	if runtime.GOARCH != "amd64" || !cpuid.CPU.Has(cpuid.FMA3) {
		targets[0].Reason, targets[0].Remedy = "glibc has no FMA to hide on this processor", "use an x86-64 processor that has it"
	}
	for _, f := range fillings {
		heap := like(f.leg, filledWith(f.junk)...)
		heap.IfItFails = "look for memory from malloc or new that is read before it is written, or after it is freed"
		targets = append(targets, heap)
	}
	if !hasGlibc() {
		for i := range targets {
			targets[i].Reason, targets[i].Remedy = "it needs Linux with glibc", "run the check there, in a container or in WSL"
		}
	}
	return slices.Insert(targets, 0, inquiry.Target{Name: Base, How: t.How})
}

// Build implements [inquiry.Toolchain].
func (t *Toolchain) Build(context.Context, string, []string) (inquiry.Built, error) {
	return t.Built, nil
}

// Suspects implements [inquiry.Toolchain].
func (t *Toolchain) Suspects(reference *inquiry.Subject, subjects []*inquiry.Subject) (suspects []inquiry.Suspect) {
	for _, s := range subjects {
		if s.Name == LibmLeg {
			suspects = append(suspects, &mathCalls{Toolchain: t, reference: reference, subject: s})
		}
		for _, f := range fillings {
			if s.Name == f.leg {
				suspects = append(suspects, &heap{t, s, f.junk})
			}
		}
	}
	return suspects
}

// Dispatch is what no leg varies, since all run on this processor or are built for another.
const Dispatch = "code outside libm that is picked by the processor at run time, as in BLAS or gfortran's matmul"

// NotTried implements [inquiry.Toolchain].
func (*Toolchain) NotTried() []string {
	return []string{
		"another compiler, other compiler flags or another processor, which --build tries for C, C++ and Fortran", Dispatch,
		"another operating system or C library",
	}
}

// Hint implements [inquiry.Toolchain].
func (*Toolchain) Hint(_ context.Context, _ runs.Side, targets []string, f *inquiry.Finding) error {
	if slices.Contains(targets, fillings[0].leg) {
		f.Advice = "What the memory holds makes no difference, but with it filled malloc also returns other addresses. " +
			"Look for objects that are sorted or hashed by their address."
	}
	return nil
}

// The rest of [inquiry.Toolchain] needs source.

func (*Toolchain) Force(context.Context, runs.Side) (inquiry.Forced, error) {
	return inquiry.Forced{}, nil
}
func (*Toolchain) Fix(context.Context) (inquiry.Fixed, error) { return inquiry.Fixed{}, nil }

//go:embed preload/*.c
var sources embed.FS

// preload compiles one of the sources, and returns the program with that loaded ahead of all other libraries.
func (t *Toolchain) preload(ctx context.Context, p runs.Program, name string) (runs.Program, error) {
	text, _ := sources.ReadFile("preload/" + name + ".c") // the names are ours
	library := "ulplab-" + name + ".so"
	cmd := exec.CommandContext(ctx, "cc", "-O1", "-w", "-shared", "-fPIC", "-fno-builtin", "-U_FORTIFY_SOURCE", "-x", "c", "-",
		"-o", filepath.Join(t.Scratch(), library), "-Wl,--no-as-needed", "-lm", "-ldl")
	cmd.Stdin = bytes.NewReader(text)
	if cmd.Run() != nil {
		return p, cmp.Or(ctx.Err(), fmt.Errorf("%w: it needs a C compiler called cc, for a small library", inquiry.ErrUndecided))
	}
	// LD_PRELOAD cannot hold a path with a space, so the folder goes elsewhere.
	env := slices.Concat(os.Environ(), p.Env)
	first := func(variable, value string) string {
		return variable + "=" + strings.TrimSuffix(value+":"+launch.Getenv(env, variable), ":")
	}
	return p.With(first("LD_PRELOAD", library), first("LD_LIBRARY_PATH", t.Scratch())), nil
}
