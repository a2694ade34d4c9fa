//go:build unix

package notebooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/testenv"
	"github.com/ulplab/ulplab/internal/testuser"
)

func TestParametersAndPages(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("in.ipynb", "\uFEFF"+testuser.Notebook("var n, s = 1, `a`", "%%\nfmt.Println(n*2, s) // the code"))
	u.Exec(0, testuser.Ulplab, "notebook", "run", "in.ipynb", "-p", "n=5", "--out", "out.ipynb")
	u.Exec(0, testuser.Ulplab, "notebook", "run", "out.ipynb", "-p", "n=21", "-p", "s=<b>\"x\",\ny=1", "--out", "out.ipynb", "--html", "page.html", "--hide-code")
	out, page := u.Read("out.ipynb"), u.Read("page.html")
	if text, _ := u.outputs("out.ipynb"); text != "42 <b>\"x\",\ny=1\n" || strings.Count(out, "// Parameters") != 1 || strings.Contains(page, "the code") {
		t.Errorf("the outputs are %q, in\n%s\n%s", text, out, page)
	}
	u.Expect(out, `"big": 12345678901234567890`, `"mine": [ 1.50 ]`, `"tags": [ "injected-parameters" ]`)
	u.Expect(page, "<h1>Title</h1>", `src="data:image/png;base64,AAAA"`, "42 &lt;b&gt;")
	u.Expect(u.Exec(0, testuser.Ulplab, "notebook", "run", "in.ipynb"), "2 a")
	u.Exec(0, testenv.Python(t, "nbformat"), "-W", "error", "-c", validate, "out.ipynb")
}

func TestANotebookCanBeSwept(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("in.ipynb", testuser.Notebook("var n, seed = 1, uint32(1)", "%%\nkernel.Metric(`twice`, float64(12/n*2))"))
	u.Expect(u.Exec(2, testuser.Ulplab, "sweep", "in.ipynb", "n=1,x", "--out", "s"), "takes a whole number")
	u.Expect(u.Exec(2, testuser.Ulplab, "sweep", "in.ipynb", "n=0,3", "replicate=0", "--out", "s"), "divide by zero")
	u.Expect(u.Read("s/results.csv"), "n,replicate,seed,twice,", "3,0,3793791033,8,,,done")
	copies, _ := filepath.Glob(u.Path("s/traces/*/notebook.ipynb"))
	if len(copies) != 2 {
		t.Fatalf("the executed copies are %v", copies)
	}
	u.Expect(u.Read(copies[0]), "var seed uint32 = 3793791033")
}

func TestANotebookCanReportNever(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("in.ipynb", testuser.Notebook("var seed = 1", "%%\nkernel.TickMetric(`split`, 200, seed == 1)"))
	u.Expect(u.Exec(0, testuser.Ulplab, "sweep", "in.ipynb", "seed=1..3", "--out", "s"), "all jobs 3 2 not reached")
}

func TestAFailedRunStillWritesTheNotebook(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for source, want := range map[string]string{"%%\n\npanic(`boom`)": "Panic: cell[2]:3: boom", "%widgets": "needs GoNB"} {
		u.Write("in.ipynb", testuser.Notebook("!echo first", source, "!echo last"))
		u.Expect(u.Exec(2, testuser.Ulplab, "notebook", "run", "in.ipynb", "--out", "out.ipynb", "--html", "page.html"), "cell[2] failed", want)
		if text, _ := u.outputs("out.ipynb"); !strings.HasPrefix(text, "first\n") || strings.Contains(text, "last") || strings.Contains(text, "stale") {
			t.Errorf("the outputs are %q", text)
		}
		u.Expect(u.Read("page.html"), want)
	}
	u.Write("in.ipynb", testuser.Notebook("!sleep 9999"))
	u.Expect(u.Exec(2, testuser.Ulplab, "notebook", "run", "in.ipynb", "--out", "out.ipynb", "--timeout", "0.1"), "longer than 100ms")
	u.Expect(u.Read("out.ipynb"), `"ename": "TimeOut"`)
	u.Exec(0, testenv.Python(t, "nbformat"), "-W", "error", "-c", validate, "out.ipynb")
}

func TestAStoppedRunLeavesTheEarlierNotebook(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Env = append(u.Env, "TMPDIR="+t.TempDir()) // a killed run leaves its folder to the next
	args := []string{"notebook", "run", "in.ipynb", "--out", "out.ipynb", "--html", "page.html"}
	u.Write("in.ipynb", testuser.Notebook("!echo whole"))
	u.Exec(0, testuser.Ulplab, args...)
	earlier := u.Read("out.ipynb") + u.Read("page.html")
	for _, signal := range []os.Signal{os.Kill, os.Interrupt} {
		u.Write("in.ipynb", testuser.Notebook("!echo new", "!touch started; sleep 9999"))
		os.Remove(u.Path("started"))
		cmd := u.Command(testuser.Ulplab, args...)
		cmd.Start()
		testenv.Until(t, "the cell", func() bool { return outdir.Exists(u.Path("started")) })
		cmd.Process.Signal(signal)
		cmd.Wait()
		if u.Read("out.ipynb")+u.Read("page.html") != earlier {
			t.Errorf("%v replaced the earlier output", signal)
		}
	}
	left, _ := filepath.Glob(strings.TrimPrefix(u.Env[len(u.Env)-1], "TMPDIR=") + "/ulplab*")
	if len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestWhatCannotRunIsRefusedInOneLine(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	good := testuser.Notebook("var bodies, ticks = 1, 2")
	refused := func(want string, args ...string) {
		t.Helper()
		out := u.Exec(2, testuser.Ulplab, append([]string{"notebook", "run", "in.ipynb", "--out", "out.ipynb"}, args...)...)
		if _, err := os.Stat(u.Path("out.ipynb")); err == nil || strings.Count(out, "\n") != 1 {
			t.Errorf("%s: a notebook was written, or the message is %q", want, out)
		}
		u.Expect(out, want)
	}
	for text, want := range map[string]string{
		"{\n\"cells\": [,": "in.ipynb:2: not valid JSON",
		"":                 "not valid JSON",
		"[]":               "not a notebook",
		`{"nbformat": 3}`:  "has nbformat 3",
		strings.Replace(good, `"big"`, `"kernelspec": {"name": "python3", "language": "python"}, "b"`, 1): "a notebook in python",
		strings.Replace(good, `"parameters"`, ``, 1):                                                      "takes no parameters",
		good: `no parameter "size"; the notebook has: bodies, ticks`,
	} {
		u.Write("in.ipynb", text)
		refused(want, "-p", "size=1")
	}
	u.Write("in.ipynb", good)
	u.Write("thesis.tex", "mine")
	refused("takes a whole number", "-p", "bodies=many")
	refused("will not be replaced", "--html", "thesis.tex")
	refused("will not be replaced", "--out", "thesis.tex")
	u.OnlyOnPath()
	refused("no go command on PATH")
}

func TestTheREADMEsCellRuns(t *testing.T) {
	t.Parallel()
	testenv.EachManual(t, here(".."), func(t *testing.T, root string) {
		u := newUser(t)
		u.Write("in.ipynb", testuser.Notebook(u.goBlocks(root+"/README.md")...))
		u.Expect(u.Exec(0, testuser.Ulplab, "notebook", "run", "in.ipynb"), "herd with inject-ulps=1 in B: visibly apart at tick")
	})
}

func TestTheManualsCellsRun(t *testing.T) {
	testenv.OnlyInFull(t)
	t.Parallel()
	testenv.EachManual(t, here(".."), func(t *testing.T, root string) {
		u := newUser(t)
		u.Write("in.ipynb", testuser.Notebook(u.goBlocks(root+"/docs/notebooks.md")...))
		u.Expect(u.Exec(0, testuser.Ulplab, "notebook", "run", "in.ipynb"), "Sliders, at model=collide seed=1", "visibly apart at tick 123")
	})
}

// Each Go block of the page is one cell.
func TestTheManualsOwnModelRunsFromAnEmptyCellToASweptReport(t *testing.T) {
	testenv.OnlyInFull(t)
	t.Parallel()
	testenv.EachManual(t, here(".."), runOwnModel)
}

func runOwnModel(t *testing.T, root string) {
	u := newUser(t)
	u.Write("in.ipynb", testuser.Notebook(u.goBlocks(root+"/docs/your-model.md")...))
	u.Exec(0, testuser.Ulplab, "notebook", "run", "in.ipynb", "--out", "out.ipynb")
	text, _ := u.outputs("out.ipynb")
	u.Expect(text, "1000 islands, 200 ticks, 4 workers", "visibly apart", "b.sum=tree 20 visible", "Determinism probe of islands", "pit with arith=round-up in B: different")
	u.Expect(u.Read("islands-sweep/report.html"), "40 of 40 jobs done", "<svg class")
}
