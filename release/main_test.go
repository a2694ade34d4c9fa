//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
)

func TestAnArchiveWorksOutsideTheCheckout(t *testing.T) {
	testenv.OnlyInFull(t)
	testenv.Program(t, "tar")
	testenv.Program(t, "sha256sum")
	dir := t.TempDir()
	if err := release("..", dir, []string{runtime.GOOS + "/" + runtime.GOARCH}); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-ec", `export GOCACHE="$(go env GOCACHE)" XDG_CACHE_HOME="$PWD/cache"
		sha256sum -c SHA256SUMS; tar xzf *.tar.gz; cd ulplab-*/
		grep -o 'wazero: LICENSE' THIRD-PARTY-LICENCES.txt
		./ulplab probe --bodies 300 --ticks 20
		./ulplab notebook run notebooks/09-hunt-a-desync.ipynb -p ticks=200 --out done.ipynb; grep -o 'Compared 4 ticks' done.ipynb
		./ulplab check examples/clean --platforms native`)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "checksum_stable_runs") {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestAZipHoldsItsFiles(t *testing.T) {
	raw, err := zipped("top", []file{{"docs/a.md", 0o644, []byte("text")}})
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		t.Fatal(err)
	}
	if text, err := fs.ReadFile(archive, "top/docs/a.md"); string(text) != "text" {
		t.Errorf("got %q, %v", text, err)
	}
}
