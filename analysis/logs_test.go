package analysis_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments"
)

// ticks returns a line for each of the ticks 0 to 5. The format gets the tick and then the value.
func ticks(format string, value func(tick int) float64) (text string) {
	for tick := range 6 {
		text += fmt.Sprintf(format+"\n", tick, value(tick))
	}
	return text
}

func thirds(tick int) float64 { return float64(tick+1) / 3 * math.Sqrt2 }

func lateSplit(tick int) float64 { return thirds(tick) + float64(tick/4) }

func TestWhatIsSaidOfTwoLogs(t *testing.T) {
	const full, hash = "tick %d body 0 x=%.17g", "tick %d hash 0xAB%08.0f"
	tens := func(tick int) float64 { return float64(10 * tick) }
	dump := func(x float64) (text string) {
		for tick := range 3 {
			const format = "ITEM: TIMESTEP\n%d\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS pp pp pp\n0 8\n0 8\n0 8\nITEM: ATOMS id x y\n1 %v %[1]d\n"
			text += fmt.Sprintf(format, tick, []float64{1, x, x}[tick])
		}
		return text
	}
	for name, c := range map[string]struct {
		a, b    string
		options analysis.Options
		verdict analysis.Verdict
		says    []string
	}{
		"a value": {
			a: ticks(full, thirds), b: ticks(full, lateSplit),
			verdict: analysis.Diverged, says: []string{"Diverged at tick 4", "2.3570226039551585 3.3570226039551585"},
		},
		"a word": {
			a: ticks(full+" mode: Idle", thirds), b: strings.Replace(ticks(full+" mode: Idle", thirds), "Idle\ntick 4", "Attack\ntick 4", 1),
			verdict: analysis.Diverged, says: []string{"tick 3", "Attack"},
		},
		"an event": {
			a: ticks(full+" rests", thirds), b: strings.Replace(ticks(full+" rests", thirds), "rests\ntick 3", "jumps\ntick 3", 1),
			verdict: analysis.Diverged, says: []string{"tick 2", "»jumps«"},
		},
		"checksums alone": {
			a: ticks(hash, tens), b: ticks(hash, func(tick int) float64 { return tens(tick) + float64(tick/4) }),
			verdict: analysis.Diverged, says: []string{"tick 4", "Print every entity's state"},
		},
		"short floats": {
			a: ticks("tick %d body 0 x=%.3f", thirds), b: ticks("tick %d body 0 x=%.3f", thirds),
			verdict: analysis.Inconclusive, says: []string{"digits"},
		},
		"one print shorter": {
			a: ticks(full, thirds), b: ticks("tick %d body 0 x=%.5g", thirds),
			verdict: analysis.Inconclusive, says: []string{"digits"},
		},
		"a line of no tick": {
			a: ticks(full, thirds) + "The winner is Red\n", b: ticks(full, thirds) + "The winner is Blue\n",
			verdict: analysis.Inconclusive, says: []string{"The winner is", "--values"},
		},
		"the banner": {
			a: "threads: 1\n" + ticks(full, thirds), b: "threads: 8\n" + ticks(full, thirds),
			verdict: analysis.Same, says: []string{"threads"},
		},
		"ticks that are one off": {
			a: ticks(hash, tens), b: ticks(hash, func(tick int) float64 { return tens(tick + 1) }),
			verdict: analysis.Diverged, says: []string{"--offset"},
		},
		"a tolerance": {
			a: ticks(full, thirds), b: ticks(full, lateSplit), options: analysis.Options{Tolerance: 2},
			verdict: analysis.Same, says: []string{"tick 4"},
		},
		"across a periodic wall": {
			a: dump(0.125), b: dump(7.875),
			verdict: analysis.Diverged, says: []string{" 0.25"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			os.WriteFile("a.log", []byte(c.a), 0o666)
			os.WriteFile("b.log", []byte(c.b), 0o666)
			got, err := experiments.Diff(t.Context(), c.options, "a.log", "b.log")
			if err != nil {
				t.Fatal(err)
			}
			text := strings.Join(strings.Fields(report.Comparison(got).Text()+string(got.MIME()["text/plain"])), " ")
			isUnsaid := func(piece string) bool { return !strings.Contains(text, piece) }
			if got.Verdict != c.verdict || slices.ContainsFunc(c.says, isUnsaid) {
				t.Errorf("want %s and %q, got\n%s", c.verdict, c.says, text)
			}
		})
	}
}
