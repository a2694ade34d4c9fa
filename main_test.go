package main

import (
	"io/fs"
	"os/exec"
	"path"
	"strings"
	"testing"
)

func TestTheEmbeddedSourceIsWhole(t *testing.T) {
	const format = `{{if and (ne .Name "main") .GoFiles}}{{.ImportPath}} {{join .GoFiles " "}} {{join .IgnoredGoFiles " "}} {{join .SFiles " "}} {{join .HFiles " "}} {{join .EmbedFiles " "}}{{end}}`
	out, err := exec.Command("go", "list", "-f", format, "./...").Output()
	if err != nil || !strings.Contains(string(out), "bounce.go") {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(strings.TrimPrefix(line, module))
		for _, file := range fields[1:] {
			if _, err := fs.Stat(source, path.Join(fields[0], file)); err != nil {
				t.Errorf("no go:embed line in main.go covers it: %v", err)
			}
		}
	}
}
