package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis/chart"
)

// These tests read each kind of report as a careful reader would. Whatever a sentence, a table, a chart's
// title, a mark or a download says of a thing must be what the others say, and what the runs were made to do.

// The ways in which a report tells of an event. Each is followed by its moment.
const (
	saysSplit   = `Diverged|first differ|\bsplit|differs from that of \w+,`
	saysVisible = `[Tt]he difference shows(?: in some \w+)?|first \w+ visible|visibly apart(?:, by more than [\d.]+,)?|and visibly|[Tt]he first \w+ is more than [\d.]+ off in [\w, ]+?`
	moment      = ` ((?:after (?:tick |time )?[\d.]*\d, )?(?:at or before|at|from|by) (?:tick |time )?[\d.]*\d)`
)

var spelling = strings.NewReplacer("tick ", "", "time ", "", "from ", "at ")

// says wants all that the page says of an event to be one moment, and wants that at least so many times.
func (p page) says(event, want string, times int) {
	p.Helper()
	matches := regexp.MustCompile(`(?:`+event+`)`+moment).FindAllStringSubmatch(textOf(p.markup), -1)
	for _, match := range matches {
		if spelling.Replace(match[1]) != want {
			p.Errorf("the page says %q, but it was %s", match[0], want)
		}
	}
	if len(matches) < times {
		p.Errorf("the page tells of %s only in %q", event, matches)
	}
}

// crosses wants a line of the first growth chart to pass the threshold at a tick.
func (p page) crosses(line string, tick float64) {
	p.Helper()
	f := p.figure("visible beyond")
	threshold := f.series("visible beyond").Y[0]
	if got := firstX(f.series(line), func(_, y float64) bool { return y > threshold }); got != tick {
		p.Errorf("%s passes %v at %v, and not at %v, in the chart %.80q", line, threshold, got, tick, f.text)
	}
}

func (p page) has(texts ...string) {
	p.Helper()
	for _, text := range texts {
		if !strings.Contains(textOf(p.markup), text) {
			p.Errorf("the page does not say %q:\n%.1500s", text, textOf(p.markup))
		}
	}
}

func (p page) equal(what string, got, want any) {
	p.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		p.Errorf("%s is %v, not %v", what, got, want)
	}
}

func jsonOf[T any](t *testing.T, exitCode int, command string) (result T) {
	t.Helper()
	output := ulplab(t, exitCode, append(strings.Fields(command), "--json")...)
	if err := json.NewDecoder(strings.NewReader(output[strings.Index(output, "{"):])).Decode(&result); err != nil {
		t.Fatal(err)
	}
	return result
}

// writeLog logs six bodies at every so many ticks. From tick 33 on, the first two are off in x by a
// distance that passes 0.01 at some tick, and the first four in vx.
func writeLog(t *testing.T, name string, every, visible int) {
	var text strings.Builder
	for tick := 0; tick <= 200; tick += every {
		for body := range 6 {
			x, vx := float64(body)+float64(tick)/7, 1/float64(body+3)
			if visible > 0 && tick >= 33 && body < 2 {
				x += 0.0101 * math.Pow(1.1, float64(tick-visible))
			}
			if visible > 0 && tick >= 33 && body < 4 {
				vx += 1e-9
			}
			fmt.Fprintf(&text, "tick=%d body=%d x=%.17g y=%.17g vx=%.17g\n", tick, body, x, float64(body*body)/3, vx)
		}
	}
	if err := os.WriteFile(name, []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestReportsOnLogsThatHaveOnlySomeTicks(t *testing.T) {
	const split, visible = "after 20, at or before 40", "after 100, at or before 120"
	t.Chdir(t.TempDir())
	writeLog(t, "a.log", 20, 0)
	writeLog(t, "b.log", 20, 105)
	ulplab(t, 1, "diff", "a.log", "b.log", "--report", "diff.html")
	ulplab(t, 1, "twin", "log=a.log", "b.log=b.log", "--out", "twin", "--", "cat", "{log}")
	ulplab(t, 1, "check", "--repeats", "2", "--leg", "other=LOG=b.log", "--report", "check.html", "--", "sh", "-c", "cat ${LOG:-a.log}")
	for _, name := range []string{"diff.html", "twin/report.html", "check.html"} {
		p := readPage(t, name)
		p.says(saysSplit, split, 3)
		p.says(saysVisible, visible, 2)
		p.crosses("maximum", 120)
	}
	check := readPage(t, "check.html")
	check.equal("the leg's tick", check.cell("other", "first divergent tick"), split)

	p := readPage(t, "diff.html")
	p.has("in 6 places of 4 entities. In x and y, which distances and charts go by, that is 2 entities", "the difference in x and y has reached 2 of 6 entities")
	p.equal("the table's count", p.cell("40", "entities off in x, y"), 2)
	p.equal("the bar", p.figure("has reached").download()[0][3:7], []string{"40", "0", "", "2"})
}

func TestOtherEventsBetweenTheTicksOfALog(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, offsets := range map[string][]float64{"a": {0, 0, 0, 0, 0}, "heals": {0, 1e-9, 1, 0, 0}, "nan": {0, 0, math.NaN(), math.NaN(), math.NaN()}} {
		text := "tick,x,y\n"
		for i, offset := range offsets {
			text += fmt.Sprintf("%d,%.17g,%.17g\n", 10*i, float64(i+1)/7+offset, float64(i+1)/3)
		}
		if err := os.WriteFile(name+".csv", []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	ulplab(t, 1, "diff", "a.csv", "heals.csv", "--tolerance", "1e-6", "--report", "heals.html")
	p := readPage(t, "heals.html")
	p.says("Bits first differ", "after 0, at or before 10", 1)
	p.says("is gone|absorbed|agree again", "after 20, at or before 30", 3)
	p.has("After tick 20, at or before tick 30, all their recorded state is equal again")

	ulplab(t, 1, "diff", "a.csv", "nan.csv", "--report", "nan.html")
	p = readPage(t, "nan.html")
	p.has("visibly apart after tick 10, at or before tick 20, where a value that differs is not finite")
	p.equal("a claim of a distance", strings.Contains(textOf(p.markup), "more than 0.01"), false)
}

func TestLoggingLessOftenIsNoImprovement(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, every := range []int{1, 20} {
		a, b := fmt.Sprint("a", every), fmt.Sprint("b", every)
		writeLog(t, a, every, 0)
		writeLog(t, b, every, 105)
		ulplab(t, 0, "sweep", "seed=1..6", "log="+a, "b.log="+b, "--out", fmt.Sprint("every", every), "--", "sh", "-c", "cat $0 # $1", "{log}", "{seed}")
	}
	readPage(t, "every20/report.html").has("come apart is 120. The runs were not compared at every step, so each tick is the latest that it can have been.")
	if output := ulplab(t, 3, "sweep", "compare", "every1", "every20"); !strings.Contains(output, "leaves out 12 values that may differ only because") {
		t.Error(output)
	}
}

func TestAReportOnThreeRunsNamesThePairOfEachTick(t *testing.T) {
	t.Chdir(t.TempDir())
	writeLog(t, "a.log", 1, 0)
	writeLog(t, "slow.log", 1, 150)
	writeLog(t, "fast.log", 1, 70)
	ulplab(t, 1, "diff", "a.log", "slow.log", "fast.log", "--report", "diff.html")
	p := readPage(t, "diff.html")
	p.says(saysSplit, "at 33", 4)
	p.says(`[Tt]he difference shows|visibly apart, by more than 0.01,|first visibly apart`, "at 70", 3)
	p.says(`between a.log and slow.log shows|The first entity is more than 0.01 off in x and y`, "at 150", 2)
	p.has("the first seen so are a.log and fast.log")
	diff := []string{"diff", "a.log", "slow.log", "fast.log", "--json"}
	if plain, charted := ulplab(t, 1, diff...), ulplab(t, 1, append(diff, "--report", "diff.html")...); !strings.Contains(charted, plain) {
		t.Errorf("without a report the answer is\n%s\nand with one\n%s", plain, charted)
	}
	p.crosses("maximum between any two runs", 70)

	// A run that was logged less often may have split first.
	writeLog(t, "sparse.log", 20, 105)
	ulplab(t, 1, "diff", "a.log", "slow.log", "sparse.log", "--report", "diff.html")
	readPage(t, "diff.html").says(saysSplit, "after 20, at or before 33", 4)
}

func TestTheReportOfTheHazards(t *testing.T) {
	t.Chdir(t.TempDir())
	type form struct {
		Split   int  `json:"first_divergent_tick"`
		Visible *int `json:"first_visible_tick"`
	}
	result := jsonOf[struct {
		Hazards []struct {
			Name   string
			Broken *form
		}
	}](t, 0, "hazards basic-ops x87 estimates transcendentals intermediate-precision worker-count ticks=340 --out h")
	whole := readPage(t, "h/report.html")
	whole.has("5 of 5 broken forms diverged, and 5 of 5 fixed forms held", "a fix kept them identical in 5 of those 5")
	// x87 first splits at tick 15.
	if output := ulplab(t, 0, "hazards", "fma", "x87", "ticks=3"); !strings.Contains(output, "1 of 1 fixed form held; 1 fix went untested") {
		t.Error(output)
	}
	for _, h := range result.Hazards[1:] {
		p, visible := whole.section("("+h.Name+")"), *h.Broken.Visible
		p.says(saysSplit, fmt.Sprint("at ", h.Broken.Split), 2)
		p.says(saysVisible, fmt.Sprint("at ", visible), 3)
		p.crosses("maximum", float64(visible))
		p.equal(h.Name+" in the table", whole.cell(h.Name, "first visible tick"), visible)
		isDot := func(row []string) bool {
			return row[0] == "visibly apart" && row[3] == fmt.Sprint(visible) && row[4] == h.Name
		}
		p.equal(h.Name+" is in the overview", slices.ContainsFunc(whole.figures()[0].download(), isDot), true)
	}
}

// The two ticks are those of the reference implementation.
func TestTheProbeNamesBothOfItsTicks(t *testing.T) {
	t.Chdir(t.TempDir())
	ulplab(t, 0, "probe", "--out", "p")
	p := readPage(t, "p/report.html")
	p.has("visible in that number after 154 steps (ticks), and in another already after 123")
	p.says(saysVisible+`|on any axis, is so`, "at 123", 5)
	p.says(`(?:in|\d) body 0's x|body 0's x(?: is)? visible`, "at 154", 5)
	p.equal("the table", []string{p.cell("collide", "at tick"), p.cell("collide", "first body visible at tick")}, []int{154, 123})
	p.crosses("collide", 154)
	p.section("4. ").crosses("maximum", 123)
}

func TestTheReportsOfDigitsAndJudge(t *testing.T) {
	t.Chdir(t.TempDir())
	lost := jsonOf[struct {
		Tick float64 `json:"lost_tick"`
	}](t, 0, "digits model=logistic ticks=90 --out digits").Tick
	p := readPage(t, "digits/report.html")
	p.says("has no digit left", fmt.Sprint("at ", lost), 2)
	p.equal("the table's tick", p.cell("x", "first under one digit"), fmt.Sprint("tick ", lost))
	p.equal("the chart's tick", firstX(p.figures()[0].series("x"), func(_, digits float64) bool { return digits < 1 }), lost)

	ulplab(t, 1, strings.Fields("judge model=logistic ticks=12 b.inject-ulps=100000000 b.inject-tick=5 --out judge")...)
	p = readPage(t, "judge/report.html")
	p.says(`No:|leaves what rounding does to A|changed`, "at 5", 3)
	distance, limit := p.figures()[0].series("B's distance"), p.figures()[0].series("the limit")
	isOver := func(x, y float64) bool { return slices.Contains(limit.X, x) && y > limit.Y[slices.Index(limit.X, x)] }
	p.equal("the chart's tick", firstX(distance, isOver), 5)
}

func TestTheReportsOfSweeps(t *testing.T) {
	t.Chdir(t.TempDir())
	const grid = "sweep twin model=logistic r=3.7,3.9,4 replicate=1..8 ticks=60 "
	ulplab(t, 0, strings.Fields(grid+"b.inject-ulps=1,1000,1000000 --out grid")...)
	p := readPage(t, "grid/report.html")
	median := func(r, ulps string) string { return p.cell("r="+r+" b.inject-ulps="+ulps, "first visible tick") }

	heat, unreached := p.figure("by r and b.inject-ulps").download(), 0
	p.equal("the number of cells", len(heat), 9)
	for _, row := range heat {
		if row[7] == "" {
			row[7], unreached = "not reached", unreached+1
		}
		p.equal("a cell", row[5:], []string{"", "", median(row[3], row[4])})
	}
	p.has(fmt.Sprintf("apart from %d settings in which at least half of the jobs", unreached))

	for _, line := range p.figure("come visibly apart in").panels[0].Series {
		p.equal("the ticks of a survival curve", slices.Compact(slices.Clone(line.X)), line.X)
	}

	dots := p.figure("First visible tick by r:")
	for _, row := range dots.download() {
		if row[2] == "dots" && row[4] != "" {
			p.equal("a dot", row[4], median(row[3], strings.TrimPrefix(row[0], "b.inject-ulps=")))
		}
	}
	nudges := map[float64]string{}
	for _, s := range dots.panels[0].Series {
		if other, isTaken := nudges[s.Nudge]; isTaken && other != s.Name {
			t.Errorf("the bars of %s and %s are on top of each other", s.Name, other)
		}
		nudges[s.Nudge] = s.Name
	}

	visible := 0
	for _, row := range p.figure("and not reached in").download() {
		first, errFirst := strconv.Atoi(row[3])
		count, errCount := strconv.Atoi(row[6])
		if visible += count; errFirst != nil || errCount != nil || first > 60 {
			t.Errorf("a bar of the histogram is %q", row)
		}
	}
	p.has(fmt.Sprintf("(by more than 0.01) in %d jobs", visible), fmt.Sprintf("visibly apart in %d of 72 jobs", visible), fmt.Sprintf("in %d jobs, and not reached in %d", visible, 72-visible))
	p.equal("the jobs that are visibly apart in results.csv", strings.Count(resultsOf("grid"), ",visible,"), visible)
}

func TestAComparisonOfSweepsSaysWhichWayThingsWent(t *testing.T) {
	t.Chdir(t.TempDir())
	for folder, ulps := range map[string]string{"large": "1000000", "small": "1000", "none": "0"} {
		ulplab(t, 0, strings.Fields("sweep twin model=logistic r=4 replicate=1..8 ticks=80 b.inject-ulps="+ulps+" --out "+folder)...)
	}
	for _, c := range []struct{ before, after, want string }{
		{"large", "none", "the runs no longer split"},
		{"none", "large", "the runs now split"},
		{"large", "small", "the runs come visibly apart later"},
		{"small", "large", "the runs come visibly apart earlier"},
	} {
		output := ulplab(t, 0, "sweep", "compare", c.before, c.after, "--report", "compare.html")
		p := readPage(t, "compare.html")
		if strings.Contains(c.want, "visibly") {
			p.has("First divergent tick, before and after: " + p.section("First divergent tick").cell("all jobs", "finding"))
			medians := p.section("First visible tick")
			c.want += fmt.Sprintf(" (median %s, then %s)", medians.cell("all jobs", "before"), medians.cell("all jobs", "after"))
		}
		p.has("After the change, " + c.want)
		first := p.figures()[0]
		if !strings.Contains(output, c.want) || !strings.HasPrefix(first.text, "After the change, "+c.want) || first.series("after").Style != chart.Line {
			t.Errorf("the terminal or the first chart, %.100q, does not say %q:\n%s", first.text, c.want, output)
		}
	}
}
