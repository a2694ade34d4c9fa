package check

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/testenv"
)

func read(t *testing.T, path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func notes(r *Result, text string) bool { return strings.Contains(strings.Join(r.Notes, "\n"), text) }

func fixing(pkg string) Options {
	o := quick(pkg)
	o.Fix = true
	return o
}

// workspace returns a go.work in which a module can import this one.
func workspace(t *testing.T) string {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	_, version, _ := strings.Cut(read(t, root, "go.mod"), "\ngo ")
	return "go " + strings.Fields(version)[0] + "\nuse .\nuse " + strconv.Quote(root) + "\n"
}

const faulty = `package main

import "math"

var pulls = map[string]float64{"sun": 0.7, "moon": 0.013, "tide": 1e-9}

func step(x float64) float64 {
	for _, pull := range pulls { // in any order
		x = (x + pull) / 1.01
	}
	x = x*0.93 + 0.1 // drag
	return math.Exp(x) / 7 / math.Sqrt(x)
}
`

const fixed = `package main

import (
	"maps"
	"math"
	"slices"

	"github.com/ulplab/ulplab/sim/detmath64"
)

var pulls = map[string]float64{"sun": 0.7, "moon": 0.013, "tide": 1e-9}

func step(x float64) float64 {
	for _, key := range slices.Sorted(maps.Keys(pulls)) { // in any order
		pull := pulls[key]
		x = (x + pull) / 1.01
	}
	x = float64(x*0.93) + 0.1 // drag
	return detmath64.Exp(x) / 7 / math.Sqrt(x)
}
`

func TestOneFixTakesAwayAMapAProductAndACall(t *testing.T) {
	needV3(t)
	dir := module(t, "step.go", faulty, "go.work", workspace(t))
	o := fixing(dir)
	o.Platforms = []string{"v3", "nofma"}
	r := run(t, o)
	if r.Verdict != analysis.Same || len(r.Fixed) != 3 {
		t.Error(r.Report().Text())
	}
	if got := read(t, dir, "step.go"); got != fixed {
		t.Errorf("got\n%s", got)
	}
}

func TestWithoutDetmathTheRestIsFixedAndTheWayToAddItIsGiven(t *testing.T) {
	testenv.OnlyInFull(t)
	needV3(t)
	dir := module(t, "step.go", faulty)
	o := fixing(dir)
	o.Platforms = []string{"v3", "nofma"}
	r := run(t, o)
	if causes(r) != "math-library:17" || len(r.Fixed) != 2 || !notes(r, "go get ") {
		t.Error(r.Report().Text())
	}
}

func TestEachMarkedLineIsFixed(t *testing.T) {
	for _, name := range []string{"complex-fma", "loops"} {
		t.Run(name, func(t *testing.T) {
			needV3(t)
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS("testdata/"+name)); err != nil {
				t.Fatal(err)
			}
			file := filepath.Join(dir, "main.go") // with no module around it
			wanted := marks(t, file)
			r := run(t, fixing(file))
			if r.Verdict != analysis.Same || !slices.Equal(named(&Result{Causes: r.Fixed}), wanted) {
				t.Errorf("want %v fixed, got\n%s", wanted, r.Report().Text())
			}
		})
	}
}

func TestAPatchChangesNothingAndApplies(t *testing.T) {
	needV3(t)
	const before = "package main\r\nfunc step( x float64 ) float64 {\r\n  return x*1.1+0.1 }"
	const after = "package main\r\nfunc step( x float64 ) float64 {\r\n  return float64(x*1.1)+0.1 }"
	dir := module(t, "step.go", before)
	o := quick(dir)
	o.Patch = filepath.Join(t.TempDir(), "fixes.diff")
	r := run(t, o)
	if causes(r) != "fma:3" || read(t, dir, "step.go") != before || !notes(r, "With it the check passes") {
		t.Fatal(r.Report().Text())
	}
	apply := exec.Command(testenv.Program(t, "git"), "apply", o.Patch)
	apply.Dir = dir
	if printed, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	if got := read(t, dir, "step.go"); got != after {
		t.Errorf("got %q", got)
	}
}

func TestADependencyIsNotFixedAndItsCallerIsNamed(t *testing.T) {
	needV3(t)
	const library = `package lib
func Drag(x float64) float64 { return x*0.93 + 0.1 }
func Fold(x float64, m map[int]float64) float64 {
	for _, v := range m { x = x/2 + v }
	return x
}`
	dir := module(t, "lib/go.mod", "module example.com/lib\ngo 1.16\n", "lib/lib.go", library,
		"go.mod", "module example.com/game\ngo 1.24\nrequire example.com/lib v0.0.0\nreplace example.com/lib => ./lib\n",
		"step.go", `package main
import "example.com/lib"
func step(x float64) float64 {
	lib.Fold(x, map[int]float64{1: 1, 2: 2})
	x = lib.Fold(x, map[int]float64{1: 1, 2: 2})
	return lib.Drag(x)
}`)
	r := run(t, fixing(dir))
	if causes(r) != "run-to-run:4 fma:2" || len(r.Fixed) > 0 || read(t, dir, "lib", "lib.go") != library {
		t.Fatal(r.Report().Text())
	}
	for i, line := range []int{5, 6} {
		callers := r.Causes[i].CalledFrom
		if len(callers) != 1 || callers[0].Line != line || filepath.Base(callers[0].File) != "step.go" {
			t.Errorf("want step.go:%d, got %v", line, callers)
		}
	}
}

func TestALineInTheModuleCacheIsFoundAndItsFixTried(t *testing.T) {
	needV3(t)
	r := run(t, quick("./testdata/cached"))
	if len(r.Causes) != 1 || len(r.Causes[0].CalledFrom) != 1 {
		t.Fatal(r.Report().Text())
	}
	c := r.Causes[0]
	caller := fmt.Sprint("caller:", c.CalledFrom[0].Line)
	if !strings.Contains(c.File, "gonum") || !strings.Contains(c.Advice, "gave the unfused output") || caller != marks(t, "testdata/cached/main.go")[0] {
		t.Error(r.Report().Text())
	}
}

func TestAFixThatWouldChangeTheMeaningOrNotBuildIsLeftOut(t *testing.T) {
	testenv.OnlyInFull(t)
	needV3(t)
	dir := module(t, "go.mod", "module example.com/game\ngo 1.22\n", "step.go", `package main
import "math"
func pulls() map[int]float64 { return map[int]float64{1: 0.3, 2: 0.7} }
func step(x float64) float64 {
	for _, v := range map[float64]float64{math.NaN(): 1, 2: 3} { x = (x + v) / 3 }
	if x > 9 { goto end }
	for _, v := range pulls() { x = (x + v) / 3 }
end:
	return x*0.93 + 0.1
}`)
	r := run(t, fixing(dir))
	if causes(r) != "run-to-run:5 run-to-run:7" || len(r.Fixed) != 1 || r.Fixed[0].Kind != FMA || !notes(r, "step.go:7 was left out") {
		t.Error(r.Report().Text())
	}
}

func TestAFixTakesInTheLinesThatAnotherInputWouldNeed(t *testing.T) {
	needV3(t)
	dir := module(t, "step.go", `package main

var wind, drag = 0.0, 0.0

func step(x float64) float64 {
	x = x*0.93 + 0.13
	gust := wind * x
	x += gust
	return x - drag*x
}

func unused(x float64) float64 { return x*x + 1 }
`)
	r := run(t, Options{Package: dir, Platforms: []string{"v3"}, Fix: true})
	text, _ := os.ReadFile(filepath.Join(dir, "step.go"))
	for _, want := range []string{"float64(x*0.93) + 0.13", "x += float64(gust)", "x - float64(drag*x)", "return x*x + 1"} {
		if r.Verdict != analysis.Same || !strings.Contains(string(text), want) {
			t.Errorf("want %s in\n%s\n%s", want, text, r.Report().Text())
		}
	}
}
