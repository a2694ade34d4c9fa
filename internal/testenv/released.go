package testenv

import (
	"archive/zip"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Released returns a folder with the README, the docs and the notebooks of the latest release.
// What those show must keep working.
func Released(t testing.TB) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	archive, err := zip.OpenReader(filepath.Join(filepath.Dir(here), "../../testdata/released.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	dir := t.TempDir()
	if err := os.CopyFS(dir, archive); err != nil {
		t.Fatal(err)
	}
	return dir
}

// EachManual runs a test on the folder of today's README and docs, and on that of the latest release.
func EachManual(t *testing.T, today string, test func(t *testing.T, root string)) {
	t.Run("today", func(t *testing.T) { test(t, today) })
	t.Run("released", func(t *testing.T) { test(t, Released(t)) })
}
