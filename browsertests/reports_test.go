//go:build linux

package browsertests

import (
	"encoding/csv"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
	"github.com/ulplab/ulplab/internal/testuser"
)

// columns are the headings of a table that is too wide for A4.
const columns = "configuration precision compiler architecture optimisation contraction vectorised reassociated firstdivergent firstvisible"

// writeReports makes one of each kind, and returns their names.
func writeReports(u *testuser.User) (pages []string) {
	row := "|" + strings.ReplaceAll(columns, " ", "|") + "|\n"
	u.Write("notes.md", "It grows as $\\delta_0 e^{\\lambda t}$:\n\n$$\n\\lambda = \\frac{\\ln 2}{T}\n$$\n\n"+row+strings.Repeat("|-", 10)+"|\n"+strings.ToUpper(row))
	for _, command := range []string{
		"0 probe --bodies 600 --ticks 260 --out probe",
		"0 hazards fma x87 text-round-trip ticks=150 --out hazards",
		"1 twin model=collide bodies=300 ticks=260 b.inject-ulps=1 --out twin",
		"1 diff twin/traces/a twin/traces/b --report diff.html --notes notes.md",
		"0 digits model=collide bodies=64 ticks=200 --out digits",
		"0 judge model=collide bodies=64 ticks=40 b.arith=fma --out judge",
		"0 sweep twin model=logistic r=3.9,4 b.inject-ulps=1,1000 replicate=1..6 --out before",
		"0 sweep twin model=logistic r=3.9,4 b.inject-ulps=1,1000 replicate=1..6 threshold=0.01 ticks=120 --out after",
		"0 sweep compare before after --report compare.html",
	} {
		u.Exec(int(command[0]-'0'), testuser.Ulplab, strings.Fields(command)[1:]...)
	}
	const program = `BEGIN { for (t = 0; t < 9; t++) printf "tick=%d x=%.17g\n", t, t / 7 + (t > 3) * ENVIRON["OFF"] }`
	u.Exec(1, testuser.Ulplab, "check", "--repeats", "2", "--leg", "off=OFF=1e-9", "--report", "check.html", "--", "awk", program)
	for _, folder := range []string{"probe", "hazards", "twin", "digits", "judge", "before"} {
		pages = append(pages, folder+"/report.html")
	}
	return append(pages, "diff.html", "compare.html", "check.html")
}

const unfold = `document.querySelectorAll("details").forEach(d => d.open = true)`

func TestReports(t *testing.T) {
	u := testuser.New(t)
	pages := writeReports(u)
	inEachBrowser(t, func(t *testing.T, b browser) {
		tab := Open(t, b, light)
		faults := tab.Watch()
		for _, name := range pages {
			tab.Resize(1300, 1000)
			tab.Visit(u.Path(name))
			tab.Screenshot(name)
			checkOpening(tab, name)
			checkPrint(tab, name)
			tab.Run(unfold)
			checkValues(tab, name)
			checkAccessibility(tab, name)
			checkPhone(tab, name)
		}
		tab.Resize(1300, 1000)
		checkPointerAndDownloads(tab, u)
		checkKeyboard(tab, u.Path("twin/report.html"))
		checkSlider(tab, u.Path("diff.html"))
		checkFormulas(tab, u.Path("diff.html"), 2)
		if len(faults()) > 0 {
			t.Errorf("the pages gave %q", faults())
		}

		// The watch and the checker must be able to fail.
		tab.Run(`document.querySelector("main").innerHTML = '<img src="data:,">'; document.head.appendChild(document.createElement("script")).text = "foreign"`)
		testenv.Until(t, "a fault on purpose", func() bool { return len(faults()) > 0 })
		if len(tab.Inaccessible()) == 0 {
			t.Error("axe accepts an image that has no text")
		}
		checkDarkModeWithoutScripts(Open(t, b, dark), u)
	})
}

func checkOpening(tab Tab, name string) {
	finding := tab.Run(`document.querySelector("h1 + p").textContent`)
	identifiers := Eval[[]string](tab, `[...document.querySelectorAll("h1, h2, th")].map(h => h.textContent).filter(s => s.includes("_"))`)
	if strings.Count(finding+" ", ". ") < 2 || strings.Contains(finding, "_") || len(identifiers) > 0 {
		tab.Errorf("%s opens with %q, and has the headings %q", name, finding, identifiers)
	}
	if !Eval[bool](tab, `document.querySelector("figure").getBoundingClientRect().bottom < innerHeight || !!document.querySelector(".notes")`) {
		tab.Errorf("%s has no chart on its first screen", name)
	}
}

func checkAccessibility(tab Tab, name string) {
	if faults := tab.Inaccessible(); len(faults) > 0 {
		tab.Errorf("%s is not accessible:\n%s", name, strings.Join(faults, "\n"))
	}
}

// checkPrint wants each table's headings in a row, since one word alone may stand anywhere.
func checkPrint(tab Tab, name string) {
	squeeze := strings.NewReplacer(" ", "", "\n", "", "ﬁ", "fi", "ﬀ", "ff", "ﬂ", "fl").Replace
	text := squeeze(tab.PrintedText(name))
	headings := Eval[[]string](tab, `[...document.querySelectorAll("thead, .notes tr")].map(row => row.textContent)`)
	for _, row := range headings {
		if !strings.Contains(text, squeeze(row)) {
			tab.Errorf("%s: the print lacks the row %q", name, row)
		}
	}
	if len(headings) == 0 {
		tab.Errorf("%s has no table", name)
	}
}

func checkPhone(tab Tab, name string) {
	tab.Resize(390, 844)
	tab.Until("innerWidth == 390")
	tab.Run("scrollTo(0, 0)")
	tab.Screenshot(name + "-phone")
	got := Eval[struct{ Least, Texts, Width float64 }](tab, `(() => {
		const texts = [...document.querySelectorAll("figure text")].filter(text => text.ownerSVGElement.checkVisibility());
		const size = text => parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a;
		return {Least: Math.min(...texts.map(size)), Texts: texts.length, Width: document.documentElement.scrollWidth} })()`)
	if got.Least < 8.5 || got.Texts == 0 || got.Width > 390 {
		tab.Errorf("%s on a phone: %+v", name, got)
	}
}

// download returns what a link of a chart gives. Link 0 is its image, and 1 its data.
func download(tab Tab, figure string, link int) string {
	const format = `(link => { link.addEventListener("click", event => event.preventDefault()); link.click(); return link.href })(%s.querySelectorAll("a")[%d])`
	_, escaped, _ := strings.Cut(tab.Run(fmt.Sprintf(format, figure, link)), ",")
	text, _ := url.PathUnescape(escaped)
	return text
}

// checkValues reads the first point of every chart with the keyboard, and holds it against the first row of the chart's download.
func checkValues(tab Tab, name string) {
	for i := range Eval[int](tab, `document.querySelectorAll("figure").length`) {
		figure := fmt.Sprintf(`document.querySelectorAll("figure")[%d]`, i)
		rows, err := csv.NewReader(strings.NewReader(download(tab, figure, 1))).ReadAll()
		if err != nil {
			tab.Fatal(err)
		}
		if len(rows) == 1 { // it has only a message
			continue
		}
		tab.Run(figure + `.querySelector("svg").focus()`)
		tab.Press(home)
		shown := strings.FieldsFunc(tab.Tip(), func(r rune) bool { return r == ' ' || r == '\n' })
		for _, cell := range rows[1][3:7] {
			want, err := strconv.ParseFloat(cell, 64)
			isWant := func(word string) bool {
				got, err := strconv.ParseFloat(word, 64)
				return err == nil && fmt.Sprintf("%.4e", got) == fmt.Sprintf("%.4e", want)
			}
			isFootOfBar := want == 0 && rows[1][2] == "boxes"
			if err == nil && !isFootOfBar && !slices.ContainsFunc(shown, isWant) || err != nil && !strings.Contains(tab.Tip(), cell) {
				tab.Errorf("%s: chart %d shows %q, but its download has %q", name, i, tab.Tip(), rows[1])
			}
		}
	}
	tab.Press(escape)
}

// pointAt moves the mouse to a place in a chart's first panel, given as shares of it, and returns the tip.
func pointAt(tab Tab, picture string, across, down float64) string {
	area := Eval[[]float64](tab, "JSON.parse("+picture+".dataset.areas)[0]")
	tab.PointAt(tab.PlaceIn(picture, area[0]+(area[2]-area[0])*across, area[1]+(area[3]-area[1])*down))
	return tab.Tip()
}

const firstChart = `document.querySelector("figure svg")`

func checkPointerAndDownloads(tab Tab, u *testuser.User) {
	tab.Visit(u.Path("before/report.html"))
	const heatMap = `document.querySelector("svg[aria-label*='by r and']")`
	if tip := pointAt(tab, heatMap, 0.9, 0.1); !strings.HasSuffix(tip, "\nr: 4\nb.inject-ulps: 1000") {
		tab.Errorf("the heat map's top right cell is %q", tip)
	}

	tab.Visit(u.Path("twin/report.html"))
	if tip := pointAt(tab, firstChart, 1, 0); !strings.Contains(tip, "maximum\ntick: 260\n") {
		tab.Errorf("at the top right the pointer shows %q", tip)
	}
	tab.Click(tab.PlaceIn(`document.querySelector(".ulplab-key")`, 0.3, 0.2))
	if Eval[bool](tab, firstSeriesShows) || strings.Contains(pointAt(tab, firstChart, 1, 0), "maximum") {
		tab.Error("a click on the legend does not hide its series")
	}
	image, numbers := download(tab, `document.querySelector("figure")`, 0), download(tab, `document.querySelector("figure")`, 1)
	u.Exec(0, testuser.Ulplab, "plot", "abs-growth", "twin/traces/a", "twin/traces/b", "--data", "growth.csv")
	if want := u.Read("growth.csv"); numbers != want || !strings.HasPrefix(image, `<svg xmlns="http://www.w3.org/2000/svg"`) {
		tab.Errorf("the downloads are\n%.300s\n%.300s\nbut --data gives\n%.300s", image, numbers, want)
	}
}

const firstSeriesShows = `getComputedStyle(document.querySelector(".ulplab-series")).display != "none"`

// tabTo presses Tab until the focus is on a kind of element. Each stop must show that it has it.
func tabTo(tab Tab, selector string) {
	tab.Helper()
	for range 30 {
		tab.Press(tabKey)
		if !Eval[bool](tab, `(style => style.outlineStyle != "none" && parseFloat(style.outlineWidth) >= 2)(getComputedStyle(document.activeElement))`) {
			tab.Errorf("the focus does not show on %.200s", tab.Run("document.activeElement.outerHTML"))
		}
		if Eval[bool](tab, fmt.Sprintf("document.activeElement.matches(%q)", selector)) {
			return
		}
	}
	tab.Fatalf("Tab does not reach %s", selector)
}

// checkKeyboard does all that a pointer can, in the report of a twin that was given one ULP at tick 0.
func checkKeyboard(tab Tab, path string) {
	tab.Visit(path)
	tab.Click(tab.PlaceIn(`document.querySelector("h1")`, 0, 0.5))
	const spoken = `document.querySelector("[aria-live]").textContent`
	expect := func(want string, keys ...string) {
		tab.Helper()
		tab.Press(keys...)
		if !strings.HasPrefix(tab.Tip(), want) || tab.Run(spoken) != strings.ReplaceAll(tab.Tip(), "\n", ", ") {
			tab.Errorf("the chart shows %q and says %q, not %q", tab.Tip(), tab.Run(spoken), want)
		}
	}
	tabTo(tab, "svg")
	tab.Until(spoken + `.includes("arrows")`)
	expect("maximum\ntick: 2\n", right, right, right)
	expect("mean of the differing values\ntick: 2\n", down)
	expect("maximum\ntick: 259\n", up, end, left)
	tab.Screenshot("keyboard")

	tabTo(tab, ".ulplab-key")
	tab.Press(" ")
	if Eval[bool](tab, firstSeriesShows) || tab.Run(`document.activeElement.getAttribute("aria-pressed")`) != "false" {
		tab.Error("Space on the legend does not hide its series")
	}
	tabTo(tab, ".ulplab-sortable button")
	const column = `[...document.activeElement.closest("table").tBodies[0].rows].map(row => row.cells[0].textContent)`
	tab.Press(enter)
	ascending := Eval[[]string](tab, column)
	tab.Press(" ")
	descending := Eval[[]string](tab, column)
	slices.Reverse(descending)
	if !slices.IsSorted(ascending) || !slices.Equal(ascending, descending) || !strings.HasSuffix(tab.Run(spoken), "descending") {
		tab.Errorf("sorting gives %q, and reversed %q, and says %q", ascending, descending, tab.Run(spoken))
	}
}

// checkSlider moves that of a snapshot, whose first series is hidden.
func checkSlider(tab Tab, path string) {
	const stage = `document.querySelector(".ulplab-stage")`
	const hidden = `[...` + stage + `.querySelectorAll(".ulplab-wide .ulplab-key[aria-pressed=false]")].map(key => key.getAttribute("aria-label")).join()`
	tab.Visit(path)
	tab.Run(stage + `.querySelector(".ulplab-key").focus()`)
	tab.Press(enter)
	overview, name := download(tab, stage, 1), tab.Run(hidden)
	tab.Run(`document.querySelector("input[type=range]").focus()`)
	tab.Press(end)
	if last := download(tab, stage, 1); last == overview || !strings.Contains(last, ",Tick 260: ") || tab.Run(hidden) != name || name == "" {
		tab.Errorf("at its end the slider hides %q and not %q, and its data is %.200s", tab.Run(hidden), name, last)
	}
	if value := tab.Run("document.activeElement.ariaValueText"); value != "260" {
		tab.Errorf("a screen reader is told %q", value)
	}
	tab.Press(home)
	if download(tab, stage, 1) != overview || tab.Run(hidden) != name {
		tab.Error("the slider does not come back")
	}
}

func checkFormulas(tab Tab, path string, want int) {
	tab.Visit(path)
	drawn := Eval[int](tab, `[...document.querySelectorAll(".formula svg[aria-label*=lambda]")].filter(svg => svg.getBBox().width > 0 && svg.clientHeight > 10).length`)
	if text := tab.Run("document.body.innerText"); drawn != want || strings.Contains(text, "$") || strings.Contains(text, `\lambda`) {
		tab.Errorf("%s has %d formulas, not %d, or some TeX as it was typed", path, drawn, want)
	}
}

func checkDarkModeWithoutScripts(tab Tab, u *testuser.User) {
	tab.Visit(u.Path("diff.html"))
	tab.Run(unfold)
	checkAccessibility(tab, "diff.html in dark mode")
	u.Write("still.html", strings.Replace(u.Read("diff.html"), "script-src 'sha256-", "script-src 'sha256-AAAA", 1))
	tab.Visit(u.Path("still.html"))
	got := tab.Run(`[getComputedStyle(document.body).backgroundColor, getComputedStyle(document.querySelector("figure text")).fill,
		...[".ulplab-stage svg", "input", ".ulplab-still"].map(selector => document.querySelector(selector).checkVisibility())].join()`)
	if got != "rgb(22, 24, 28),rgb(232, 232, 232),true,false,true" {
		tab.Errorf("the page, the charts' text, a slider's picture, its control and its hint are %s", got)
	}
}
