//go:build linux

package browsertests

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ulplab/ulplab/internal/testuser"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/ulplab/ulplab/internal/testenv"
)

// ulplab runs the command in the working folder.
func ulplab(t *testing.T, exitCode int, args ...string) {
	t.Helper()
	(&testuser.User{T: t}).Exec(exitCode, testuser.Ulplab, args...)
}

// reportPages writes a report of each kind into the working folder, and says which have a slider.
func reportPages(t *testing.T) (hasSlider map[string]bool) {
	for _, command := range []string{
		"0 probe --bodies 600 --ticks 260 --out probe",
		"0 hazards fma shared-rng text-round-trip ticks=150 --out hazards",
		"1 twin model=collide bodies=300 ticks=260 b.inject-ulps=1 --out twin",
		"1 diff twin/traces/a twin/traces/b --report diff.html",
		"0 sweep twin model=logistic r=3.9,4 b.inject-ulps=1,1000 replicate=1..6 --out before",
		"0 sweep twin model=logistic r=3.9,4 b.inject-ulps=1,1000 replicate=1..6 ticks=120 --out after",
		"0 sweep compare before after --report compare.html",
	} {
		ulplab(t, int(command[0]-'0'), strings.Fields(command)[1:]...)
	}
	const program = `BEGIN { for (t = 0; t < 9; t++) printf "tick=%d x=%.17g\n", t, t / 7 + (t > 3) * ENVIRON["OFF"] }`
	ulplab(t, 1, "check", "--repeats", "2", "--leg", "off=OFF=1e-9", "--report", "check.html", "--", "awk", program)
	return map[string]bool{
		"probe/report.html": true, "twin/report.html": true, "diff.html": true,
		"hazards/report.html": false, "before/report.html": false, "compare.html": false, "check.html": false,
	}
}

// watch collects the requests and the errors of a tab's pages.
func watch(t *testing.T, tab Tab) (faults func() []string) {
	var mu sync.Mutex
	var seen []string
	err := chromedp.Listen(tab, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Type != network.ResourceTypeDocument && !strings.HasPrefix(e.Request.URL, "data:") {
				seen = append(seen, "a request for "+e.Request.URL)
			}
		case *runtime.EventExceptionThrown:
			seen = append(seen, e.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			seen = append(seen, e.Entry.Text)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return seen
	}
}

const unfold = `document.querySelectorAll("details").forEach(d => d.open = true)`

func TestReportsInChromium(t *testing.T) {
	testenv.Program(t, "pdftotext")
	tab := Open(t)
	t.Chdir(t.TempDir())
	faults := watch(t, tab)
	for name, hasSlider := range reportPages(t) {
		path, _ := filepath.Abs(name)
		tab.Do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate("file://"+path))
		finding := Eval[string](tab, `document.querySelector("h1 + p").textContent`)
		identifiers := Eval[[]string](tab, `[...document.querySelectorAll("h1, h2, th")].map(h => h.textContent).filter(s => s.includes("_"))`)
		if strings.Count(finding+" ", ". ") < 2 || strings.Contains(finding, "_") || len(identifiers) > 0 {
			t.Errorf("%s opens with %q, and has the headings %q", name, finding, identifiers)
		}
		checkPrint(t, tab, name)
		checkHover(t, tab, name)
		if hasSlider {
			checkSlider(t, tab, name)
		}
		checkPhone(t, tab, name)
	}
	checkLegendAndDownloads(t, tab)
	checkDarkModeWithoutScripts(t, tab)
	if len(faults()) > 0 {
		t.Errorf("the pages gave %q", faults())
	}

	// The watch itself must be able to fail.
	tab.Do(chromedp.Evaluate[chromedp.Void](`document.body.innerHTML = '<img src="missing.png">'`))
	testenv.Until(t, "a fault on purpose", func() bool { return len(faults()) > 0 })
}

// checkPrint wants each table's headings in a row, since one word alone may stand anywhere.
func checkPrint(t *testing.T, tab Tab, name string) {
	const a4Width, a4Height = 8.27, 11.69
	printed, err := chromedp.Call(tab, page.PrintToPDF, page.PrintToPDFParams{PaperWidth: a4Width, PaperHeight: a4Height})
	if err != nil {
		t.Fatal(err)
	}
	os.WriteFile("page.pdf", printed.Data, 0o666)
	text, err := exec.Command("pdftotext", "-raw", "page.pdf", "-").Output()
	squeeze := strings.NewReplacer(" ", "", "\n", "", "ﬁ", "fi", "ﬀ", "ff", "ﬂ", "fl").Replace
	headings := Eval[[]string](tab, `[...document.querySelectorAll("thead")].map(row => row.textContent.trim())`)
	for _, row := range headings {
		if !strings.Contains(squeeze(string(text)), squeeze(row)) {
			t.Errorf("%s: the print lacks the headings %q", name, row)
		}
	}
	if err != nil || len(headings) == 0 {
		t.Errorf("%s has no table (%v)", name, err)
	}
}

// pointAt moves the mouse to a place in the first chart's first panel, given as shares of it, and returns the tip.
func pointAt(tab Tab, across, down float64) string {
	at := Eval[[2]float64](tab, fmt.Sprintf(`{
		const svg = document.querySelector("svg");
		svg.scrollIntoView();
		const box = svg.getBoundingClientRect(), [left, top, right, bottom] = JSON.parse(svg.dataset.areas)[0];
		[box.left + box.width * (left + (right - left) * %v), box.top + box.height * (top + (bottom - top) * %v)] }`, across, down))
	// Scrolling hides the tip, and its event comes with the next frame.
	tab.Do(chromedp.Evaluate[chromedp.Void](`new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done())))`, chromedp.EvalAwaitPromise),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
	return Eval[string](tab, `document.querySelector("[role=tooltip]")?.textContent ?? ""`)
}

func checkHover(t *testing.T, tab Tab, name string) {
	tip := pointAt(tab, 0.5, 0.5)
	if !strings.ContainsAny(tip, "0123456789") {
		t.Errorf("%s: the pointer shows %q", name, tip)
	}
	if name == "twin/report.html" && !strings.Contains(pointAt(tab, 1, 0), "maximum\ntick: 260\n") {
		t.Errorf("at the top right the pointer shows %q", pointAt(tab, 1, 0))
	}
}

func checkSlider(t *testing.T, tab Tab, name string) {
	const shown = `document.querySelector(".ulplab-stage svg").outerHTML`
	before := Eval[string](tab, unfold+";"+shown)
	tab.Do(chromedp.Focus("input[type=range]"), chromedp.KeyEvent(kb.ArrowRight))
	moved := Eval[string](tab, shown)
	tab.Do(chromedp.KeyEvent(kb.ArrowLeft))
	if moved == before || Eval[string](tab, shown) != before {
		t.Errorf("%s: the slider does not change the picture, and back", name)
	}
}

func checkPhone(t *testing.T, tab Tab, name string) {
	tab.Do(chromedp.EmulateViewport(390, 844))
	got := Eval[struct{ Least, Texts, Width float64 }](tab, unfold+`; {
		const texts = [...document.querySelectorAll("svg text")].filter(text => text.checkVisibility() && text.getBoundingClientRect().width);
		const size = text => parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a;
		({Least: Math.min(...texts.map(size)), Texts: texts.length, Width: document.documentElement.scrollWidth}) }`)
	if got.Least < 9 || got.Texts == 0 || got.Width > 390 {
		t.Errorf("%s on a phone: %+v", name, got)
	}
}

func checkLegendAndDownloads(t *testing.T, tab Tab) {
	path, _ := filepath.Abs("twin/report.html")
	tab.Do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate("file://"+path))
	key := Eval[[2]float64](tab, `(box => [box.x + 9, box.y + box.height / 2])(document.querySelector(".ulplab-key").getBoundingClientRect())`)
	tab.Do(chromedp.MouseClickXY(key[0], key[1]))
	if Eval[bool](tab, `document.querySelector(".ulplab-series").getBoundingClientRect().width > 0`) || strings.Contains(pointAt(tab, 1, 0), "maximum") {
		t.Error("a click on the legend does not hide its series")
	}
	links := Eval[[]string](tab, `addEventListener("click", event => event.preventDefault());
		[...document.querySelector("figure").querySelectorAll("a")].map(link => (link.click(), link.href.replace(/.*?,/, "")))`)
	image, _ := url.PathUnescape(links[0])
	numbers, _ := url.PathUnescape(links[1])
	ulplab(t, 0, "plot", "abs-growth", "twin/traces/a", "twin/traces/b", "--data", "growth.csv")
	want, _ := os.ReadFile("growth.csv")
	if numbers != string(want) || !strings.HasPrefix(image, `<svg xmlns="http://www.w3.org/2000/svg"`) {
		t.Errorf("the downloads are\n%.300s\n%.300s\nbut --data gives\n%.300s", image, numbers, want)
	}
}

func checkDarkModeWithoutScripts(t *testing.T, tab Tab) {
	dark := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}
	chromedp.Call(tab, emulation.SetEmulatedMedia, dark)
	chromedp.Call(tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	tab.Do(chromedp.Reload())
	got := Eval[string](tab, `[getComputedStyle(document.body).backgroundColor, getComputedStyle(document.querySelector("svg text")).fill,
		document.querySelector(".ulplab-stage svg").checkVisibility(), document.querySelector("input").checkVisibility()].join()`)
	if got != "rgb(22, 24, 28),rgb(232, 232, 232),true,false" {
		t.Errorf("the page, the charts' text, a slider's picture and its control are %s", got)
	}
}
