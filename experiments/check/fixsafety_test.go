//go:build unix

package check

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/ulplab/ulplab/analysis"
)

const mapLoop = `package main
var pulls = map[string]float64{"sun": 0.7, "moon": 0.013}
func step(x float64) float64 {
	for _, pull := range pulls { x = (x + pull) / 1.01 }
	return x
}`

// native checks and fixes on this platform alone.
func native(dir string) Options {
	return Options{Package: dir, Platforms: Platforms()[:1], Workers: []int{1}, Fix: true}
}

func TestAFixKeepsHardLinksAndLeavesOthersFilesAlone(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(own, outside string) error
		isFixed bool
	}{
		"hard link":     {os.Link, true},
		"symbolic link": {func(own, outside string) error { return errors.Join(os.Rename(own, outside), os.Symlink(outside, own)) }, false},
		"read-only":     {func(own, outside string) error { return errors.Join(os.Chmod(own, 0o444), os.Link(own, outside)) }, false},
	} {
		dir, outside := module(t, "step.go", mapLoop), filepath.Join(t.TempDir(), "step.go")
		if err := c.prepare(filepath.Join(dir, "step.go"), outside); err != nil {
			t.Fatal(err)
		}
		r := run(t, native(dir))
		text := read(t, outside)
		if (r.Verdict == analysis.Same) != c.isFixed || (text != mapLoop) != c.isFixed || text != read(t, dir, "step.go") {
			t.Errorf("%s: left\n%s\n%s", name, text, r.Report().Text())
		}
	}
}

// Each step panics if its loop does not mean what it did, and a fix that makes the program fail is noted.
func TestAFixKeepsWhatALoopMeans(t *testing.T) {
	for name, c := range map[string]struct {
		version, code string
		want          analysis.Verdict
	}{
		"a pointer method before Go 1.22": {"1.21", `
type body struct{ parts [2]struct{ part } }
type part struct{ mass float64 }
var seen = map[*part]bool{}
func (p *part) enrol() { seen[p] = true }
func step(x float64) float64 {
	clear(seen)
	for k, b := range map[int]body{1: {}, 2: {}, 3: {}} { b.parts[1].enrol(); x = (x + float64(k)) / 1.01 }
	if len(seen) != 1 { panic(seen) }
	return x
}`, analysis.Diverged},
		"a String method that deletes": {"1.24", `
import "fmt"
type id int
var pairs map[id]bool
func (k id) String() string { delete(pairs, k^1); return "id" }
func step(x float64) float64 {
	pairs = map[id]bool{0: true, 1: true, 2: true, 3: true}
	n := 0
	for k := range pairs { n += len(fmt.Sprint(k)); x = (x + float64(k)) / 1.01 }
	if n != 4 { panic(n) }
	return x
}`, analysis.Same},
	} {
		dir := module(t, "go.mod", "module example.com/game\ngo "+c.version+"\n", "step.go", "package main"+c.code, "main.go", `package main
import "fmt"
func main() { for t, x := 0, 0.3; t < 50; t, x = t+1, step(x) { fmt.Printf("tick %d body 0 x=%.17g\n", t, x) } }`)
		if r := run(t, native(dir)); r.Verdict != c.want || notes(r, "left out") {
			t.Errorf("%s:\n%s", name, r.Report().Text())
		}
	}
}

func TestAGoProgramWritesOnlyInItsCopyOnEveryPlatform(t *testing.T) {
	dir := module(t, "results.csv", "three weeks of work", "step.go", `package main
import "os"
func step(x float64) float64 {
	if _, err := os.Stat("results.csv"); err != nil || os.WriteFile("results.csv", nil, 0o666) != nil { panic(err) }
	return x / 1.01
}`)
	t.Chdir(dir)
	o := Options{Package: ".", Platforms: []string{"wasm"}, Workers: []int{1}}
	if runtime.GOOS == "linux" && runtime.GOARCH == "amd64" {
		o.Platforms = append(o.Platforms, "386")
	}
	if r := run(t, o); r.Verdict != analysis.Same || read(t, "results.csv") != "three weeks of work" {
		t.Error(r.Report().Text())
	}
}
