package outdir

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// album is a kind of folder whose file "index" lists its own files.
var album = Kind{Name: "album", Marker: "index", Owned: func(dir string) ([]string, error) {
	text, _ := os.ReadFile(filepath.Join(dir, "index"))
	return strings.Fields(string(text)), nil
}}

// put writes files that are given as name=text.
func put(t *testing.T, dir string, files ...string) {
	for _, file := range files {
		name, text, _ := strings.Cut(file, "=")
		err := WriteFile(filepath.Join(dir, name), []byte(text))
		if err != nil {
			t.Fatal(err)
		}
	}
}

func expectFiles(t *testing.T, dir, want string) {
	t.Helper()
	names, _ := Files(dir)
	for i, name := range names {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		names[i] += "=" + string(text)
	}
	got := strings.Join(names, "|")
	if got != want {
		t.Errorf("the folder has %s, want %s", got, want)
	}
}

func claim(t *testing.T, dir string, files ...string) *Dir {
	t.Helper()
	d, err := Claim(dir, album)
	if err != nil {
		t.Fatal(err)
	}
	put(t, d.Work(), files...)
	return d
}

func TestSomeoneElsesFolderOrFileIsRefused(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "thesis=mine")
	for path, want := range map[string]string{dir: "not a ulplab album", filepath.Join(dir, "thesis"): "is a file", "": "no name"} {
		_, err := Claim(path, album)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", path, err)
		}
	}
	expectFiles(t, dir, "thesis=mine")
}

func TestOldOutputStaysUntilTheNewIsWholeAndOtherFilesForGood(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, "out")
	put(t, top, "outside=mine", "out/index=index a/old ../outside", "out/a/old=1", "out/notes=mine")
	claim(t, dir, "index=index new", "new=2").Abandon()
	expectFiles(t, dir, "a/old=1|index=index a/old ../outside|notes=mine")

	d := claim(t, dir, "index=index new", "new=3")
	_, second := Claim(dir, album)
	err := d.Commit()
	if err != nil || !errors.Is(second, ErrBusy) || Exists(filepath.Join(dir, "a")) {
		t.Errorf("got %v; a second writer got %v", err, second)
	}
	expectFiles(t, top, "out/index=index new|out/new=3|out/notes=mine|outside=mine")
}

func TestNewOutputNeverReplacesAUsersFileOfTheSameName(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "index=index", "notes=mine")
	d := claim(t, dir, "index=index notes", "notes=ours")
	err := d.Commit()
	if err == nil || !strings.Contains(err.Error(), d.Work()) {
		t.Errorf("got %v", err)
	}
	expectFiles(t, dir, ".ulplab-album.lock=|"+Staging+"/index=index notes|"+Staging+"/notes=ours|index=index|notes=mine")
}

func TestAFirstAttemptLeavesNothingOrWhatWasWrittenInPlace(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	claim(t, dir, "half=1").Abandon()
	if Exists(dir) {
		t.Error("the folder is left")
	}
	inPlace := album
	inPlace.InPlace = true
	for range 2 { // the lock file shows the second writer that the folder is ours
		d, err := Claim(dir, inPlace)
		if err != nil {
			t.Fatal(err)
		}
		put(t, d.Work(), "half=1")
		d.Abandon()
		expectFiles(t, dir, ".ulplab-album.lock=|half=1")
	}
}

func TestAFailedWriteLeavesTheFileAsItWas(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "file=old")
	err := Write(filepath.Join(dir, "file"), func(w io.Writer) error {
		w.Write(make([]byte, 1<<16))
		return io.ErrShortWrite
	})
	if !errors.Is(err, io.ErrShortWrite) {
		t.Error(err)
	}
	expectFiles(t, dir, "file=old")
}

func TestAWriteFollowsALinkAndKeepsTheMode(t *testing.T) {
	t.Chdir(t.TempDir())
	os.WriteFile("private", []byte("old"), 0o600)
	before, _ := os.Stat("private")
	if os.Symlink("private", "link") != nil {
		t.Skip("links cannot be made here")
	}
	put(t, ".", "link=new")
	expectFiles(t, ".", "link=new|private=new")
	after, _ := os.Stat("private")
	if after.Mode() != before.Mode() || !Same("link", "./private") || Same("link", ".") {
		t.Errorf("the mode is %v, or the link is gone", after.Mode())
	}
}

func TestOnlyWhatUlplabWroteMayBeOverwritten(t *testing.T) {
	var picture bytes.Buffer
	png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1)))
	signed := SignPNG(bytes.Clone(picture.Bytes()), 96)
	_, err := png.Decode(bytes.NewReader(signed))
	if err != nil {
		t.Error(err)
	}
	svg, pdf := "<?xml version=\"1.0\"?>\n<svg/>", "%PDF-1.3"+strings.Repeat(" ", 300)+"\ntrailer\n<<\n>>"
	path := filepath.Join(t.TempDir(), "file")
	for content, mayGo := range map[string]bool{
		picture.String(): false, string(signed): true, svg: false, string(SignSVG([]byte(svg))): true, pdf: false, string(SignPDF([]byte(pdf))): true,
		"<!doctype html>": false, strings.ReplaceAll(HTMLStart, "\n", "\r\n"): true, "My notes. " + MarkdownStart: false, "": true,
	} {
		os.WriteFile(path, []byte(content), 0o666)
		if (CheckOverwrite(path) == nil) != mayGo {
			t.Errorf("%.40q: got %v", content, CheckOverwrite(path))
		}
	}
	if CheckOverwrite(filepath.Dir(path)) == nil || CheckOverwrite(path+"2") != nil {
		t.Error("a folder may be replaced, or a new file may not be written")
	}
}
