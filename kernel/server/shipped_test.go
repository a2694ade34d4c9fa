package server

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestOnlyUneditedNotebooksAreUpdated(t *testing.T) {
	from, to := t.TempDir(), t.TempDir()
	write := func(dir, text string, names ...string) {
		for _, name := range names {
			if err := os.WriteFile(filepath.Join(dir, name+".ipynb"), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	write(to, "mine", "c")
	for _, version := range []string{"1", "2", "3"} {
		write(from, version, "a", "b", "c")
		if _, _, err := copyNotebooks(from, to); err != nil {
			t.Fatal(err)
		}
		if version == "1" {
			write(to, "edited", "b")
		}
	}
	var got []string
	all, kept, _ := copyNotebooks(from, to)
	for _, name := range all {
		text, _ := os.ReadFile(filepath.Join(to, name))
		got = append(got, string(text))
	}
	if !slices.Equal(got, []string{"3", "edited", "mine"}) || !slices.Equal(kept, all[1:]) {
		t.Errorf("the notebooks hold %q, and %v were kept", got, kept)
	}
}

func TestSourceIsUnpackedByContentAndMended(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("LocalAppData", t.TempDir())
	version := func(text string) string {
		dir, err := unpack(fstest.MapFS{"sim/a.go": {Data: []byte(text)}})
		if got, _ := os.ReadFile(filepath.Join(dir, "sim/a.go")); err != nil || string(got) != text {
			t.Fatalf("got %q, %v", got, err)
		}
		return dir
	}
	first := version("one")
	os.WriteFile(filepath.Join(first, "sim/a.go"), nil, 0o666)
	if version("two") == first || version("one") != first {
		t.Error("the folder does not follow the content")
	}
}

func TestOnlyWhatTheProgramCarriesIsTrusted(t *testing.T) {
	dir := t.TempDir()
	own := fstest.MapFS{"notebooks/a.ipynb": {Data: []byte("a")}, "notebooks/edited.ipynb": {Data: []byte("b")}, "notebooks/gone.ipynb": {}}
	err := os.CopyFS(dir, fstest.MapFS{"a.ipynb": {Data: []byte("a")}, "edited.ipynb": {Data: []byte("b<script>")}, "foreign.ipynb": {}})
	if got := unchangedNotebooks(own, dir); err != nil || !slices.Equal(got, []string{filepath.Join(dir, "a.ipynb")}) {
		t.Error(got, err)
	}
}
