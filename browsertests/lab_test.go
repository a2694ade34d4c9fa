//go:build linux

package browsertests

import (
	"bufio"
	"image/color"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testuser"

	"github.com/ulplab/ulplab/internal/testenv"
)

// startLab returns the address of a JupyterLab that runs until the test ends.
func startLab(u *testuser.User, kernel string) string {
	lab := u.Command(testuser.Ulplab, "lab", "--no-browser", "--kernel", kernel)
	var log strings.Builder
	out, _ := lab.StdoutPipe()
	lab.Stderr = &log
	if err := lab.Start(); err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() {
		lab.Process.Signal(os.Interrupt)
		io.Copy(io.Discard, out)
		lab.Wait()
		if u.Failed() {
			u.Log(&log)
		}
	})
	line, _ := bufio.NewReader(out).ReadString('\n')
	address, ok := strings.CutPrefix(strings.TrimSpace(line), "JupyterLab is at ")
	if !ok || !strings.HasPrefix(address, "http://127.0.0.1:") {
		u.Fatalf("lab printed %q", line)
	}
	return address
}

func TestJupyterLab(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, b browser) { testJupyterLab(t, b, "embedded") })
}

func TestJupyterLabOnGoNB(t *testing.T) {
	testuser.NeedGoNB(t)
	testJupyterLab(t, chromium, "gonb")
}

// moveSlider clicks on the middle of the first slider within an element, and waits for another picture.
func moveSlider(tab Tab, within string) {
	slider, picture := within+".querySelector('.ulplab-slider input')", "closest('.ulplab-slider').querySelector('img').src"
	tab.Until(slider + "?.checkVisibility()")
	tab.Run("void (window.before = " + slider + "." + picture + ")")
	testenv.Until(tab.T, "another picture", func() bool { // the page may still be moving
		tab.Click(tab.PlaceIn(slider, 0.5, 0.5))
		return Eval[bool](tab, slider+"."+picture+" != before")
	})
}

// isDark reports whether a chart's corner is so on the screen.
func isDark(tab Tab, chart, name string) bool {
	corner := tab.PlaceIn(chart, 0.99, 0.02)
	return color.GrayModel.Convert(tab.Screenshot(name).At(int(corner[0]), int(corner[1]))).(color.Gray).Y < 0x40
}

func TestAnExportedPage(t *testing.T) {
	u := testuser.New(t)
	notebook := testuser.Notebook(`%%
kernel.Sliders(func(y int, name string) (chart.Chart, table.Table) {
	line := chart.Series{Name: name, X: chart.Values{0, 1}, Y: chart.Values{float64(y), float64(y)}}
	rows := table.Table{Columns: []string{"n"}, Rows: [][]string{{"10"}, {"none"}, {"9"}}}
	return chart.Chart{Panels: []chart.Panel{{Series: []chart.Series{line}}}}, rows
}, kernel.Over("y", 10, 20, 30), kernel.Over("name", "a", "</script>"))`)
	const text = `{"cell_type": "markdown", "source": "# Growth\n\nWith $\\lambda_1 * t$ and $\\lambda_2 * t$:\n$$\n\\lambda\n=\n1\n$$"},`
	u.Write("in.ipynb", regexp.MustCompile(`"cells":\s*\[`).ReplaceAllLiteralString(notebook, `"cells": [`+text))
	u.Exec(0, testuser.Ulplab, "notebook", "run", "in.ipynb", "--html", "page.html")
	inEachBrowser(t, func(t *testing.T, b browser) {
		const chart = "document.querySelector('.ulplab-chart > div')"
		tab := Open(t, b, dark)
		checkFormulas(tab, u.Path("page.html"), 3)
		checkAccessibility(tab, "the exported page")
		moveSlider(tab, "document")
		tabTo(tab, "select")
		tab.Press(down)
		tab.Until("(image => image.alt.includes('script') && image.height > 100)(document.querySelector('.ulplab-stage img'))")
		u.Expect(pointAt(tab, chart, 0.3, 0.5), "</script> 0 20")
		tabTo(tab, ".ulplab-chart > div")
		tab.Press(end)
		u.Expect(tab.Tip(), "</script> 1 20")
		tabTo(tab, "button")
		tab.Press(enter)
		u.Expect(tab.Run("document.querySelector('tbody').innerText"), "9 10 none")
		if !isDark(tab, chart, "exported") {
			t.Error("the chart is not dark in a dark page")
		}
	})
}

// These are what the test knows of JupyterLab's page.
const (
	notebook = "jupyterapp.shell.currentWidget.content"
	cell     = notebook + ".activeCell"
	isIdle   = "(s => s?.isReady && s.session?.kernel?.status == 'idle')(jupyterapp.shell.currentWidget?.sessionContext)"
)

func testJupyterLab(t *testing.T, b browser, kernel string) {
	const first, edited = "01-break-it-then-fix-it.ipynb", "edited.ipynb"
	u := testuser.New(t)
	testenv.Program(t, "jupyter-lab")
	tab := Open(t, b, light)
	// The user's own settings try to turn the token off. The rest keeps Jupyter
	// off the network, and lets the test give it commands.
	u.Write("config/jupyter_server_config.json", `{"ServerApp": {"token": ""}, "IdentityProvider": {"token": ""}}`)
	u.Write("config/jupyter_config.json", `{"LabApp": {"expose_app_in_browser": true, "news_url": null, "extension_manager": "readonly",
		"check_for_updates_class": "jupyterlab.NeverCheckForUpdate"}}`)
	// JupyterLab drops a completion that takes over a second, as one may on a busy machine.
	u.Write("config/lab/user-settings/@jupyterlab/completer-extension/manager.jupyterlab-settings", `{"providerTimeout": 180000}`)
	shipped, _ := filepath.Abs("../notebooks/" + first)
	u.Write("ulplab-notebooks/"+edited, strings.Replace(u.Read(shipped), "# Break determinism", "# Break this", 1))
	address := startLab(u, kernel)
	server, _, _ := strings.Cut(address, "/lab/")
	response, err := http.Get(server + "/api/contents")
	if err != nil || response.StatusCode != http.StatusForbidden {
		t.Fatalf("without the token: %+v, %v", response, err)
	}
	response.Body.Close()

	defer tab.Screenshot("lab")
	tab.Visit(address)
	tab.Until("window.jupyterapp && document.querySelector('.jp-Notebook h1') && !document.querySelector('#jupyterlab-splash') && " + isIdle)
	tab.Click(tab.PlaceIn("document.querySelector('.jp-Notebook h1')", 0.9, 0.5)) // a headless page starts with no focus
	checkSavedSliderAndItsKeys(tab, u, "ulplab-notebooks/"+first)
	checkRunAll(tab)
	checkDarkTheme(tab)
	if kernel == "embedded" || testuser.HasProgram("gopls") { // GoNB completes through it
		checkCompletion(tab)
	}
	if kernel == "embedded" {
		checkFlood(tab)
	}

	tab.Run("void jupyterapp.commands.execute('docmanager:open', {path: '" + edited + "'})")
	tab.Until("jupyterapp.shell.currentWidget?.context?.path == '" + edited + "' && jupyterapp.shell.currentWidget.context.isReady")
	goToSliders(tab)
	const slider = cell + ".node.querySelector('.ulplab-slider')"
	tab.Until(slider + "?.querySelector('img')?.naturalWidth > 0")
	tab.PlaceIn(slider, 0, 0)
	if shown := tab.Run(slider + ".innerText"); !strings.Contains(shown, "Trust Notebook") || Eval[bool](tab, slider+".querySelector('input')?.checkVisibility()") {
		t.Errorf("a notebook that is not trusted has a dead slider, or no hint: %q", shown)
	}
}

// goToSliders scrolls until that cell is drawn. JupyterLab leaves out the cells that are far from view, and only guesses their height.
func goToSliders(tab Tab) {
	tab.Until(`(notebook => {
		notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.sharedModel.source.includes("kernel.Sliders"));
		const isDrawn = notebook.activeCell?.node.querySelector(".ulplab-slider")?.checkVisibility();
		if (!isDrawn) notebook.scrollToItem(notebook.activeCellIndex).catch(() => {});
		return isDrawn })(` + notebook + ")")
}

// checkSavedSliderAndItsKeys runs no cell first.
func checkSavedSliderAndItsKeys(tab Tab, u *testuser.User, path string) {
	goToSliders(tab)
	moveSlider(tab, cell+".node")
	// The click gave it the focus. Jupyter has uses of its own for these keys.
	const position = cell + ".node.querySelector('.ulplab-slider output').textContent"
	tab.Until(position + " == '128'")
	tab.Press(right)
	tab.Until(position + " == '192'")
	tab.Press(down)
	tab.Until(position + " == '128'")
	tab.Run(notebook + ".model.setMetadata('mark', 'saved by its keys')")
	tab.Press(control + "s")
	testenv.Until(tab.T, "Ctrl+S to save", func() bool { return strings.Contains(u.Read(path), "saved by its keys") })
}

func checkRunAll(tab Tab) {
	const charts = "[...document.querySelectorAll('.jp-OutputArea img')]"
	tab.Run("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
	tab.Until(charts + ".length == 0")
	tab.Run("void jupyterapp.commands.execute('notebook:run-all-cells').then(() => window.ran = true)")
	tab.Until("window.ran")
	goToSliders(tab)
	moveSlider(tab, cell+".node")
	if failure := tab.Run(`JSON.stringify(` + notebook + `.model.toJSON().cells.flatMap(cell => cell.outputs ?? []).find(output => output.ename))`); failure != "" {
		tab.Error(failure)
	}
}

func checkDarkTheme(tab Tab) {
	const chart = cell + ".node.querySelector('.ulplab-stage img')"
	if isDark(tab, chart, "light-theme") {
		tab.Error("a chart is dark in the light theme")
	}
	tab.Run("void jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})")
	tab.Until("document.body.dataset.jpThemeLight == 'false' && !document.querySelector('#jupyterlab-splash')")
	goToSliders(tab)
	tab.Until(chart + "?.checkVisibility()")
	testenv.Until(tab.T, "a dark chart", func() bool { return isDark(tab, chart, "dark-theme") })
}

func checkCompletion(tab Tab) {
	tab.Run(cell + `.model.sharedModel.source = "%%\nchart.FirstDiv"; ` + notebook + `.mode = "edit";` +
		cell + ".editor.focus(); " + cell + ".editor.setCursorPosition({line: 1, column: 14})")
	tab.Until("document.querySelector('.jp-mod-completer-enabled')")
	tab.Press(tabKey)
	tab.Until("/FirstDivergence.*function/s.test(document.querySelector('.jp-Completer-item.jp-mod-active')?.textContent)")
	tab.Press(enter)
	tab.Until(cell + ".model.sharedModel.source.endsWith('chart.FirstDivergence')")
}

// checkFlood wants the page to get only a little of a million lines, with the last of them.
func checkFlood(tab Tab) {
	tab.Run(cell + `.model.sharedModel.source = "%%\nfor i := range 1000000 { fmt.Println(i) }"; void jupyterapp.commands.execute("notebook:run-cell")`)
	const outputs = "JSON.stringify(" + cell + ".model.toJSON().outputs)"
	tab.Until(outputs + ".includes('999999')")
	if size := len(tab.Run(outputs)); size > 200<<10 {
		tab.Errorf("the page got %d bytes", size)
	}
}
