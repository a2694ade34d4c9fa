package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
)

func codeBlocks(t *testing.T, path, language string) (blocks []string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(text, -1) {
		blocks = append(blocks, string(m[1]))
	}
	return blocks
}

// A page's examples run in order in one folder, which has the manual's samples.
// Each line of output that they show must appear, apart from spacing.
func TestTheManualsExamples(t *testing.T) {
	testenv.OnlyInFull(t)
	testenv.EachManual(t, "../..", runExamples)
}

// reworded has the lines of the released manual that the changelog says have changed, and what must stand in their place.
var reworded = strings.NewReplacer(
	"after against before: a clear change in 1 of 1 group", "after against before: the runs no longer split",
	"growth.png: The difference shows at tick 110;", "growth.png: The difference shows in some body at tick 110, and in body 0's x at tick 143;",
)

func runExamples(t *testing.T, root string) {
	pages, _ := filepath.Glob(root + "/docs/*.md")
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	ran := 0
	for _, page := range append(pages, root+"/README.md") {
		runsACheck := filepath.Base(page) == "check.md" || filepath.Base(page) == "README.md"
		if runsACheck && !testenv.HasV3() {
			continue
		}
		dir, output := t.TempDir(), ""
		if err := os.CopyFS(filepath.Join(dir, "samples"), os.DirFS(root+"/docs/samples")); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(strings.Join(codeBlocks(t, page, "console"), "")) {
			if args, ok := strings.CutPrefix(line, "$ ulplab "); ok {
				words, err := splitWords("example", args)
				if err != nil {
					t.Fatal(err)
				}
				cmd := exec.Command("ulplab", words...)
				cmd.Dir = dir
				if strings.HasPrefix(args, "check ./examples") {
					cmd.Dir = "../.."
				}
				out, err := cmd.CombinedOutput()
				if code := exitCodeOf(err); code != 0 && code != 1 && !(code == 3 && strings.HasPrefix(string(out), "Inconclusive")) {
					t.Fatalf("%s: %s exits with %d:\n%s", page, line, code, out)
				}
				output, ran = filepath.ToSlash(string(out)), ran+1
			} else if !strings.Contains(squeeze(output), squeeze(reworded.Replace(line))) {
				t.Errorf("%s shows %q, but the output is\n%s", page, line, output)
			}
		}
	}
	if ran == 0 {
		t.Error("no example was found")
	}
}

func TestTheManualsPandasExample(t *testing.T) {
	python := exec.Command(testenv.Python(t, "pandas", "pyarrow"), "-c", codeBlocks(t, "../../docs/files.md", "python")[0])
	python.Dir = t.TempDir()
	for _, cmd := range []*exec.Cmd{exec.Command("ulplab", "run", "--ticks", "60", "--out", filepath.Join(python.Dir, "a")), python} {
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
}

// Each snippet logs two runs of one body, in which y is one ULP apart from tick 2 on.
func TestTheManualsLogSnippets(t *testing.T) {
	for language, frame := range map[string]struct{ program, file, before, after, run string }{
		"python": {"python3", "sim.py", `import hashlib, math, os, struct, sys, types
for tick in range(4):
    y = (tick + 1) / 7
    bodies = [types.SimpleNamespace(id=5, x=tick / 3, y=math.nextafter(y, 9) if tick >= int(sys.argv[1]) else y)]
    exec(r"""`, `""")`, "python3 sim.py"},
		"go": {"go", "sim.go", `package main
import ("cmp"; "fmt"; "math"; "os"; "strconv")
func main() { for tick := range 4 {
y := float64(tick+1) / 7
if strconv.Itoa(tick) >= os.Args[1] { y = math.Nextafter(y, 9) }
bodies := []struct{ ID int; X, Y float64 }{{5, float64(tick) / 3, y}}
`, "}}", "go run sim.go"},
		"cpp": {"g++", "sim.cc", `#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>
int main(int, char** argv) { for (int tick = 0; tick < 4; tick++) {
float y = (tick + 1) / 7.f;
struct { int id; float x, y; } bodies[] = {{5, tick / 3.f, tick >= atoi(argv[1]) ? nextafterf(y, 9) : y}};
`, "}}", "g++ -std=c++20 -include initializer_list sim.cc && ./a.out"},
	} {
		t.Run(language, func(t *testing.T) {
			testenv.Program(t, frame.program)
			cmd := exec.Command(testenv.Program(t, "sh"), "-c", frame.run+" 9 >a.log && "+frame.run+" 2 >b.log && ulplab diff a.log b.log")
			cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "ULPLAB_DUMP_FROM=1", "ULPLAB_DUMP_TO=2")
			source := frame.before + codeBlocks(t, "../../docs/logs.md", language)[0] + frame.after
			if err := os.WriteFile(filepath.Join(cmd.Dir, frame.file), []byte(source), 0o666); err != nil {
				t.Fatal(err)
			}
			if out, _ := cmd.CombinedOutput(); !regexp.MustCompile(`(?s)^Diverged at tick 2\n.* 5 +y( +\S+){4} +1 +value`).Match(out) {
				t.Errorf("got\n%s", out)
			}
		})
	}
}
