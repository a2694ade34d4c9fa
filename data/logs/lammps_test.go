package logs_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
)

const cube = "pp pp pp\n0 8\n0 8\n0 8"

// frame prints one timestep of a dump. box is what follows BOX BOUNDS.
func frame(tick int, box, columns string, atoms ...string) string {
	return fmt.Sprintf("ITEM: TIMESTEP\n%d\nITEM: NUMBER OF ATOMS\n%d\nITEM: BOX BOUNDS %s\nITEM: ATOMS id %s\n", tick, len(atoms), box, columns) +
		each(0, len(atoms), func(i int) string { return fmt.Sprintln(i+1, atoms[i]) })
}

func compareTexts(t *testing.T, texts ...string) *analysis.Comparison {
	t.Helper()
	set, err := logs.Open(t.Context(), logs.Options{}, write(t, texts...)...)
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	c, err := analysis.Compare(t.Context(), analysis.Options{}, set.Runs...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEveryLineOfADumpCounts(t *testing.T) {
	const box = "pp pp pp\n0.0000000000000000e+00 6.7183847655300291e+00\n0 8\n0 8"
	text := "ITEM: UNITS\nlj\nITEM: TIME\n0\n" + frame(0, box, "x", "1.5") + "ITEM: TIME\n0.25\n" + frame(1, box, "x", "2.5")
	for want, other := range map[string]string{
		same + `|"notes":[]`: text,
		inconclusive + `|"field":"units","a":"lj","b":"real"`: strings.Replace(text, "lj", "real", 1),
		inconclusive + `|"field":"time","a":"0.25","b":"0.5"`: strings.Replace(text, "0.25", "0.5", 1),
		splitAt(0) + `|"a":"pp pp pp","b":"pp pp fs"`:         strings.Replace(text, "pp\n", "fs\n", 1),
	} {
		expect(t, want, answer(t, logs.Options{}, 0, write(t, text, other)...), want)
	}
	in, err := logs.Inspect(t.Context(), logs.Options{}, write(t, text+"ITEM: NUMBER OF BONDS\n7\n")[0])
	if err != nil || len(in.Skipped) != 1 || in.Skipped[0].Lines != 2 {
		t.Errorf("an unknown item gives %+v (%v)", in, err)
	}
}

func TestDumpsTakeTheNearestImage(t *testing.T) {
	const tilted = "xy xz yz pp pp pp\n0 10 2\n0 8 0\n0 8 0" // its edges are (8, 0, 0) and (2, 8, 0)
	for name, c := range map[string]struct {
		box, columns, a, b string
		want               float64
	}{
		"wrapped":         {cube, "x y", "0.125 1", "7.875 1", 0.25},
		"a wall":          {"ff pp pp\n0 8\n0 8\n0 8", "x y", "0.125 1", "7.875 1", 7.75},
		"the box grew":    {"pp pp pp\n-1 9\n0 8\n0 8", "x y", "-0.875 1", "8.875 1", 0.25},
		"unwrapped":       {cube, "xu vx", "0.125 1.5", "7.875 99.5", 7.75},
		"scaled":          {cube, "xs vx", "0.125 1.5", "0.875 99.5", 0.25},
		"scaled and free": {cube, "xsu vx", "0.125 1.5", "0.875 99.5", 0.75},
		"tilted":          {tilted, "x y", "1.5 0.125", "3.5 7.875", 0.25},
	} {
		start := frame(0, cube, c.columns, "1.5 1.5")
		got := compareTexts(t, start+frame(1, c.box, c.columns, c.a), start+frame(1, c.box, c.columns, c.b))
		if got.Verdict != analysis.Diverged || got.Final.MaxAbs != c.want {
			t.Errorf("%s: %s, %v apart, want %v", name, got.Verdict, got.Final.MaxAbs, c.want)
		}
	}
}

func TestTheBoxIsNoAtom(t *testing.T) {
	start := frame(0, cube, "x y", "1 1", "2 2")
	a := start + frame(1, cube, "x y", "1.5 1", "2 2")
	c := compareTexts(t, a, start+frame(1, "pp pp pp\n0 9\n0 8\n0 8", "x y", "2.5 1", "2 2"))
	if c.Final.Entities != 2 || c.Final.DifferingAnyField != 1 || *c.DifferingEntities != 1 || *c.DifferenceCount != 2 {
		t.Errorf("%+v, with %d differences in %d entities", c.Final, *c.DifferenceCount, *c.DifferingEntities)
	}
	if s := c.Snapshots[0]; s.Entities != 2 || len(s.Points) != 2 {
		t.Errorf("%+v", s)
	}
}

func TestDigitsThatDoNotPinAFloatDown(t *testing.T) {
	table := func(format string, value func(tick int) any) string {
		return "step e\n" + each(0, 60, func(tick int) string { return fmt.Sprintf("%d "+format+"\n", tick, value(tick)) })
	}
	double := func(tick int) any { return 1 + math.Sqrt(float64(tick+2))/10 }
	single := func(tick int) any { return value(tick, 0, 0) }
	const fullBox = "pp pp pp\n0 6.7183847655300291\n0 8\n0 8"
	for name, c := range map[string]struct{ text, want string }{
		// Each of these is also the shortest print of a float32, as most from 1 to 2 are.
		"a few of 8 digits": {"step e\n0 1.6794754\n1 1.6165318\n2 1.6852737\n", inconclusive},
		"16 digits":         {table("%.16g", double), inconclusive},
		"shortest float32":  {table("%v", single), same},
		"shortest float64":  {table("%v", double), same},
		"only the box full": {frame(0, fullBox, "x", "1.23457") + frame(1, fullBox, "x", "1.23461"), inconclusive},
	} {
		expect(t, name, answer(t, logs.Options{}, 0, write(t, c.text, c.text)...), c.want)
	}
}

func TestAFrameWithoutAtomsIsAnEmptyWorld(t *testing.T) {
	const frame = "ITEM: TIMESTEP\n%d\nITEM: NUMBER OF ATOMS\n%d\nITEM: BOX BOUNDS pp pp pp\n0 5\n0 5\n0 5\nITEM: ATOMS id x y z\n%s"
	first := fmt.Sprintf(frame, 0, 1, "1 1 2 3\n")
	got := answer(t, logs.Options{}, 0, write(t, first+fmt.Sprintf(frame, 10, 1, "1 2 2 3\n"), first+fmt.Sprintf(frame, 10, 0, ""))...)
	expect(t, "lost atoms", got, splitAt(10))
}
