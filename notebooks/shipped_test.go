//go:build unix

package notebooks

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"image/png"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
	"github.com/ulplab/ulplab/internal/testuser"
)

// promised is what each notebook must show. The figures are those of
// docs/models.md, or follow from IEEE 754.
var promised = map[string]struct {
	images int
	text   []string
}{
	"01-break-it-then-fix-it.ipynb":  {4, []string{"Sliders, at tick=0", "3 runs are identical over 601 ticks", "(big + 1) + 1 = 16777216 big + (1 + 1) = 16777218", "shows in some body at tick 123, and in body 0's x at tick 154", "shuffled diverged", "ordered same none tree same none exact same none"}},
	"02-one-ulp.ipynb":               {4, []string{"1 1.0000001 1.19e-07", "absorbed in bounce, not visible in pull, visible in collide", "bounce 555 none none 0 pull none none none 83 collide none 154 123"}},
	"03-your-own-model.ipynb":        {5, []string{"4 workers", "visibly apart", "seed=1 same", "b.sum=shuffled visible", "b.arith=wide-dot inconclusive", "migration=0.05"}},
	"04-traces-and-figures.ipynb":    {2, []string{"0x4116C20E", "A plot", "report.html spread.pdf spread.png spread.svg"}},
	"05-arithmetic.ipynb":            {1, []string{"fma diverged 1", "ftz same none none", "rounding-mode 100", "ordered sum: 0 exact sum: 1", "√2: 1.414213562", "overflow"}},
	"06-structure.ipynb":             {2, []string{"identical over 301 ticks", "shared-rng 100", "at tick 120, 20 ticks late"}},
	"07-lockstep.ipynb":              {1, []string{"Lockstep sends 1202 bytes a second", "match: desync at tick 1", "same arithmetic: <nil>", "5 ticks none"}},
	"08-sweeps.ipynb":                {2, []string{"80 of 80 jobs done", "visibly apart in 40 of 80 jobs", "not reached"}},
	"09-hunt-a-desync.ipynb":         {2, []string{"console log", "Diverged after tick 120, at or before tick 180", "Diverged at tick 137", "entity 5's", "Same: the checksums are equal"}},
	"10-check-your-simulation.ipynb": {1, []string{"Diverged: fma", "fixed v += float64(pull * dt)", "Same: ", "restore: ", "with the cooldown saved: <nil>"}},
	"11-real-compilers.ipynb":        {1, []string{"shows in 4 of 4 runs", "Same: all values", "-fassociative-math -ffast-math", "compiler-flag -mfpmath=387", "fma cart.c 10", "-fbuiltin -O2"}},
	"12-rounding-or-a-bug.ipynb":     {5, []string{"tidied visible", "typo visible", "no digit left", "rounding does to A, up to tick 1500", "Changed: B leaves what rounding does to A at tick 1 ", "Inconclusive: B could be judged only", "update. Rounding", "off-by-one. Changed: B leaves what rounding does to A at tick 31"}},
}

type lines string

func (l *lines) UnmarshalJSON(raw []byte) error {
	var list []string
	if json.Unmarshal(raw, &list) != nil {
		return json.Unmarshal(raw, (*string)(l))
	}
	*l = lines(strings.Join(list, ""))
	return nil
}

// outputs returns the text and the images of a notebook's outputs, less those of
// cells tagged "varies", which depend on real threads or on time.
func (u *user) outputs(name string) (text string, images []string) {
	u.Helper()
	var notebook struct {
		Cells []struct {
			Metadata struct{ Tags []string }
			Outputs  []struct {
				Text, Evalue lines
				Data         map[string]lines
			}
		}
	}
	if err := json.Unmarshal([]byte(u.Read(name)), &notebook); err != nil {
		u.Fatal(err)
	}
	for _, c := range notebook.Cells {
		for _, o := range c.Outputs {
			if slices.Contains(c.Metadata.Tags, "varies") {
				continue
			}
			text += string(o.Text + o.Evalue)
			if o.Data["text/plain"] != "" {
				text += string(o.Data["text/plain"]) + "\n"
			}
			if encoded := o.Data["image/png"]; encoded != "" {
				images = append(images, u.checkImage(string(encoded)))
			}
		}
	}
	return text, images
}

// checkImage wants a PNG with lines or areas of colour, not only axes and text.
func (u *user) checkImage(encoded string) string {
	raw, _ := base64.StdEncoding.DecodeString(encoded)
	image, err := png.Decode(bytes.NewReader(raw))
	if err != nil {
		u.Fatal(err)
	}
	coloured := 0
	for y := range image.Bounds().Dy() {
		for x := range image.Bounds().Dx() {
			if r, _, b, _ := image.At(x, y).RGBA(); r != b {
				coloured++
			}
		}
	}
	if coloured < 1000 {
		u.Errorf("an image has only %d coloured pixels", coloured)
	}
	return string(raw)
}

// eachNotebook checks out.ipynb once execute has made it from each notebook.
func eachNotebook(t *testing.T, execute func(u *user, name string)) {
	names, _ := filepath.Glob("*.ipynb")
	if len(names) != len(promised) {
		t.Fatalf("there are %d notebooks, but promises for %d", len(names), len(promised))
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			if !strings.Contains(name, "desync") {
				testenv.OnlyInFull(t)
			}
			t.Parallel()
			needsCompiler := strings.Contains(name, "compilers")
			isLikeOurs := testenv.HasV3() && runtime.GOOS == "linux" && runtime.NumCPU() > 1
			if (needsCompiler || strings.Contains(name, "check")) && !isLikeOurs {
				testenv.Missing(t, "its outputs are those of an amd64 Linux machine with FMA and several cores")
			}
			if strings.Contains(name, "rounding") && (runtime.GOOS != "linux" || runtime.GOARCH != "amd64") {
				testenv.Missing(t, "a program's rounding mode can be set only on amd64 Linux")
			}
			if needsCompiler {
				testenv.Program(t, "gcc")
			}
			u := newUser(t)
			u.Write(name, u.Read(here(name)))
			execute(u, name)
			text, images := u.outputs("out.ipynb")
			u.Expect(text, promised[name].text...)
			committed, _ := u.outputs(name)
			isAsCommitted := text == committed || needsCompiler // each version of gcc has its own ticks
			if !isAsCommitted || len(images) != promised[name].images {
				t.Errorf("the run has %d images and the text\n%s\nbut the committed notebook has\n%s", len(images), text, committed)
			}
		})
	}
}

func TestAConclusionFollowsTheParameters(t *testing.T) {
	testenv.OnlyInFull(t)
	t.Parallel()
	u := newUser(t)
	out := u.Exec(0, testuser.Ulplab, "notebook", "run", here("02-one-ulp.ipynb"), "-p", "seed=1", "-p", "bodies=64")
	if strings.Count(regexp.MustCompile(`Chart: One ULP is.*`).FindString(out), "absorbed") != 2 {
		t.Errorf("two models absorb it, but the notebook shows\n%s", out)
	}
}

func TestShippedNotebooksInBatch(t *testing.T) {
	eachNotebook(t, func(u *user, name string) {
		u.Env = append(u.Env, "GOFLAGS=-mod=mod") // which a workspace does not allow
		u.Exec(0, testuser.Ulplab, "notebook", "run", name, "--out", "out.ipynb")
	})
}

// A released notebook that has been edited since must still show what it did.
func TestReleasedNotebooksInBatch(t *testing.T) {
	testenv.OnlyInFull(t)
	paths, _ := filepath.Glob(filepath.Join(testenv.Released(t), "notebooks", "*.ipynb"))
	if len(paths) == 0 {
		t.Fatal("the release has no notebooks")
	}
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			if u.code(path) == u.code(here(name)) {
				return // TestShippedNotebooksInBatch runs it
			}
			u.Write(name, u.Read(path))
			u.Exec(0, testuser.Ulplab, "notebook", "run", name, "--out", "out.ipynb")
			text, _ := u.outputs("out.ipynb")
			u.Expect(text, promised[name].text...)
		})
	}
}

// code returns the source of a notebook's code cells.
func (u *user) code(name string) (source lines) {
	var notebook struct {
		Cells []struct {
			Kind   string `json:"cell_type"`
			Source lines
		}
	}
	if err := json.Unmarshal([]byte(u.Read(name)), &notebook); err != nil {
		u.Fatal(err)
	}
	for _, c := range notebook.Cells {
		if c.Kind == "code" {
			source += c.Source
		}
	}
	return source
}

const validate = "import nbformat, sys; [nbformat.validator.isvalid(n := nbformat.read(p, 4)) and n.nbformat_minor == 5 or sys.exit(p) for p in sys.argv[1:]]"

func (u *user) nbconvert(kernel, name string) {
	u.Helper()
	python := testenv.Python(u.T, "nbconvert", "nbformat")
	u.Exec(0, testuser.Ulplab, "kernel", "install", "--kernel", kernel)
	u.Exec(0, testenv.Program(u.T, "jupyter"), "nbconvert", "--to", "notebook", "--execute", name, "--output", "out.ipynb")
	u.Exec(0, python, "-W", "error", "-c", validate, name, "out.ipynb")
}

func TestShippedNotebooksInJupyter(t *testing.T) {
	testenv.OnlyInFull(t)
	eachNotebook(t, func(u *user, name string) { u.nbconvert("embedded", name) })
}

func TestShippedNotebooksOnGoNB(t *testing.T) {
	testuser.NeedGoNB(t)
	eachNotebook(t, func(u *user, name string) {
		// In a folder of its own, or a sweep on GoNB would find its jobs done.
		u.Exec(0, testuser.Ulplab, "notebook", "run", name, "--out", "embedded.ipynb", "--cwd", u.TempDir())
		u.nbconvert("gonb", name)
		_, want := u.outputs("embedded.ipynb")
		if _, got := u.outputs("out.ipynb"); !slices.Equal(got, want) {
			u.Error("the images differ from the embedded kernel's")
		}
	})
}

func TestTheKernelSpeaksTheProtocol(t *testing.T) {
	u := newUser(t)
	python := testenv.Python(t, "jupyter_client")
	u.OnlyOnPath("go", "sh", "bash", "rm", "sleep", "gcc", "as", "ld") // and so no gopls
	// The kernelspec must outlive the program that wrote it, as under go run.
	u.Write("copy", u.Read(testuser.Ulplab))
	u.Exec(0, "sh", "-c", "./copy kernel install --kernel embedded && rm copy")
	u.Expect(u.Exec(0, python, here("testdata/protocol.py")), "the protocol holds")
}
