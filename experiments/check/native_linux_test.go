package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/testenv"
)

const cmakeBuild = "cmake -S . -B build && cmake --build build"

// enter makes a copy of a native example the current folder, with further files as pairs of name and text.
// When the test ends, nothing in the folder may have changed since the last call of the returned function.
func enter(t *testing.T, example string, files ...string) (keep func()) {
	if !testenv.HasV3() {
		testenv.Missing(t, "the expected causes are those of an amd64 machine with FMA")
	}
	for _, program := range []string{"make", "gcc", "addr2line"} {
		testenv.Program(t, program)
	}
	dir := filepath.Join(t.TempDir(), "my project")
	err := os.CopyFS(dir, os.DirFS("../../examples/native/"+example))
	if err != nil {
		t.Fatal(err)
	}
	writeFiles(t, dir, files...)
	t.Chdir(dir)
	var before []string
	keep = func() { before = listing(t, dir) }
	keep()
	t.Cleanup(func() {
		after := listing(t, dir)
		if !slices.Equal(before, after) {
			t.Errorf("the user's folder was\n%v\nand now is\n%v", before, after)
		}
	})
	return keep
}

func listing(t *testing.T, dir string) (files []string) {
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			files = append(files, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func shell(t *testing.T, command string) {
	t.Helper()
	printed, err := exec.Command("sh", "-c", command).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, printed)
	}
}

func building(command string, platforms ...string) Options {
	return Options{Build: command, Command: []string{"./sim"}, Platforms: platforms, Workers: []int{1}, Repeats: 2}
}

// expectCauses compares all that the causes name, with "; " between them.
func expectCauses(t *testing.T, r *Result, want string) {
	t.Helper()
	var causes []string
	for _, c := range r.Causes {
		parts := []string{string(c.Kind), string(c.Mechanism), c.Flag, c.PartOf, c.File, c.Function}
		if c.Line > 0 {
			parts[4] = fmt.Sprint(c.File, ":", c.Line)
		}
		for _, call := range c.Calls {
			parts = append(parts, "calls "+call.Function)
		}
		for _, frame := range c.Frames[min(len(c.Frames), 1):] {
			parts = append(parts, "from "+frame.String())
		}
		causes = append(causes, strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
	}
	got := strings.Join(causes, "; ")
	if r.Verdict != analysis.Diverged || got != want {
		t.Errorf("want %s\n got %s\n%s", want, got, r.Report().Text())
	}
}

func expectText(t *testing.T, r *Result, verdict analysis.Verdict, texts ...string) {
	t.Helper()
	report := strings.Join(strings.Fields(r.Report().Text()), " ")
	isMissing := func(text string) bool { return !strings.Contains(report, text) }
	if r.Verdict != verdict || slices.ContainsFunc(texts, isMissing) {
		t.Errorf("want %s and %q, got\n%s", verdict, texts, r.Report().Text())
	}
}

func TestEachNativeExampleGetsItsCauseAndNoOther(t *testing.T) {
	for example, want := range map[string]string{
		"fma":           "fma sim.c:8 main",
		"fast-math":     "compiler-flag -fassociative-math -ffast-math sum.c careful_sum",
		"builtin":       "compiler-flag -fbuiltin -O2 sim.c main",
		"compiler":      "compiler sim.c main",
		"math-library":  "math-library sim.c:12 main calls sin",
		"uninitialised": "uninitialised",
		"run-to-run":    "run-to-run clock",
		"inline":        "fma vec.hpp:8 dot(Vec, Vec) from sim.cpp:11",
		"fortran":       "fma sim.f90:9 spread_heat",
	} {
		t.Run(example, func(t *testing.T) {
			enter(t, example)
			o := building("make -j4", testenv.Pick([]string{"debug", "fma"}, nil)...)
			switch example {
			case "inline":
				testenv.Program(t, "cmake")
				o.Build, o.Command = cmakeBuild, []string{"build/sim"}
			case "fortran":
				testenv.Program(t, "gfortran")
			case "compiler":
				testenv.Program(t, "clang")
				o.Platforms = nil
			}
			expectCauses(t, run(t, o), want)
		})
	}
}

func TestWithoutContractionEveryLegAgrees(t *testing.T) {
	for example, build := range map[string]string{"clean": "make", "fma": `make CFLAGS="-O2 -ffp-contract=off"`} {
		t.Run(example, func(t *testing.T) {
			enter(t, example)
			for _, program := range []string{"clang", "aarch64-linux-gnu-gcc", "qemu-aarch64-static"} {
				testenv.Program(t, program)
			}
			r := run(t, building(build, "all"))
			expectText(t, r, analysis.Same, "Not tried", "another operating system")
			for _, name := range []string{"heap-filled", "heap-falling", "stack-filled", "debug", "fma", "clang", "arm64"} {
				if !slices.Contains(r.Groups[0].Legs, name) {
					t.Errorf("%s is not among %v", name, r.Groups[0].Legs)
				}
			}
		})
	}
}

func TestX87IsALegOnRequest(t *testing.T) {
	enter(t, "clean")
	expectCauses(t, run(t, building("make", "x87")), "compiler-flag -mfpmath=387 sim.c main")
}

// drift prints a value that a function of another file steps.
const drift = `#include <stdio.h>
double step(double);
int main(void) {
    double x = 0.3;
    for (int tick = 0; tick <= 50; tick++, x = step(x)) printf("tick %d body 0 x=%.17g\n", tick, x);
}`

const fusedStep = "double step(double x) {\n return x * 0.93 + 0.1;\n}\n"

func TestTheLineIsFoundHoweverItIsBuilt(t *testing.T) {
	testenv.OnlyInFull(t)
	for name, build := range map[string]string{
		"response file":  `$CC @flags -c "the lib/step one.c" && $CC @objects sim.c`,
		"archive":        `$CC -O2 -c "the lib/step one.c" && ar rcs libstep.a *.o && $CC sim.c -L. -lstep -o sim`,
		"shared library": `cc -O2 -shared -fPIC "the lib/step one.c" -o libstep.so && cc sim.c -L. -lstep -Wl,-rpath,'$ORIGIN' -o sim`,
		"stripped":       `gcc -O2 -s sim.c "the lib/step one.c" -o made && strip made && mv made sim`,
		"static":         `$CC -O2 -static sim.c "the lib/step one.c" -o sim`,
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, "clean", "sim.c", drift, "the lib/step one.c", fusedStep, "flags", "-O2\r\n'-DNAME=a b'\r\n", "objects", `step\ one.o -o "sim"`)
			expectCauses(t, run(t, building(build, "fma")), "fma the lib/step one.c:2 step")
		})
	}
}

func TestLegsWithOtherOutputsGetSeparateCauses(t *testing.T) {
	enter(t, "fast-math", "sim.c", strings.Replace(drift, "step(x))", "step(careful_sum((double[]){x, 1e-17, 1e-17, 3e-17, 4e-17}, 5)))", 1), "step.c", fusedStep)
	const build = "$CC -O2 -ffast-math -ffp-contract=off -c sum.c && $CC -O2 -include sum.h sim.c step.c sum.o -o sim"
	r := run(t, building("echo 'double careful_sum(const double *, int);' >sum.h && "+build, "debug", "fma"))
	expectCauses(t, r, "compiler-flag -fassociative-math -ffast-math sum.c careful_sum; fma step.c:2 step")
}

func TestLinkTimeOptimisationGivesACoarserAnswerAndSaysWhy(t *testing.T) {
	testenv.OnlyInFull(t)
	enter(t, "fast-math")
	r := run(t, building(`make CFLAGS="-O2 -flto -ffast-math"`, "debug"))
	expectCauses(t, r, "compiler-flag -fassociative-math -ffast-math sum.c")
	expectText(t, r, analysis.Diverged, "link-time optimisation")
}

func TestCodeThatTheWrapperDidNotCompileIsNeverAPass(t *testing.T) {
	for name, c := range map[string]struct{ before, build, foreign string }{
		"compiler by its path": {"true", `$(command -v -p gcc) sim.c step.c -o sim`, "sim"},
		"one file by path":     {"true", `$(command -v -p gcc) -c step.c && $CC sim.c step.o -o sim`, "step.o"},
		"object left behind":   {"gcc -c step.c", "$CC sim.c step.o -o sim", "step.o"},
		"archive left behind":  {"gcc -c step.c && ar rcs libstep.a step.o", "$CC sim.c -L. -lstep -o sim", "libstep.a"},
		"nothing is built":     {"gcc sim.c step.c -o sim", "true", "sim"},
	} {
		t.Run(name, func(t *testing.T) {
			keep := enter(t, "clean", "sim.c", drift, "step.c", fusedStep)
			shell(t, c.before)
			keep()
			expectText(t, run(t, building(c.build, "fma")), analysis.Inconclusive, "would not reach "+c.foreign)
		})
	}
}

func TestAFolderThatWasBuiltBeforeIsBuiltAgain(t *testing.T) {
	keep := enter(t, "fma")
	shell(t, "make")
	keep()
	expectCauses(t, run(t, building("make", "fma")), "fma sim.c:8 main")
}

func TestAConfiguredBuildFolderGivesItsOptionsAndIsLeftAlone(t *testing.T) {
	testenv.OnlyInFull(t)
	keep := enter(t, "fast-math", "CMakeLists.txt", "cmake_minimum_required(VERSION 3.13)\nproject(sim C)\nadd_executable(sim sim.c sum.c)\n")
	shell(t, testenv.Program(t, "cmake")+" -S . -B build -DCMAKE_C_FLAGS=-Ofast")
	keep()
	o := building(cmakeBuild, "debug")
	o.Command = []string{"build/sim"}
	expectCauses(t, run(t, o), "compiler-flag -fassociative-math -Ofast sum.c careful_sum")
	o.Build = "cmake --build build"
	_, err := Run(t.Context(), o)
	if err == nil || !strings.Contains(err.Error(), "has to configure too") {
		t.Error(err)
	}
}

// host loads step from the library that its first argument names.
const host = `#include <dlfcn.h>
#include <stdio.h>
int main(int n, char **args) {
    double x = 0.3, (*step)(double) = dlsym(dlopen(args[1], RTLD_NOW), "step");
    for (int tick = 0; tick <= 50; tick++, x = step(x)) printf("tick %d body 0 x=%.17g\n", tick, x);
}`

func TestOnlyCodeThatReallyRunsCounts(t *testing.T) {
	const hostOnly, both = "$CC host.c -o sim -ldl", "$CC host.c -o sim -ldl && $CC -shared -fPIC step.c -o step.so"
	keep := enter(t, "clean", "host.c", host, "step.c", fusedStep)
	here, _ := os.Getwd()
	shell(t, "CC=gcc; "+both+" && mkdir lib && gcc -O1 -shared -fPIC step.c -o lib/step.so")
	keep()
	for name, c := range map[string]struct {
		build, stale string
		command      []string
	}{
		"a plugin that is rebuilt":      {both, "", []string{"./sim", "./step.so"}},
		"a plugin that is not":          {hostOnly, "step.so", []string{"./sim", "./step.so"}},
		"an installed copy":             {both, "lib/step.so", []string{"./sim", "lib/step.so"}},
		"a plugin by its full path":     {both, "step.so", []string{"./sim", here + "/step.so"}},
		"a launcher that leaves it all": {both + " && rm -r lib", "sim and step.so", []string{"sh", "-c", `cd "$0" && ./sim ./step.so`, here}},
	} {
		t.Run(name, func(t *testing.T) {
			o := building(c.build, "fma")
			o.Command = c.command
			if c.stale == "" {
				expectCauses(t, run(t, o), "fma step.c:2 step")
			} else {
				expectText(t, run(t, o), analysis.Inconclusive, "would not reach "+c.stale)
			}
		})
	}
}

func TestAMakefileWithTheFoldersFullPathWorksOnTheCopy(t *testing.T) {
	keep := enter(t, "fma")
	here, _ := os.Getwd()
	writeFiles(t, here, "Makefile", "ROOT = "+here+"\nsim:\n\tdate >'$(ROOT)/built'\n\t$(CC) -O2 '$(ROOT)/sim.c' -o '$(ROOT)/sim'\n")
	keep()
	expectCauses(t, run(t, building("make", "fma")), "fma sim.c:8 main")
}

func TestWhatOnlySomeCompilersAndProcessorsShow(t *testing.T) {
	testenv.OnlyInFull(t)
	for _, c := range []struct{ step, flags, leg, needs, want string }{
		{fusedStep, "-ffp-contract=on", "fma", "clang", "fma step.c:2 step"},
		{"double step(double x) { return x + (char)(x * 999); }", "", "arm64", "aarch64-linux-gnu-gcc", "compiler-flag -funsigned-char step.c step"},
		{"#include <stdlib.h>\ndouble step(double x) { return x + 1 + (((double *)malloc(64))[3] < 0); }", "-O0", "debug", "gcc", "uninitialised"},
	} {
		t.Run(c.want, func(t *testing.T) {
			enter(t, "clean", "sim.c", drift, "step.c", c.step)
			testenv.Program(t, c.needs)
			expectCauses(t, run(t, building("$CC -O2 "+c.flags+" sim.c step.c -o sim", c.leg)), c.want)
		})
	}
}

func TestABuildThatFailsIsAnErrorThatQuotesIt(t *testing.T) {
	enter(t, "clean", "broken.c", "int main(void) { return missing; }")
	here, _ := os.Getwd()
	for build, want := range map[string]string{
		"$CC broken.c -o sim":                    "broken.c:1:25: error",
		"make nothing":                           "No rule to make target",
		"true":                                   "leaves no program",
		"make -C '" + here + "'":                 "would change your folder",
		`$CC sim.c -o "$USERS_FOLDER/sim" -lm`:   "in your own folder",
		"echo \"'-O2\" >flags; $CC @flags sim.c": "open quote",
	} {
		t.Setenv("USERS_FOLDER", here)
		_, err := Run(t.Context(), building(build))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", build, want, err)
		}
	}
}

func TestALegThatDoesNotBuildIsNoPass(t *testing.T) {
	enter(t, "clean", "guard.h", "#ifndef __OPTIMIZE__\n#error optimise me\n#endif\n")
	expectText(t, run(t, building(`make CPPFLAGS="-include guard.h"`, "debug")), analysis.Inconclusive, "optimise me")
}

// The build holds a pipe open, so reading it ends only once the build and its children are gone.
func TestAnInterruptEndsTheBuildAndLeavesNoCopy(t *testing.T) {
	enter(t, "clean")
	fifo, scratch := filepath.Join(t.TempDir(), "held"), t.TempDir()
	err := syscall.Mkfifo(fifo, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", scratch)
	ctx, interrupt := context.WithCancel(t.Context())
	gone := make(chan error)
	go func() {
		held, err := os.Open(fifo)
		interrupt()
		if err == nil {
			_, err = io.Copy(io.Discard, held)
			held.Close()
		}
		gone <- err
	}()
	o := building("exec 3>'" + fifo + "'; sleep 1000 & sleep 1000")
	o.AllowWrite = []string{fifo}
	_, err = Run(ctx, o)
	left, _ := os.ReadDir(scratch)
	if !errors.Is(err, context.Canceled) || <-gone != nil || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}

func TestSineAndCosineAreNamedAsTheSourceHasThem(t *testing.T) {
	const step = `#include <math.h>
double turns;
double step(double x) {
    for (int i = 0; i < 300; i++) {
        turns += cos(x) > 0.5;
        x = 4 * sin(x);
    }
    return x;
}`
	enter(t, "clean", "sim.c", drift, "step.c", step)
	expectCauses(t, run(t, building("$CC -O2 sim.c step.c -o sim -lm", "debug")), "math-library step.c:6 step calls sin")
}

func TestABinaryGetsItsCauseWithoutARebuild(t *testing.T) {
	const fromEntropy = "#include <sys/random.h>\ndouble step(double x) { unsigned r; getrandom(&r, sizeof r, 0); return x + r; }"
	const fromAddress = "double step(double x) { return x + ((unsigned long)&x >> 12) % 100003; }"
	for name, c := range map[string]struct{ example, build, want string }{
		"libm":             {"math-library", "cc -O2 -g sim.c -o sim -lm", "math-library sim.c:12 main calls sin"},
		"libm, stripped":   {"math-library", "cc -O2 -s sim.c -o sim -lm", "math-library calls sin"},
		"heap":             {"uninitialised", "make", "uninitialised"},
		"clock":            {"run-to-run", "make", "run-to-run clock"},
		"random bytes":     {"clean", "cc drift.c entropy.c -o sim", "run-to-run random"},
		"a stack variable": {"clean", "cc drift.c address.c -o sim", "run-to-run address"},
	} {
		t.Run(name, func(t *testing.T) {
			keep := enter(t, c.example, "drift.c", drift, "entropy.c", fromEntropy, "address.c", fromAddress)
			if c.want == "run-to-run address" && exec.Command("setarch", "-R", "true").Run() != nil {
				c.want = "run-to-run" // a container may forbid fixed addresses
			}
			shell(t, c.build)
			keep()
			expectCauses(t, run(t, building("")), c.want)
		})
	}
}
