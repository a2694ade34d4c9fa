package check

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/testenv"
)

// module writes a module whose main prints x after each of 50 steps.
func module(t *testing.T, files ...string) string {
	dir := t.TempDir()
	files = slices.Insert(files, 0, "go.mod", "module example.com/game\ngo 1.24\n", "main.go", `package main
import "fmt"
func main() {
	x := 0.3
	for tick := range 50 {
		fmt.Printf("tick %d body 0 x=%.17g\n", tick, x)
		x = step(x)
	}
}`)
	writeFiles(t, dir, files...)
	return dir
}

// writeFiles takes pairs of a name and a text.
func writeFiles(t *testing.T, dir string, files ...string) {
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, pair[0])
		os.MkdirAll(filepath.Dir(path), 0o777)
		err := os.WriteFile(path, []byte(pair[1]), 0o666)
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestLinesAreFoundAndFixedThroughInliningAndTheUsersFlags(t *testing.T) {
	needV3(t)
	dir := module(t, "step.go", `//go:build real
package main
import "example.com/game/vec"
var gain = "unset"
func step(x float64) float64 {
	if gain != "set" { panic("the linker's flags were lost") }
	drag := x * 0.93
	drag += 0.13
	return float64(vec.Axpy(1.7, vec.Metres(x), 0.1)) / drag * x
}`, "vec/step.go", `package vec
type Metres float64
func Axpy(a, x, y Metres) Metres { return a*x + y }`)
	r := run(t, Options{Package: dir, Platforms: []string{"v3"}, BuildFlags: []string{"-tags", "real", "-ldflags=-X main.gain=set"}})
	if causes(r) != "fma:8 fma:3" || r.Causes[1].File != filepath.Join(dir, "vec", "step.go") || !strings.Contains(r.Causes[1].Fix, "Metres(a*x) + y") ||
		r.Causes[0].Fix != "drag = float64(drag) + 0.13" || !strings.Contains(r.Causes[0].Advice, "gave the unfused output") {
		t.Error(r.Report().Text())
	}
}

func TestTheUsersCompilerFlagsReachEveryBuild(t *testing.T) {
	testenv.OnlyInFull(t)
	needV3(t)
	dir := module(t, "step.go", `package main
func step(x float64) float64 {
	return x*1.1 + 0.1
}
func bodiless()`)
	// Without the user's flag the compiler refuses a function that has no body.
	r := run(t, Options{Package: dir, Platforms: []string{"v3", "noopt"}, BuildFlags: []string{"-gcflags=-complete=false"}})
	if causes(r) != "fma:3" || slices.ContainsFunc(r.Legs, func(l Leg) bool { return l.Required && l.Status == Skipped }) {
		t.Error(r.Report().Text())
	}
}

func TestALegThatCannotCountIsNoPass(t *testing.T) {
	testenv.OnlyInFull(t)
	for want, step := range map[string]string{
		"does not build": `func step(x float64) float64 { var big int = 1 << 40; return x / float64(big%7) }`,
		"panic: no room": `func step(x float64) float64 { if ^uint(0)>>31 == 1 && x < 0.01 { panic("no room") }; return x / 1.1 }`,
		"stopped-early":  `import "os"; func step(x float64) float64 { if ^uint(0)>>31 == 1 && x < 0.01 { os.Exit(0) }; return x / 1.1 }`,
	} {
		t.Run(want, func(t *testing.T) {
			needV3(t)
			r := run(t, Options{Package: module(t, "step.go", "package main\n"+step), Platforms: []string{"386"}})
			if text := r.Report().Text(); r.Verdict != analysis.Inconclusive || !strings.Contains(text, want) {
				t.Error(text)
			}
		})
	}
}

func TestTheNumberOfCoresIsAWorkersFault(t *testing.T) {
	testenv.OnlyInFull(t)
	needV3(t)
	if !launch.CanLimitCores || runtime.NumCPU() == 1 {
		t.Skip("cores cannot be hidden here")
	}
	dir := module(t, "step.go", `package main; import "runtime"; func step(x float64) float64 { return x / (1.1 + float64(runtime.NumCPU())) }`)
	if r := run(t, Options{Package: dir, Platforms: []string{"wasm"}}); causes(r) != "workers:0" || !slices.Equal(r.Causes[0].Legs, []string{"one-core", "wasm"}) {
		t.Error(r.Report().Text())
	}
}

func TestAConversionIsBlamedOnlyIfItMatters(t *testing.T) {
	testenv.OnlyInFull(t)
	for want, body := range map[string]string{
		// wasm wraps where amd64 gives the least integer, which at first is the same.
		"conversion:3": "n++\nreturn x/1.1 + float64(int32(float64(n)*0x1p30))",
		// 386 converts as amd64 does, but its uint overflows in the same tick.
		"platform:0": "n++\nreturn x/1.1 + float64(int32(x*1e30)) + float64(uint(n)<<31<<9)",
	} {
		t.Run(want, func(t *testing.T) {
			needV3(t)
			dir := module(t, "step.go", "package main; var n int\nfunc step(x float64) float64 { "+body+" }")
			if r := run(t, Options{Package: dir, Platforms: []string{map[byte]string{'c': "wasm", 'p': "386"}[want[0]]}}); causes(r) != want {
				t.Error(r.Report().Text())
			}
		})
	}
}

func TestASumOverSeveralLinesIsFixed(t *testing.T) {
	needV3(t)
	dir := module(t, "step.go", "package main\nfunc step(x float64) float64 {\nreturn 0.1 +\n\tx*1.1\n}")
	if r := run(t, Options{Package: dir, Platforms: []string{"v3"}}); causes(r) != "fma:3" || r.Causes[0].Fix != "return 0.1 +\n\tfloat64(x*1.1)" {
		t.Error(r.Report().Text())
	}
}

func TestHidingFMAYourselfHidesNoFault(t *testing.T) {
	if !testenv.HasV3() {
		testenv.Missing(t, "this machine has no FMA to hide")
	}
	t.Setenv("GODEBUG", "cpu.fma=off")
	if r := run(t, Options{Package: "../../examples/math-library", Platforms: []string{"nofma"}}); causes(r) != "math-library:16" {
		t.Error(r.Report().Text())
	}
}
