package check

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"

	"github.com/ulplab/ulplab/analysis"
)

var mark = regexp.MustCompile(`// want ([a-z-]+)`)

// marks returns "word:line" for each line of a file that ends in "// want word", sorted.
func marks(t *testing.T, path string) (wanted []string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(string(text), "\n") {
		m := mark.FindStringSubmatch(line)
		if m != nil {
			wanted = append(wanted, fmt.Sprint(m[1], ":", i+1))
		}
	}
	return slices.Sorted(slices.Values(wanted))
}

// named returns the lines that a result blames or calls untried, in the form of [marks].
func named(r *Result) (lines []string) {
	for _, c := range r.Causes {
		word := string(c.Mechanism)
		if word == "" {
			word = string(c.Kind)
		}
		if c.Line > 0 {
			lines = append(lines, fmt.Sprint(word, ":", c.Line))
		}
	}
	for _, p := range r.Untried {
		lines = append(lines, fmt.Sprint("untried:", p.Line))
	}
	return slices.Sorted(slices.Values(lines))
}

// quick leaves out the legs that a test of the forced choices has no use for.
func quick(pkg string) Options {
	return Options{Package: pkg, Platforms: []string{"v3"}, Workers: []int{1, 4}}
}

func TestExactlyTheMarkedLinesAreNamed(t *testing.T) {
	for name, want := range map[string]analysis.Verdict{
		"small-map": analysis.Diverged, "clock-seconds": analysis.Diverged, "everything": analysis.Diverged,
		"rare": analysis.Diverged, "race": analysis.Diverged, "harmless": analysis.Same, "pointer-keys": analysis.Inconclusive,
	} {
		t.Run(name, func(t *testing.T) {
			if name == "race" { // it builds the standard library once more
				testenv.OnlyInFull(t)
			}
			needV3(t)
			o := quick("./testdata/" + name)
			o.Reading.MayIgnore = []string{"took"}
			r := run(t, o)
			wanted := marks(t, "testdata/"+name+"/main.go")
			if r.Verdict != want || !slices.Equal(named(r), wanted) {
				t.Errorf("want %s with %v, got\n%s", want, wanted, r.Report().Text())
			}
			for _, c := range r.Causes {
				if c.Advice == "" || c.Mechanism != "" && c.Kind != RunToRun {
					t.Errorf("got %+v", c)
				}
			}
		})
	}
}

func TestWhatNoChoiceExplainsGetsCandidatesAndNoLine(t *testing.T) {
	testenv.OnlyInFull(t)
	needV3(t)
	dir := module(t, "step.go", `package main
import "os"
var fees = map[string]int{"oak": 5, "elm": 9}
func step(x float64) float64 {
	n := os.Getpid()
	for _, fee := range fees { n += fee }
	return x/2 + float64(n)
}`)
	r := run(t, quick(dir))
	if causes(r) != "run-to-run:0" || len(r.Causes[0].Candidates) != 1 || r.Causes[0].Candidates[0].Line != 5 {
		t.Error(r.Report().Text())
	}
}

// Whether these programs vary at all is up to the scheduler and the allocator.
func TestGoroutineOrderAndAddressesGetNoFalseLine(t *testing.T) {
	testenv.OnlyInFull(t)
	for _, name := range []string{"finish-order", "pointer-order"} {
		t.Run(name, func(t *testing.T) {
			needV3(t)
			r := run(t, quick("./testdata/"+name))
			wanted := marks(t, "testdata/"+name+"/main.go")[0]
			isWanted := func(p Place) bool { return fmt.Sprint("candidate:", p.Line) == wanted }
			for _, c := range r.Causes {
				if c.Line > 0 || c.Kind == RunToRun && !slices.ContainsFunc(c.Candidates, isWanted) {
					t.Error(r.Report().Text())
				}
			}
		})
	}
}

func TestTheTimeZoneIsACauseOfItsOwn(t *testing.T) {
	needV3(t)
	r := run(t, quick("./testdata/zone"))
	if causes(r) != "environment:0" || r.FirstDivergentTick != analysis.At(9) || !strings.Contains(r.Causes[0].Evidence, "Another time zone changes") {
		t.Error(r.Report().Text())
	}
}

func TestAChecksumLeadsToItsField(t *testing.T) {
	needV3(t)
	r := run(t, quick("./testdata/dump"))
	if len(r.Differences) != 1 || len(r.Next) > 0 {
		t.Fatal(r.Report().Text())
	}
	got := r.Differences[0]
	if got.Entity != 2 || got.Field != "y" || r.FirstDivergentTick != analysis.At(12) {
		t.Errorf("got %+v at tick %v", got, r.FirstDivergentTick)
	}
}

func TestAProgramThatPrintsNoStateGetsAdvice(t *testing.T) {
	needV3(t)
	r := run(t, quick("./testdata/small-map"))
	if len(r.Differences) > 0 || !strings.Contains(r.Report().Text(), dumpFrom) {
		t.Error(r.Report().Text())
	}
}
