//go:build linux

package browsertests

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testuser"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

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

func TestJupyterLab(t *testing.T) { testJupyterLab(t, "embedded") }

func TestJupyterLabOnGoNB(t *testing.T) {
	testuser.NeedGoNB(t)
	testJupyterLab(t, "gonb")
}

// moveSlider clicks on the middle of the first slider, and waits for another picture.
func moveSlider(tab Tab) {
	const slider, picture = "document.querySelector('.ulplab-slider input')", "document.querySelector('.ulplab-stage img').src"
	const middle = "(box => [box.x + box.width / 2, box.y + box.height / 2])(" + slider + ".getBoundingClientRect())"
	tab.Do(Until("!!"+slider+"?.checkVisibility()"), chromedp.Evaluate[chromedp.Void]("void (window.before = "+picture+")"))
	testenv.Until(tab.T, "another picture", func() bool { // the page may still be moving
		at := Eval[[2]float64](tab, slider+".scrollIntoView({block: 'center'}); "+middle)
		tab.Do(chromedp.MouseClickXY(at[0], at[1]))
		return Eval[bool](tab, picture+" != before")
	})
}

func TestAnExportedPageHasItsSlidersAndValues(t *testing.T) {
	u, tab := testuser.New(t), Open(t)
	u.Write("in.ipynb", testuser.Notebook(`%%
kernel.Sliders(func(y int, name string) (chart.Chart, table.Table) {
	line := chart.Series{Name: name, X: chart.Values{0, 1}, Y: chart.Values{float64(y), float64(y)}}
	rows := table.Table{Columns: []string{"n"}, Rows: [][]string{{"10"}, {"none"}, {"9"}}}
	return chart.Chart{Panels: []chart.Panel{{Series: []chart.Series{line}}}}, rows
}, kernel.Over("y", 10, 20, 30), kernel.Over("name", "a", "</script>"))`))
	u.Exec(0, testuser.Ulplab, "notebook", "run", "in.ipynb", "--html", "page.html", "--hide-code")
	tab.Do(chromedp.Navigate("file://" + u.Path("page.html")))
	moveSlider(tab)
	tab.Do(chromedp.Evaluate[chromedp.Void]("document.querySelector('select').focus()"), chromedp.KeyEvent(kb.ArrowDown),
		chromedp.Evaluate[chromedp.Void]("document.querySelector('th').click()"),
		Until("(image => image.alt.includes('script') && image.height > 100)(document.querySelector('.ulplab-stage img'))"))
	var tip string
	testenv.Until(t, "a value under the pointer", func() bool { // scrolling hides it
		at := Eval[[2]float64](tab, "(box => [box.x + box.width / 3, box.y + box.height / 2])(document.querySelector('.ulplab-stage img').getBoundingClientRect())")
		tab.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
		tip = Eval[string](tab, "document.querySelector('[role=tooltip]')?.textContent ?? ''")
		return tip != ""
	})
	u.Expect(tip, "</script> 0 20")
	u.Expect(Eval[string](tab, "document.querySelector('tbody').innerText"), "9 10 none")
}

func testJupyterLab(t *testing.T, kernel string) {
	u := testuser.New(t)
	testenv.Program(t, "jupyter-lab")
	ctx := Open(t)
	// The user's own settings try to turn the token off. The rest keeps Jupyter
	// off the network, and lets the test give it commands.
	u.Write("config/jupyter_server_config.json", `{"ServerApp": {"token": ""}, "IdentityProvider": {"token": ""}}`)
	u.Write("config/jupyter_config.json", `{"LabApp": {"expose_app_in_browser": true, "news_url": null, "extension_manager": "readonly",
		"check_for_updates_class": "jupyterlab.NeverCheckForUpdate"}}`)
	// JupyterLab drops a completion that takes over a second, as one may on a busy machine.
	u.Write("config/lab/user-settings/@jupyterlab/completer-extension/manager.jupyterlab-settings", `{"providerTimeout": 180000}`)
	// Without its saved outputs, any chart in the notebook is a new one.
	const first = "01-break-it-then-fix-it.ipynb"
	shipped, _ := filepath.Abs("../notebooks/" + first)
	u.Write("ulplab-notebooks/"+first, regexp.MustCompile(`(?s)"outputs": \[\n.*?\n   \]`).ReplaceAllString(u.Read(shipped), `"outputs": []`))
	saved := u.Read("ulplab-notebooks/" + first)
	if !json.Valid([]byte(saved)) || strings.Contains(saved, "image/png") {
		t.Fatal("the outputs were not cleared")
	}
	address := startLab(u, kernel)
	server, _, _ := strings.Cut(address, "/lab/")
	response, err := http.Get(server + "/api/contents")
	if err != nil || response.StatusCode != http.StatusForbidden {
		t.Fatalf("without the token: %+v, %v", response, err)
	}
	response.Body.Close()

	defer keepScreenshot(ctx)
	const charts = "[...document.querySelectorAll('.jp-OutputArea img')]"
	err = chromedp.Do(ctx,
		chromedp.Navigate(address),
		Until("!!document.querySelector('.jp-Notebook-ExecutionIndicator[data-status=idle]') && !document.querySelector('#jupyterlab-splash')"),
		chromedp.Click(".jp-Notebook h1"), // a headless page starts with no focus
		Until("(s => !!s?.isReady && s.session?.kernel?.status == 'idle')(jupyterapp.shell.currentWidget?.sessionContext)"),
		chromedp.Evaluate[chromedp.Void]("void jupyterapp.commands.execute('notebook:run-all-cells').then(() => window.ran = true)"),
		Until("!!window.ran && "+charts+".reverse().some(image => image.naturalWidth > 0 && !void image.scrollIntoView({block: 'center'}))"))
	if err != nil {
		shown, _ := chromedp.Run(ctx, chromedp.Evaluate[string]("[...document.querySelectorAll('.jp-InputPrompt, .jp-OutputArea')].map(e => e.textContent).join(' ')"))
		t.Errorf("%v; the notebook shows: %s", err, shown)
	}
	ctx.Do(chromedp.Evaluate[chromedp.Void](`{
		const notebook = jupyterapp.shell.currentWidget.content;
		notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.sharedModel.source.includes("kernel.Sliders"));
		void notebook.scrollToItem(notebook.activeCellIndex) }`))
	moveSlider(ctx)
	// The click gave it the focus. Jupyter has uses of its own for these keys.
	const position = "document.querySelector('.ulplab-slider output').textContent"
	ctx.Do(Until(position+" == '128'"),
		chromedp.KeyEvent(kb.ArrowRight), Until(position+" == '192'"),
		chromedp.KeyEvent(kb.ArrowDown), Until(position+" == '128'"))
	if kernel == "embedded" || testuser.HasProgram("gopls") { // GoNB completes through it
		const cell = "jupyterapp.shell.currentWidget.content.activeCell"
		ctx.Do(chromedp.Evaluate[chromedp.Void](cell+`.model.sharedModel.source = "%%\nchart.FirstDiv"; jupyterapp.shell.currentWidget.content.mode = "edit";`+
			cell+".editor.focus(); "+cell+".editor.setCursorPosition({line: 1, column: 14})"),
			Until("!!document.querySelector('.jp-mod-completer-enabled')"),
			chromedp.KeyEvent(kb.Tab),
			Until("/FirstDivergence.*function/s.test(document.querySelector('.jp-Completer-item.jp-mod-active')?.textContent)"),
			chromedp.KeyEvent(kb.Enter),
			Until(cell+".model.sharedModel.source.endsWith('chart.FirstDivergence')"))
	}
}

// keepScreenshot writes what a tab shows to where go test -artifacts keeps it.
func keepScreenshot(tab Tab) {
	screenshot, err := chromedp.Run(tab, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(tab.T.ArtifactDir(), "lab.png"), screenshot, 0o666)
	}
	if err != nil {
		tab.T.Error(err)
	}
}
