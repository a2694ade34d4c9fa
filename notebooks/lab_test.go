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

	"github.com/chromedp/chromedp"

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
func (u *user) startLab() string {
	lab := u.command(ulplab, "lab", "--no-browser", "--kernel", "embedded")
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

func TestAChartAppearsInJupyterLab(t *testing.T) {
	u := newUser(t)
	testenv.Program(t, "jupyter-lab")
	ctx := testbrowser.Open(t)
	// The user's own settings try to turn the token off. The rest keeps Jupyter
	// off the network, and lets the test give it commands.
	u.write("config/jupyter_server_config.json", `{"ServerApp": {"token": ""}, "IdentityProvider": {"token": ""}}`)
	u.write("config/jupyter_config.json", `{"LabApp": {"expose_app_in_browser": true, "news_url": null, "extension_manager": "readonly",
		"check_for_updates_class": "jupyterlab.NeverCheckForUpdate"}}`)
	// Without its saved outputs, any chart in the notebook is a new one.
	const first = "01-break-it-then-fix-it.ipynb"
	u.write("ulplab-notebooks/"+first, regexp.MustCompile(`(?s)"outputs": \[\n.*?\n   \]`).ReplaceAllString(u.read(here(first)), `"outputs": []`))
	saved := u.read("ulplab-notebooks/" + first)
	if !json.Valid([]byte(saved)) || strings.Contains(saved, "image/png") {
		t.Fatal("the outputs were not cleared")
	}
	address := u.startLab()
	server, _, _ := strings.Cut(address, "/lab/")
	response, err := http.Get(server + "/api/contents")
	if err != nil || response.StatusCode != http.StatusForbidden {
		t.Fatalf("without the token: %+v, %v", response, err)
	}
	response.Body.Close()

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
	screenshot, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
	if err != nil {
		t.Fatal(err)
	}
	// go test -artifacts keeps it.
	if err := os.WriteFile(filepath.Join(t.ArtifactDir(), "lab.png"), screenshot, 0o666); err != nil {
		t.Fatal(err)
	}
}
