//go:build unix

package host

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testuser"
)

func TestABatchGivesItsOutputAndItsFailingCell(t *testing.T) {
	source, err := FindSource(nil)
	if err != nil || !source.Checkout {
		t.Fatal(source, err)
	}
	u := testuser.New(t)
	u.Write("in.ipynb", testuser.Notebook("var n = 1", "!echo first", "!exit 3"))
	var printed strings.Builder
	b := Batch{In: u.Path("in.ipynb"), Dir: u.Dir, Echo: &printed}
	failure, isCells := errors.AsType[*CellError](b.Run(t.Context(), source))
	if !isCells || failure.Cell != 3 || !strings.Contains(failure.Error(), "cell[3]") || !strings.Contains(printed.String(), "first") {
		t.Errorf("got %+v, after %q", failure, &printed)
	}
	b.Settings = []string{"m=2"}
	_, err = b.Check(t.Context(), source)
	if err == nil {
		t.Error("an unknown parameter was taken")
	}
}

func TestTheKernelIsInstalledAndJupyterIsAskedFor(t *testing.T) {
	source, _ := FindSource(nil)
	u := testuser.New(t)
	u.OnlyOnPath("go")
	t.Setenv("PATH", u.Path("bin"))
	t.Setenv("JUPYTER_DATA_DIR", u.Path("data"))
	t.Setenv("XDG_CACHE_HOME", u.Path("cache"))
	installed, err := Install(t.Context(), source, Auto)
	_, missing := os.Stat(filepath.Join(installed.Dir, "kernel.json"))
	if err != nil || missing != nil || installed.Kernel != Embedded || !strings.Contains(installed.String(), "gonb is not on PATH") {
		t.Errorf("got %v, %v, %v", installed, err, missing)
	}
	err = Lab{Dir: u.Path("notebooks"), Kernel: Embedded, Log: io.Discard}.Run(t.Context(), source)
	if err == nil || !strings.Contains(err.Error(), "jupyterlab") {
		t.Errorf("without Jupyter, got %v", err)
	}
	err = Serve(t.Context(), source, u.Path("gone.json"), "")
	if err == nil || !strings.Contains(err.Error(), "gone.json") {
		t.Errorf("without a connection file, got %v", err)
	}
}
