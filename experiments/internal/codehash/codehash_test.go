package codehash

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

// edited is ulplab's source with text added to one file.
type edited struct {
	fs.FS
	name, added string
}

func (e edited) ReadFile(name string) ([]byte, error) {
	text, err := fs.ReadFile(e.FS, name)
	if name == e.name {
		text = append(text, e.added...)
	}
	return text, err
}

func TestABuiltInHashFollowsWhatComputes(t *testing.T) {
	source := os.DirFS(SourceDir())
	hash := func(source fs.FS) string {
		sum, err := BuiltIn(source, module+"experiments/hazards")
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	const code, comment = "\nvar added = 1\n", "\n// A remark.\n"
	before := hash(source)
	for _, test := range []struct {
		pattern, added string
		changes        bool
	}{
		{"internal/hostfp/hostfp.go", code, true}, {"sim/internal/lanes/*.s", "\nRET\n", true}, {"experiments/hazards/hazard.go", code, true},
		{"internal/hostfp/hostfp.go", comment, false}, {"analysis/chart/chart.go", code, false}, {"experiments/check/check.go", code, false},
	} {
		names, _ := fs.Glob(source, test.pattern)
		if len(names) == 0 {
			t.Fatalf("there is no %s", test.pattern)
		}
		if changed := hash(edited{source, names[0], test.added}) != before; changed != test.changes {
			t.Errorf("%q in %s: changed is %v", test.added, names[0], changed)
		}
	}
	_, err := BuiltIn(fstest.MapFS{}, module+"experiments/hazards")
	if err == nil {
		t.Error("no source has a hash")
	}
}

func TestACellsHashFollowsWhatItsSweepUses(t *testing.T) {
	const cell = `package main
import "math"
const rate = 3.9
type state struct{ X []float64 }
func (s *state) norm() float64 { return 1 }
func step(s *state) { s.X[0] = math.Sqrt(rate) }
func other() int { return 2 }
func main() {
	r, _ := sweep.Run(ctx, wrap(step), sweep.Options{}, "seed=1..5")
	println(r, 3)
}`
	hash := func(source string) string {
		var text strings.Builder
		err := writeCell(&text, []byte(source))
		if err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	for _, test := range []struct {
		old, new string
		changes  bool
	}{
		{"3.9", "3.8", true}, {"Sqrt", "Cbrt", true}, {"return 1", "return 0", true}, {"wrap(", "wrap2(", true},
		{"func other", "func init() { math.Pi = 3 }\nfunc other", true},
		{"return 2", "return 0", false}, {"1..5", "1..50", false}, {"r, 3", "r, 4", false}, {"func step", "// Remark.\nfunc step", false},
	} {
		if changed := hash(strings.Replace(cell, test.old, test.new, 1)) != hash(cell); changed != test.changes {
			t.Errorf("%q to %q: changed is %v", test.old, test.new, changed)
		}
	}
}
