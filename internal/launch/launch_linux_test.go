package launch

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/launch/mirror"
	"github.com/ulplab/ulplab/internal/testenv"
)

// project is a user's folder, with a launcher and a copy of it.
type project struct {
	*testing.T
	*Launcher
	*Folder
}

// large is more than is copied for a run that only reads it.
var large = strings.Repeat("0123456789abcde\n", 1<<17)

func fill(t *testing.T, dir string) {
	for name, text := range map[string]string{"a": "A\n", "d/b": "B\n", "d/e/c": "C\n", "big": large, "d/big": large + "more\n", "../beside": "beside\n", "../data/f": "F\n", "d/sweep.json": "{}"} {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o777) != nil || os.WriteFile(path, []byte(text), 0o666) != nil {
			t.Fatal(path)
		}
	}
	os.Symlink("d/e", filepath.Join(dir, "near"))
	os.Symlink(filepath.Join(dir, "d/b"), filepath.Join(dir, "full"))
}

func newProject(t *testing.T) project {
	dir := filepath.Join(t.TempDir(), "my project")
	fill(t, dir)
	l, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Close)
	f, err := l.NewFolder(mirror.Options{Source: dir})
	if err != nil {
		t.Fatal(err)
	}
	return project{t, l, f}
}

// shell runs a script in the copy, and then resets that.
func (p project) shell(script string) (string, Ending) {
	var printed strings.Builder
	end, err := p.Launcher.Run(p.Context(), Command{Line: []string{"sh", "-c", script, p.Source}, Env: os.Environ(), Folder: p.Folder, Stdout: &printed})
	if err != nil || p.Reset() != nil {
		p.Fatal(script, err)
	}
	if end.Unseen != "" {
		testenv.Missing(p.T, end.Unseen)
	}
	return printed.String(), end
}

// stamps describes all that is in and beside a folder.
func stamps(dir string) (text string) {
	filepath.WalkDir(filepath.Dir(dir), func(path string, _ fs.DirEntry, _ error) error {
		text += fmt.Sprintln(path, filehash.StampOf(path))
		return nil
	})
	return text
}

// The expected output is that of the same script in a real folder. One copy serves all the scripts.
// None copies a large file onto itself with cp -r, which would meet the limit in the doc comment of [mirror.Copy.Lend].
func TestAScriptSeesWhatItWouldInTheFolderItself(t *testing.T) {
	p := newProject(t)
	before, random := stamps(p.Source), rand.New(rand.NewPCG(1, 2))
	names := strings.Fields("a big d d/b d/big d/e d/e/c near near/c near/../b full new d/new ../data ../data/f")
	steps := []string{
		"cksum <%s", "echo x >>%s", "echo y >%s", "rm %s", "rm -r %s", "mv %s %s", "cp %s %s", "cp -r %s copied", "ln %s %s", "mkdir %s", "rmdir %s",
		"chmod 700 %s", "truncate -s 3 %s", "ls %s", "test -f %s", "test -L %s", "(cd %s && ls)", "find %s -type f | sort", "wc -c %s", "cat ../beside",
	}
	for range testenv.Pick(60, 300) {
		var script strings.Builder
		for range 1 + random.IntN(6) {
			step := steps[random.IntN(len(steps))]
			for strings.Contains(step, "%s") {
				step = strings.Replace(step, "%s", names[random.IntN(len(names))], 1)
			}
			fmt.Fprintf(&script, "%s; echo $?\n", step)
		}
		if random.IntN(2) == 0 {
			script.WriteString("find . -printf '%p %y %m\\n' | sort; find . -type f | sort | xargs cksum")
		}
		real := exec.Command("sh", "-c", script.String())
		real.Dir = filepath.Join(t.TempDir(), "my project")
		fill(t, real.Dir)
		want, _ := real.Output()
		os.RemoveAll(real.Dir)
		if got, _ := p.shell(script.String()); got != string(want) {
			t.Fatalf("%s\ngives\n%s\nand not\n%s", &script, got, want)
		}
	}
	if after := stamps(p.Source); after != before {
		t.Errorf("the folder was\n%s\nand now is\n%s", before, after)
	}
}

func TestAFolderKeepsItsTimeUntilARunChangesIt(t *testing.T) {
	p := newProject(t)
	os.Chtimes(filepath.Join(p.Source, "d"), time.Time{}, time.Unix(1e9, 0))
	for range 2 {
		if got, _ := p.shell(`cat d/b d/big >/dev/null; ls d >/dev/null; stat -c %Y d; touch d/new; rm d/new`); got != "1000000000\n" {
			t.Errorf("got %q", got)
		}
	}
}

func TestALargeFileThatIsOnlyReadIsNeverCopied(t *testing.T) {
	p := newProject(t)
	for range 2 {
		got, _ := p.shell(`ls -lR >/dev/null; cat big d/big | wc -c; du -sk . | cut -f1`)
		var read, taken int
		fmt.Sscan(got, &read, &taken)
		if read != 2*len(large)+5 || taken > len(large)>>10/2 {
			t.Errorf("it read %d bytes, in a copy of %d KiB", read, taken)
		}
	}
}

func TestNothingOutsideTheCopyCanBeChanged(t *testing.T) {
	p := newProject(t)
	before := stamps(p.Source)
	for script, allow := range map[string]string{
		`echo x > "$0/a"`: "a", `echo x >> "$0/../beside"`: "../beside", `echo x >> ../beside; cp -r ../data mine; echo x > mine/f`: "", `rm "$0/d/b"`: "d", `mv a "$0/d/new"`: "d", `mkdir "$0/d/e/f"`: "d/e",
		`chmod 0 "$0/a"`: "a", `touch -c "$0/big"`: "big", `truncate -s 0 "$0/big"`: "big", `ln -s "$0/a" mine; echo x > mine`: "a",
		`ln "$0/a" mine; echo x > mine`: "", `mkdir -p "$0/d"`: "", `rm -f "$0/none"`: "", `echo x > /dev/null; echo x > /dev/stderr; mktemp`: "",
		`true 3<> "$0/a"; cat "$0/a"`: "",
	} {
		_, end := p.shell(script)
		isRight := len(end.Refused) == 0
		if allow != "" {
			isRight = len(end.Refused) > 0 && end.Refused[0].Allow == filepath.Join(p.Source, allow)
		}
		if !isRight || stamps(p.Source) != before {
			t.Fatalf("%s: refused %+v, and left\n%s", script, end.Refused, stamps(p.Source))
		}
	}
}

func TestTheUsesAreWhatWasThereBeforeTheRun(t *testing.T) {
	p := newProject(t)
	_, end := p.shell(`cat near/c; test -e none; echo x > a; cat a; echo d/*; cat "$0/big" >/dev/null`)
	var got []string
	for _, u := range end.Uses {
		if name, isInside := strings.CutPrefix(u.Path, p.Source+"/"); isInside && u.Path != "" {
			got = append(got, fmt.Sprint(name, " ", []string{"seen", "read", "listed"}[u.How], " ", u.Stamp.Exists()))
		}
	}
	slices.Sort(got)
	if want := "big read true, d listed true, d/e/c read true, near seen true, none seen false"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func TestAnEditBetweenRunsIsReportedOnceAndThenTakenIn(t *testing.T) {
	p := newProject(t)
	p.shell("cat a")
	os.WriteFile(filepath.Join(p.Source, "a"), []byte("edited\n"), 0o666)
	_, stale := p.shell("cat a")
	got, fresh := p.shell("cat a")
	if stale.CheckUnchanged() == nil || fresh.CheckUnchanged() != nil || got != "edited\n" {
		t.Errorf("got %q, after %v and %v", got, stale.Changed, fresh.Changed)
	}
}

// The daemon goes from one program to the next, so the end of the run often meets it in the middle of an exec.
func TestAFailedRunTakesItsDaemonsWithIt(t *testing.T) {
	testenv.Program(t, "setsid")
	p := newProject(t)
	for range 20 {
		got, end := p.shell(`setsid sh -c 'echo $$ >pid; exec ` + strings.Repeat("env ", 20) + `sleep 600' & until [ -s pid ]; do :; done; cat pid; exit 3`)
		var pid int
		fmt.Sscan(got, &pid)
		if end.Err != (ExitError{Code: 3}) || pid == 0 || syscall.Kill(pid, 0) != syscall.ESRCH {
			t.Fatalf("it ended with %v, and left %q", end.Err, got)
		}
	}
}

func TestSignalsReachATracedProgram(t *testing.T) {
	got, end := newProject(t).shell(`trap 'echo caught' USR1; kill -USR1 $$; sleep 600 & kill -STOP $!; kill -CONT $!; kill $!; wait $!; echo $?; kill -SEGV $$`)
	if got != "caught\n143\n" || end.Err.Error() != "signal: segmentation fault" {
		t.Errorf("got %q, and %v", got, end.Err)
	}
}
