//go:build unix

package notebooks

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

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/ulplab/ulplab/internal/testbrowser"
	"github.com/ulplab/ulplab/internal/testenv"
)

func TestKernelInstallChoosesGoNBWhereItWorks(t *testing.T) {
	u := newUser(t)
	u.onlyOnPath("go")
	install := func(says string, inSpec ...string) {
		t.Helper()
		u.expect(u.run(0, ulplab, "kernel", "install"), says)
		u.expect(u.read("data/kernels/ulplab/kernel.json"), append(inSpec, `"interrupt_mode": "message"`)...)
	}
	install("gonb is not on PATH", `"kernel", "start", "{connection_file}" ]`)
	u.write("bin/gonb", "#!/bin/sh\necho '  -kernel string'")
	install("needs goimports")
	u.write("bin/goimports", "#!/bin/sh")
	install("older than v0.11.3")
	u.expect(u.run(2, ulplab, "kernel", "install", "--kernel", "gonb"), "older than v0.11.3")
	u.write("bin/gonb", "#!/bin/sh\necho '  -go_work string'")
	install("runs on GoNB", u.path("bin/gonb"), `"--kernel", "{connection_file}", "-go_work=`, "/source/")
	u.write("go.mod", "module github.com/ulplab/ulplab")
	dir, _ := filepath.EvalSymlinks(u.dir)
	install("runs on GoNB", filepath.Base(dir)+`" ]`)
}

func TestLabOffersToInstallJupyter(t *testing.T) {
	u := newUser(t)
	u.onlyOnPath("go", "mkdir", "cp")
	u.expect(u.run(2, ulplab, "lab"), "python3 -m pip install jupyterlab")
	u.write("jupyter-lab", "#!/bin/sh\necho \"started with $*\"")
	u.write("bin/micromamba", "#!/bin/sh\necho \"asked to $*\"; mkdir -p \"$5/bin\"; cp jupyter-lab \"$5/bin\"")
	u.expect(u.run(2, ulplab, "lab"), "[y/N]", "ulplab lab --yes")
	t.Cleanup(func() { os.RemoveAll(filepath.Join(cache, "ulplab", "jupyter")) })
	u.expect(u.run(0, ulplab, "lab", "--yes"), "--channel conda-forge jupyterlab", "started with", "--ip=127.0.0.1")

	u.write("ulplab-notebooks/02-one-ulp.ipynb", "edited")
	out := u.run(0, ulplab, "lab")
	u.expect(out, "edits to 02-one-ulp.ipynb were kept")
	if strings.Contains(out, "asked to") || u.read("ulplab-notebooks/02-one-ulp.ipynb") != "edited" {
		t.Errorf("the second start installed again, or replaced an edit:\n%s", out)
	}
}

// startLab returns the address of a JupyterLab that runs until the test ends.
func (u *user) startLab(kernel string) string {
	lab := u.command(ulplab, "lab", "--no-browser", "--kernel", kernel)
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
	needGoNB(t)
	testJupyterLab(t, "gonb")
}

// moveSlider clicks on the middle of the first slider, and waits for another picture.
func moveSlider(tab testbrowser.Tab) {
	const slider, picture = "document.querySelector('.ulplab-slider input')", "document.querySelector('.ulplab-stage img').src"
	const middle = "(box => [box.x + box.width / 2, box.y + box.height / 2])(" + slider + ".getBoundingClientRect())"
	tab.Do(testbrowser.Until("!!"+slider+"?.checkVisibility()"), chromedp.Evaluate[chromedp.Void]("void (window.before = "+picture+")"))
	testenv.Until(tab.T, "another picture", func() bool { // the page may still be moving
		at := testbrowser.Eval[[2]float64](tab, slider+".scrollIntoView({block: 'center'}); "+middle)
		tab.Do(chromedp.MouseClickXY(at[0], at[1]))
		return testbrowser.Eval[bool](tab, picture+" != before")
	})
}

func TestAnExportedPageHasItsSlidersAndValues(t *testing.T) {
	u, tab := newUser(t), testbrowser.Open(t)
	u.write("in.ipynb", notebook(`%%
kernel.Sliders(func(y int, name string) (chart.Chart, table.Table) {
	line := chart.Series{Name: name, X: chart.Values{0, 1}, Y: chart.Values{float64(y), float64(y)}}
	rows := table.Table{Columns: []string{"n"}, Rows: [][]string{{"10"}, {"none"}, {"9"}}}
	return chart.Chart{Panels: []chart.Panel{{Series: []chart.Series{line}}}}, rows
}, kernel.Over("y", 10, 20, 30), kernel.Over("name", "a", "</script>"))`))
	u.run(0, ulplab, "notebook", "run", "in.ipynb", "--html", "page.html", "--hide-code")
	tab.Do(chromedp.Navigate("file://" + u.path("page.html")))
	moveSlider(tab)
	tab.Do(chromedp.Evaluate[chromedp.Void]("document.querySelector('select').focus()"), chromedp.KeyEvent(kb.ArrowDown),
		chromedp.Evaluate[chromedp.Void]("document.querySelector('th').click()"),
		testbrowser.Until("(image => image.alt.includes('script') && image.height > 100)(document.querySelector('.ulplab-stage img'))"))
	var tip string
	testenv.Until(t, "a value under the pointer", func() bool { // scrolling hides it
		at := testbrowser.Eval[[2]float64](tab, "(box => [box.x + box.width / 3, box.y + box.height / 2])(document.querySelector('.ulplab-stage img').getBoundingClientRect())")
		tab.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
		tip = testbrowser.Eval[string](tab, "document.querySelector('[role=tooltip]')?.textContent ?? ''")
		return tip != ""
	})
	u.expect(tip, "</script> 0 20")
	u.expect(testbrowser.Eval[string](tab, "document.querySelector('tbody').innerText"), "9 10 none")
}

func testJupyterLab(t *testing.T, kernel string) {
	u := newUser(t)
	testenv.Program(t, "jupyter-lab")
	ctx := testbrowser.Open(t)
	// The user's own settings try to turn the token off. The rest keeps Jupyter
	// off the network, and lets the test give it commands.
	u.write("config/jupyter_server_config.json", `{"ServerApp": {"token": ""}, "IdentityProvider": {"token": ""}}`)
	u.write("config/jupyter_config.json", `{"LabApp": {"expose_app_in_browser": true, "news_url": null, "extension_manager": "readonly",
		"check_for_updates_class": "jupyterlab.NeverCheckForUpdate"}}`)
	// JupyterLab drops a completion that takes over a second, as one may on a busy machine.
	u.write("config/lab/user-settings/@jupyterlab/completer-extension/manager.jupyterlab-settings", `{"providerTimeout": 180000}`)
	// Without its saved outputs, any chart in the notebook is a new one.
	const first = "01-break-it-then-fix-it.ipynb"
	u.write("ulplab-notebooks/"+first, regexp.MustCompile(`(?s)"outputs": \[\n.*?\n   \]`).ReplaceAllString(u.read(here(first)), `"outputs": []`))
	saved := u.read("ulplab-notebooks/" + first)
	if !json.Valid([]byte(saved)) || strings.Contains(saved, "image/png") {
		t.Fatal("the outputs were not cleared")
	}
	address := u.startLab(kernel)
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
		testbrowser.Until("!!document.querySelector('.jp-Notebook-ExecutionIndicator[data-status=idle]') && !document.querySelector('#jupyterlab-splash')"),
		chromedp.Click(".jp-Notebook h1"), // a headless page starts with no focus
		testbrowser.Until("(s => !!s?.isReady && s.session?.kernel?.status == 'idle')(jupyterapp.shell.currentWidget?.sessionContext)"),
		chromedp.Evaluate[chromedp.Void]("void jupyterapp.commands.execute('notebook:run-all-cells').then(() => window.ran = true)"),
		testbrowser.Until("!!window.ran && "+charts+".reverse().some(image => image.naturalWidth > 0 && !void image.scrollIntoView({block: 'center'}))"))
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
	ctx.Do(testbrowser.Until(position+" == '128'"),
		chromedp.KeyEvent(kb.ArrowRight), testbrowser.Until(position+" == '192'"),
		chromedp.KeyEvent(kb.ArrowDown), testbrowser.Until(position+" == '128'"))
	if kernel == "embedded" || hasProgram("gopls") { // GoNB completes through it
		const cell = "jupyterapp.shell.currentWidget.content.activeCell"
		ctx.Do(chromedp.Evaluate[chromedp.Void](cell+`.model.sharedModel.source = "%%\nchart.FirstDiv"; jupyterapp.shell.currentWidget.content.mode = "edit";`+
			cell+".editor.focus(); "+cell+".editor.setCursorPosition({line: 1, column: 14})"),
			testbrowser.Until("!!document.querySelector('.jp-mod-completer-enabled')"),
			chromedp.KeyEvent(kb.Tab),
			testbrowser.Until("/FirstDivergence.*function/s.test(document.querySelector('.jp-Completer-item.jp-mod-active')?.textContent)"),
			chromedp.KeyEvent(kb.Enter),
			testbrowser.Until(cell+".model.sharedModel.source.endsWith('chart.FirstDivergence')"))
	}
}

// keepScreenshot writes what a tab shows to where go test -artifacts keeps it.
func keepScreenshot(tab testbrowser.Tab) {
	screenshot, err := chromedp.Run(tab, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(tab.T.ArtifactDir(), "lab.png"), screenshot, 0o666)
	}
	if err != nil {
		tab.T.Error(err)
	}
}
