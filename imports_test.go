package main

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/ulplab/ulplab/"

// libraries are large, so that few packages may import them.
var libraries = map[string]string{"github.com/apache/arrow": "Arrow", "gonum.org/v1/plot": "gonum/plot"}

// layers has what each package in the table of docs/architecture.md may import.
type layers map[string][]string

func readLayers(t *testing.T) layers {
	_, text, _ := strings.Cut(string(read(t, "docs/architecture.md")), "| May import |\n|---|---|---|\n")
	table, _, _ := strings.Cut(text, "\n\n")
	names := func(cell string) []string { return strings.Fields(strings.NewReplacer("`", "", ",", "").Replace(cell)) }
	l := layers{}
	for row := range strings.Lines(table) {
		cells := strings.Split(row, "|")
		for _, pkg := range names(cells[1]) {
			l[pkg] = names(cells[3])
		}
	}
	return l
}

// ownerOf returns the listed package that an import path belongs to, or "" for a helper or another library.
func (l layers) ownerOf(importPath string) string {
	pkg, isOurs := strings.CutPrefix(importPath, module)
	for ; isOurs && pkg != "."; pkg = path.Dir(pkg) {
		_, isListed := l[pkg]
		if isListed {
			return pkg
		}
	}
	return ""
}

func covers(pattern, pkg string) bool {
	top, isTree := strings.CutSuffix(pattern, "/...")
	return pkg == top || isTree && strings.HasPrefix(pkg, top+"/")
}

func TestImportsAreThoseOfTheArchitecture(t *testing.T) {
	l := readLayers(t)
	out, err := exec.Command("go", "list", "-f", `{{if and (ne .Name "main") .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	exists := map[string]bool{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		pkg, owner := strings.TrimPrefix(paths[0], module), l.ownerOf(paths[0])
		if owner == "" && !strings.HasPrefix(pkg, "internal/") {
			t.Errorf("%s is not in the table", pkg)
		}
		exists[owner] = true
		for _, imported := range paths[1:] {
			to := l.ownerOf(imported)
			isOwnPart := to == owner || strings.Contains(imported, "/internal/") && strings.HasPrefix(owner, to+"/") && imported != module+to
			isAllowed := slices.ContainsFunc(l[owner], func(pattern string) bool { return covers(pattern, to) })
			if to != "" && !isOwnPart && !isAllowed {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	}
	for pkg := range l {
		if !exists[pkg] {
			t.Errorf("the table has %s, which does not exist", pkg)
		}
	}
}

func TestThePlainPackagesNeedNeitherArrowNorPlots(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "./sim/...", "./data", "./analysis", "./experiments/simtest").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	for prefix, name := range libraries {
		if strings.Contains(string(out), prefix) {
			t.Errorf("they pull in %s", name)
		}
	}
}

func TestTheStagesOfReadingALogImportOnlyEarlierOnes(t *testing.T) {
	const folder = module + "data/logs/internal/"
	stages := []string{"lineio", "folder", "arrayfile", "record", "console", "formats", "align", "arrays"}
	out, err := exec.Command("go", "list", "-f", `{{.Name}} {{join .Imports " "}}`, "./data/logs/internal/...").Output()
	if err != nil || !strings.Contains(string(out), folder+"record") {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(out)) {
		pkg, imports, _ := strings.Cut(line, " ")
		for imported := range strings.FieldsSeq(imports) {
			name, isStage := strings.CutPrefix(imported, folder)
			if isStage && slices.Index(stages, name) > slices.Index(stages, pkg) {
				t.Errorf("%s imports %s", pkg, name)
			}
		}
	}
}
