//go:build unix

package notebooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"

	"github.com/ulplab/ulplab/internal/testuser"
)

func TestKernelInstallChoosesGoNBWhereItWorks(t *testing.T) {
	u := newUser(t)
	u.OnlyOnPath("go")
	install := func(says string, inSpec ...string) {
		t.Helper()
		u.Expect(u.Exec(0, testuser.Ulplab, "kernel", "install"), says)
		u.Expect(u.Read("data/kernels/ulplab/kernel.json"), append(inSpec, `"interrupt_mode": "message"`)...)
	}
	install("gonb is not on PATH", `"kernel", "start", "{connection_file}" ]`)
	u.Write("bin/gonb", "#!/bin/sh\necho '  -kernel string'")
	install("needs goimports")
	u.Write("bin/goimports", "#!/bin/sh")
	install("older than v0.11.3")
	u.Expect(u.Exec(2, testuser.Ulplab, "kernel", "install", "--kernel", "gonb"), "older than v0.11.3")
	u.Write("bin/gonb", "#!/bin/sh\necho '  -go_work string'")
	install("runs on GoNB", u.Path("bin/gonb"), `"--kernel", "{connection_file}", "-go_work=`, "/source/")
	u.Write("go.mod", "module github.com/ulplab/ulplab")
	dir, _ := filepath.EvalSymlinks(u.Dir)
	install("runs on GoNB", filepath.Base(dir)+`" ]`)
}

func TestLabOffersToInstallJupyter(t *testing.T) {
	testenv.OnlyInFull(t)
	u := newUser(t)
	u.OnlyOnPath("go", "mkdir", "cp")
	u.Expect(u.Exec(2, testuser.Ulplab, "lab"), "python3 -m pip install jupyterlab")
	u.Write("jupyter-lab", "#!/bin/sh\necho \"started with $*\"")
	u.Write("bin/micromamba", "#!/bin/sh\necho \"asked to $*\"; mkdir -p \"$5/bin\"; cp jupyter-lab \"$5/bin\"")
	u.Expect(u.Exec(2, testuser.Ulplab, "lab"), "[y/N]", "ulplab lab --yes")
	t.Cleanup(func() { os.RemoveAll(filepath.Join(testuser.Cache, "ulplab", "jupyter")) })
	u.Expect(u.Exec(0, testuser.Ulplab, "lab", "--yes"), "--channel conda-forge jupyterlab", "started with", "--ip=127.0.0.1")

	u.Write("ulplab-notebooks/02-one-ulp.ipynb", "edited")
	out := u.Exec(0, testuser.Ulplab, "lab")
	u.Expect(out, "edits to 02-one-ulp.ipynb were kept")
	if strings.Contains(out, "asked to") || u.Read("ulplab-notebooks/02-one-ulp.ipynb") != "edited" {
		t.Errorf("the second start installed again, or replaced an edit:\n%s", out)
	}
}
