//go:build unix

package cell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const remembered = `import r "math/rand/v2"

// ship flies.
type ship struct {
	hull
	Speed float64 // in knots
}
type hull struct{ Armour int }

// Steer turns it.
func (s *ship) Steer(by float64) {}

var fleet []ship`

// In each case, ‸ is the cursor.
func TestCompletion(t *testing.T) {
	t.Parallel()
	e := newEngine(t)
	transcript(t.Context(), e, 1, remembered)
	for text, want := range map[string]string{
		"chart.ULPG‸":                              "ULPGrowth ULPGrowths",
		"%%\nkernel.Show(1, chart.ulpgrowths‸":     "ULPGrowths",
		"%%\r\nfmt.Pr‸\r\nx := (":                  "Print Printf Println",
		"%%\nr.IntN‸(3)":                           "IntN",
		"%%\nfleet[0].‸":                           "Armour Speed Steer hull",
		"%%\nfor _, é := range fleet {\n\tif é.S‸": "Speed Steer",
		"%%\nc := kernel.Must(experiments.Diff(nil, analysis.Options{}))\nc.Verd‸": "Verdict",
		"%%\nfor _, s := range chart.Kinds()[0].Draw(nil).Pan‸":                    "Panels",
		"%%\n_ = chart.Chart{Subt‸}":                                               "Subtitle",
		"func f(flight int) { fl‸ }\nfunc flare() {}":                              "flag flare flate fleet flight float32 float64",
		"%%\nzz1 := 1\n_ = zz‸\nzz2 := 2":                                          "zz1",
		"type ship struct{ Fresh int }\nvar x = ship{}.F‸":                         "Fresh",
		"var w sync.WaitG‸":                                                        "WaitGroup",
		"import \"strings\"\nb := strings.Builder{}\nb.WriteS‸":                    "WriteString",
		"%%\nswi‸":          "switch",
		"%%\nkern‸":         "kernel",
		"%%\n_ = \"fmt.Pr‸": "",
		"%%\n// fmt.Pr‸":    "",
		"%%\nnothing.‸":     "",
		"%re‸":              "%reset",
		"%rm ship.‸":        "ship.Steer",
	} {
		before, after, _ := strings.Cut(text, "‸")
		matches, _ := e.Complete(t.Context(), before+after, len(before))
		var got []string
		for _, m := range matches {
			got = append(got, m.Name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, want %s", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"fmt.Print‸ln":                 "func fmt.Println(a ...any) (n int, err error)\n\nPrintln formats using",
		"%%\nkernel.Show(1, ‸":         "func kernel.Show(values ...any)\n\nShow shows each value",
		"%%\nfleet[0].Steer(‸)":        "func (*ship).Steer(by float64)\n\nSteer turns it.",
		"%%\n_ = fleet[0].Speed‸":      "field Speed float64\n\nin knots",
		"var s sh‸ip":                  "type ship struct {\n\thull hull\n\tSpeed float64\n}\n\nship flies.",
		"%%\n_ = chart.Chart{}.Tit‸le": "field Title string\n\nstates the finding",
		"chart‸":                       "package github.com/ulplab/ulplab/analysis/chart\n\nPackage chart draws",
	} {
		before, after, _ := strings.Cut(text, "‸")
		got := e.Inspect(t.Context(), before+after, len(before))
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}

	// No place in a cell, whole or cut short, may crash the kernel.
	const cell = remembered + "\n!echo \\\n a\n%%\nif s := (ship{Speed: 1}); s.Speed > 0 { fmt.Println(`a\n`, 1.5) }\n}"
	for cursor := range len(cell) + 1 {
		for _, text := range []string{cell, cell[:cursor]} {
			_, start := e.Complete(t.Context(), text, cursor)
			e.Inspect(t.Context(), text, cursor)
			if start < 0 || start > cursor {
				t.Fatalf("at %d of %q the match starts at %d", cursor, text, start)
			}
		}
	}
}

func TestReady(t *testing.T) {
	for text, want := range map[string]Readiness{
		"": Complete, "var x = 1": Complete, "%%\nf()": Complete, "%ls": Complete,
		"func f() {": Incomplete, "%%\nfor {\nf(": Incomplete, "var s = `a": Incomplete, "var x = 1 +": Incomplete, "%%\nx := 1 +": Incomplete, "!echo \\": Incomplete,
		"var = 1": Invalid, "%%\nf())": Invalid, "x": Invalid,
	} {
		got, _ := Ready(text)
		if got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestOurOwnPackagesAreReadAheadOfTheFirstTab(t *testing.T) {
	t.Parallel()
	e := newEngine(t)
	e.PrepareCompletion()
	e.types.current = <-e.types.ahead
	// Without the module's files, the go command can list no package.
	err := os.Remove(filepath.Join(e.scratch, "go.work"))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{"chart.AbsoluteG": "AbsoluteGrowth", "hazards.Surv": "Survey", "strings.ToUp": "ToUpper"} {
		if matches, _ := e.Complete(t.Context(), text, len(text)); len(matches) == 0 || matches[0].Name != want {
			t.Errorf("%s completes to %v", text, matches)
		}
	}
}
