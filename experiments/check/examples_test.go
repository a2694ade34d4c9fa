package check

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/testenv"
)

func needV3(t *testing.T) {
	t.Parallel()
	if !testenv.HasV3() {
		testenv.Missing(t, "the expected causes are those of an amd64 machine with FMA that runs 386 programs")
	}
}

func run(t *testing.T, o Options) *Result {
	t.Helper()
	r, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// causes returns "kind:line" for each cause.
func causes(r *Result) string {
	var list []string
	for _, c := range r.Causes {
		list = append(list, fmt.Sprintf("%s:%d", c.Kind, c.Line))
	}
	return strings.Join(list, " ")
}

func TestEachExampleGetsItsCause(t *testing.T) {
	for name, want := range map[string]string{
		"run-to-run": "run-to-run:15", "workers": "workers:0", "fma": "fma:9 fma:10",
		"math-library": "math-library:15 math-library:16", "conversion": "conversion:11", "platform": "platform:0",
	} {
		t.Run(name, func(t *testing.T) {
			needV3(t)
			if name == "conversion" || name == "platform" { // they show only on other architectures
				testenv.OnlyInFull(t)
			}
			// Each further architecture would cost a build of the standard library for each experiment.
			platforms := []string{"nofma", "v3"}
			if testenv.IsFull() {
				testenv.Program(t, "qemu-aarch64-static")
				platforms = append(platforms, "386", "wasm", "arm64")
			}
			r := run(t, Options{Package: "../../examples/" + name, Platforms: platforms})
			if r.Verdict != analysis.Diverged || causes(r) != want {
				t.Fatalf("want %s, got\n%s", want, r.Report().Text())
			}
			c := r.Causes[0]
			isRight, hasMore := map[string]bool{
				"fma":          c.Fix == "v += float64(push * dt)",
				"math-library": slices.Equal(c.Calls, []Call{{"math.Sin", c.File, 15}}),
				"conversion":   c.Tick == analysis.At(118), // 1.2 to that power is the first past 2³¹
				"platform":     len(c.Candidates) == 1 && c.Candidates[0].Line == 11 && strings.Contains(c.Advice, "int64"),
			}[name]
			if hasMore && !isRight {
				t.Errorf("got %+v", c)
			}
			if _, err := r.Report().HTML(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestWhatIsCleanPassesOnEveryLeg(t *testing.T) {
	testenv.OnlyInFull(t)
	for name, args := range map[string][]string{"clean": nil, "models": {"-bodies", "700", "-ticks", "40"}} {
		t.Run(name, func(t *testing.T) {
			needV3(t)
			testenv.Program(t, "qemu-s390x-static")
			r := run(t, Options{Package: "../../examples/" + name, Command: args, Platforms: []string{"all"}})
			if r.Verdict != analysis.Same || len(r.Groups) != 1 || slices.ContainsFunc(Platforms(), func(p string) bool { return !slices.Contains(r.Groups[0].Legs, p) }) {
				t.Error(r.Report().Text())
			}
		})
	}
}

func TestLegsTellContractionApartInC(t *testing.T) {
	needV3(t)
	build := func(contract string) []string {
		program := filepath.Join(t.TempDir(), "spring.exe")
		if out, err := exec.Command(testenv.Program(t, "gcc"), "-O2", "-mfma", "-ffp-contract="+contract, "-o", program, "../../examples/contract/spring.c").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return []string{program}
	}
	r := run(t, Options{Command: build("off"), Legs: []Variant{{Name: "fast", Command: build("fast")}, {Name: "off", Command: build("off")}}})
	if causes(r) != "platform:0" || len(r.Groups) != 2 || !slices.Equal(r.Groups[1].Legs, []string{"fast"}) {
		t.Error(r.Report().Text())
	}
}
