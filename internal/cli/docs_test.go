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

// A page's examples run in order in one folder. Each line of output that they
// show must appear, apart from spacing.
func TestTheManualsExamples(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	ran := 0
	for _, page := range append(pages, "../../README.md") {
		dir, output := t.TempDir(), ""
		for line := range strings.Lines(strings.Join(codeBlocks(t, page, "console"), "")) {
			if args, ok := strings.CutPrefix(line, "$ ulplab "); ok {
				cmd := exec.Command("ulplab", strings.Fields(args)...)
				cmd.Dir = dir
				out, err := cmd.CombinedOutput()
				if code := exitCodeOf(err); code != 0 && code != 1 {
					t.Fatalf("%s: %s exits with %d:\n%s", page, line, code, out)
				}
				output, ran = filepath.ToSlash(string(out)), ran+1
			} else if !strings.Contains(squeeze(output), squeeze(line)) {
				t.Errorf("%s shows %q, but the output is\n%s", page, line, output)
			}
		}
	}
	if ran == 0 {
		t.Error("no example was found")
	}
}

func TestTheManualsPandasExample(t *testing.T) {
	python := exec.Command(testenv.Python(t, "pandas", "pyarrow"), "-c", codeBlocks(t, "../../docs/traces.md", "python")[0])
	python.Dir = t.TempDir()
	for _, cmd := range []*exec.Cmd{exec.Command("ulplab", "run", "--ticks", "60", "--out", filepath.Join(python.Dir, "a")), python} {
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
}
