package check

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/testenv"
)

// enterProgram makes a copy of a folder of testdata/programs the current one, and runs a command there.
func enterProgram(t *testing.T, name, prepare string) {
	if !testenv.HasV3() {
		testenv.Missing(t, "the expected causes are those of an amd64 machine with FMA")
	}
	testenv.Program(t, "gcc")
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/programs/"+name)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	shell(t, prepare)
}

func running(command string) Options {
	return Options{Command: strings.Fields(command), Workers: []int{1}, Repeats: 2}
}

func legOf(r *Result, name string) Leg {
	return r.Legs[slices.IndexFunc(r.Legs, func(l Leg) bool { return l.Name == name })]
}

const (
	buildC    = "gcc -O2 -g -ffp-contract=off sim.c -o sim -lm"
	buildCXX  = "g++ -O1 -g -ffp-contract=off sim.cpp -o sim"
	buildJava = "javac Sim.java"
	runJava   = "java -cp . Sim"
)

// Each program says in its first line what it does wrong. want is "" for one that is clean.
func TestTheLegsOfAProgramThatIsNotRebuilt(t *testing.T) {
	for _, c := range []struct{ name, prepare, command, want, advice string }{
		{"libm-c", buildC, "./sim", "math-library sim.c:18 main calls sin", "CORE-MATH"},
		{"clean-sin-unused", buildC, "./sim", "", ""},
		{"realloc", buildC, "./sim", "uninitialised", "realloc"},
		{"rand", buildC, "./sim", "standard-library sim.c:10 main calls rand; standard-library sim.c:11 main calls rand", "PCG"},
		{"pointer-set", buildCXX, "./sim", "address-order", "by an id"},
		{"rsqrt", buildC, "./sim", "estimate", "sim.c:17 rsqrtps"},
		{"libm-rust", "rustc -O -g sim.rs -o sim", "./sim", "math-library sim.rs:8 sim::main calls atan2; math-library sim.rs:9 sim::main calls sincos", "libm crate"},
		{"libm-python", "", "python3 sim.py", "math-library calls sin", "mpmath"},
		{"python-set", "", "python3 sim.py", "run-to-run map-order", "PYTHONHASHSEED"},
		{"clean-python", "", "python3 sim.py", "", ""},
		{"java-math", buildJava, runJava, "math-library", "StrictMath"},
		{"java-identity-hash", buildJava, runJava, "hash-order", "hashCode"},
		{"locale-java", buildJava, runJava, "environment", "Another locale"},
		{"clean-java", buildJava, runJava, "", ""},
		{"node-math", "", "node sim.js", "math-library calls Math.pow; math-library calls Math.sin", "engine"},
		{"locale-node", "", "node sim.js", "environment", "Another locale"},
		{"clean-node", "", "node sim.js", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if !strings.HasPrefix(c.prepare, "gcc") || c.name == "rsqrt" {
				testenv.OnlyInFull(t)
			}
			testenv.Program(t, strings.Fields(cmp.Or(c.prepare, c.command))[0])
			enterProgram(t, c.name, c.prepare)
			r := run(t, running(c.command))
			if c.want == "" {
				expectText(t, r, analysis.Same, "Varied:")
				return
			}
			expectCauses(t, r, c.want)
			expectText(t, r, analysis.Diverged, c.advice)
		})
	}
}

func TestTheLegsOfABuild(t *testing.T) {
	testenv.OnlyInFull(t)
	for _, c := range []struct{ name, build, legs, want string }{
		{"sort-ties", buildCXX, "other-stdlib", "standard-library"},
		{"clean-cpp", buildCXX, "other-stdlib 32-bit", ""},
		{"long-32", buildC, "32-bit", "word-size"},
		{"march-native", "clang -O2 -march=native sim.c -o sim", "debug", "fma sim.c:16 step from sim.c:23"},
		{"march-native", "x86_64-linux-gnu-gcc -O2 sim.c -o sim", "fma", "fma sim.c:16 step from sim.c:23"},
		{"fortran-unset", "gfortran -O2 sim.f90 -o sim", "stack-filled", "uninitialised sim.f90 main"},
		{"float-to-int", buildC, "arm64", "conversion sim.c:12 main"},
		{"libmvec-pow", "gfortran -O3 sim.f90 -o sim", "debug", "math-library sim.f90:9 compress calls pow from sim.f90:22; compiler-flag -ftree-vectorize -O3 sim.f90 compress"},
		{"fma-function-name", "g++ -O2 sim.cpp -o sim", "fma", "fma sim.cpp:15 pull from sim.cpp:22"},
		{"fp-model-strict", "clang -O2 -ffp-model=strict sim.c -o sim", "fma gcc arm64", ""},
		{"precompiled-header", "make", "debug clang", ""},
		{"cargo", "cargo build --offline --release && cp target/release/sim .", "rust-opt", ""},
		{"linker-wl", "cc -O2 -c force.c && ar rcs libforce.a force.o && cc sim.c -Wl,-L.,-lforce -o sim", "fma", "fma force.c:3 pull"},
		{"linker-wl", "libtool --tag=CC --mode=compile cc -O2 -c force.c && libtool --tag=CC --mode=link cc force.lo -rpath /usr/lib -o libforce.la && " +
			"libtool --tag=CC --mode=link cc sim.c libforce.la -o sim", "fma", "fma force.c:3 pull"},
	} {
		t.Run(c.name, func(t *testing.T) {
			testenv.Program(t, strings.Fields(c.build)[0])
			enterProgram(t, c.name, "")
			r := run(t, building(c.build, strings.Fields(c.legs)...))
			if c.want == "" {
				expectText(t, r, analysis.Same)
			} else {
				expectCauses(t, r, c.want)
			}
			if sarif := string(r.SARIF(".", ".")); c.name == "sort-ties" && !(strings.Contains(sarif, "only a candidate") && strings.Contains(sarif, `"startLine": 16`)) {
				t.Error(sarif)
			}
		})
	}
}

func TestALibraryFromAnEarlierBuildIsSeenHoweverItIsLinked(t *testing.T) {
	enterProgram(t, "linker-wl", "cc -O2 -c force.c && ar rcs libforce.a force.o && echo 'INPUT(libforce.a)' >script.ld")
	for _, link := range []string{"-L. -Wl,-lforce", "-Xlinker libforce.a", "-Wl,-L,.,--library=force", "script.ld"} {
		expectText(t, run(t, building("cc sim.c "+link+" -o sim", "fma")), analysis.Inconclusive, "would not reach libforce.a")
	}
}

func TestAnOpenMPReductionGetsItsLine(t *testing.T) {
	enterProgram(t, "openmp-reduction", buildC+" -fopenmp")
	o := running("./sim")
	o.Workers = []int{1, 2}
	r := run(t, o)
	expectCauses(t, r, "workers sim.c:17 main")
	expectText(t, r, analysis.Diverged, "OpenMP reduction")
}

func TestALegCountsOnlyIfItActed(t *testing.T) {
	enterProgram(t, "clean-sin-unused", buildC+" && cc -static sim.c -o static -lm")
	r := run(t, running("./sim"))
	expectText(t, r, analysis.Same, "Same: 5 legs agree", "4 had nothing to act on")
	for name, want := range map[string]Outcome{"other-libm": Agrees, "other-libc": NothingToActOn, "one-core": NothingToActOn, "zone-and-locale": NothingToActOn} {
		if l := legOf(r, name); l.Outcome != want {
			t.Errorf("%s: got %+v, want %s", name, l, want)
		}
	}
	if got := legOf(r, "other-libm").Evidence; !strings.Contains(got, "50 results of sin") { // one a tick, and each power is exact
		t.Error(got)
	}
	for _, command := range []string{"./static", "env ./static", "env -u LD_PRELOAD ./sim"} {
		o := running(command)
		expectText(t, run(t, o), analysis.Inconclusive, "not-reached", "--skip other-libm")
		o.Skip = []string{"other-libm", "other-libc", "heap-filled", "heap-negative", "heap-falling"}
		expectText(t, run(t, o), analysis.Same, "Skipped: other-libm")
	}
}

func TestTheLocaleHasADecimalCommaAndItsOwnOrder(t *testing.T) {
	for _, expression := range []string{`atof("1.5") == 1.5`, `strcoll("a", "B") > 0`, `toupper('i') == 'I'`} {
		t.Run(expression, func(t *testing.T) {
			enterProgram(t, "rand", "")
			writeFiles(t, ".", "sim.c", `#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    setlocale(LC_ALL, "");
    for (int tick = 0; tick < 5; tick++) printf("tick %d checksum 0xAB%d%d\n", tick, tick, `+expression+`);
}`)
			t.Setenv("LC_ALL", "C")
			shell(t, buildC)
			expectCauses(t, run(t, running("./sim")), "environment")
		})
	}
}

func TestASyncTestFailsAFaultyRollback(t *testing.T) {
	for name, want := range map[string]analysis.Verdict{"rollback": analysis.Diverged, "clean-rollback": analysis.Same, "clean-sin-unused": analysis.Inconclusive} {
		t.Run(name, func(t *testing.T) {
			enterProgram(t, name, buildC)
			o := running("./sim")
			if name == "rollback" {
				expectText(t, run(t, o), analysis.Same, "with --synctest")
			}
			o.Reading.SyncTest = true
			if r := run(t, o); r.Verdict != want || want == analysis.Diverged && r.FirstDivergentTick != analysis.At(20) {
				t.Error(r.Report().Text())
			}
		})
	}
}

func TestEachInputIsCheckedAndSARIFHasTheLine(t *testing.T) {
	enterProgram(t, "rand", "mkdir 'my src' && sed 's/main(void)/main(int n, char **args)/; s/rand() % 6/atoi(args[1]) == 3 ? rand() % 6 : tick % 6/; s/ + rand() % 100//' sim.c >'my src/sim.c' && cc -g 'my src/sim.c' -o sim")
	o := running("./sim {seed}")
	o.Grid = []string{"seed=1..2"}
	expectText(t, run(t, o), analysis.Same, "over 100 ticks of 2 inputs")
	o.Grid = []string{"seed=1..9"}
	r := run(t, o)
	expectText(t, r, analysis.Diverged, "This is for the input seed=3. Inputs checked: 3.")
	var log struct {
		Version string
		Runs    []sarifRun
	}
	if err := json.Unmarshal(r.SARIF(".", "sim"), &log); err != nil || log.Version != "2.1.0" {
		t.Fatal(err, log)
	}
	result := log.Runs[0].Results[0]
	if at := result.Locations[0].Physical; result.Rule != "standard-library" || at.Artifact.URI != "my%20src/sim.c" || at.Region.StartLine != 10 {
		t.Errorf("got %+v", result)
	}
}

func TestCodeThatOnlyALaterInputLoadsCounts(t *testing.T) {
	const both = "cc host.c -o sim -ldl && cc -shared -fPIC -ffp-contract=off step.c -o new.so"
	keep := enter(t, "clean", "host.c", host, "step.c", fusedStep)
	shell(t, "cc -shared -fPIC step.c -o old.so")
	keep()
	o := building(both, "debug")
	o.Command, o.Grid = []string{"./sim", "./{plugin}.so"}, []string{"plugin=new,old"}
	expectText(t, run(t, o), analysis.Inconclusive, "would not reach old.so")
}

func TestALegThatTheLanguagesLackCannotBePicked(t *testing.T) {
	enter(t, "clean")
	if _, err := Run(t.Context(), building("make", "other-stdlib")); err == nil || !strings.Contains(err.Error(), "this build's languages") {
		t.Error(err)
	}
}

// The first function leaves random bytes on the stack, where the second has a variable that it never sets.
func TestAnUnsetLocalIsFoundWhereItMakesRunsDiffer(t *testing.T) {
	const step = `#include <sys/random.h>
static void leave(void) { unsigned char bytes[256]; getrandom(bytes, sizeof bytes, 0); }
static double take(void) { unsigned char bytes[256]; unsigned n = 0; for (int i = 64; i < 128; i++) n = n * 31 + bytes[i]; return n; }
double step(double x) { leave(); return x + take(); }`
	enter(t, "clean", "sim.c", drift, "step.c", step)
	r := run(t, building("$CC -O0 sim.c step.c -o sim", "stack-filled"))
	expectCauses(t, r, "uninitialised step.c step")
	expectText(t, r, analysis.Diverged, "Two runs of base")
}
