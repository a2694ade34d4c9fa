package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/ulplab/ulplab/"

// The directions are those of docs/architecture.md.
func TestImportDirections(t *testing.T) {
	mayImport := map[string][]string{
		"sim":         {"sim", "data", "internal/words"},
		"data":        {"data", "internal"},
		"analysis":    {"analysis", "data", "sim/fp", "internal"},
		"experiments": {"experiments", "analysis", "data", "sim", "internal"},
		"kernel":      {"kernel", "internal"},
	}
	onlyImporter := map[string]string{"github.com/apache/arrow": "data/trace", "gonum.org/v1/plot": "analysis/chart"}
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}}|{{join .Imports " "}}|{{join .Deps " "}}`, "./...").Output()
	if err != nil || !strings.Contains(string(out), module+"sim|") {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(out)) {
		parts := strings.Split(strings.TrimPrefix(line, module), "|")
		pkg, imports, deps := parts[0], strings.Fields(parts[1]), parts[2]
		top, _, _ := strings.Cut(pkg, "/")
		for _, imported := range imports {
			ours, isOurs := strings.CutPrefix(imported, module)
			allowed, ruled := mayImport[top]
			if pkg == "experiments/notebook" {
				allowed = append(slices.Clip(allowed), "kernel/host")
			}
			if isOurs && ruled && !slices.ContainsFunc(allowed, func(a string) bool { return strings.HasPrefix(ours, a) }) {
				t.Errorf("%s imports %s", pkg, ours)
			}
			for library, only := range onlyImporter {
				// kernel needs a canvas, to show a user's own plot.
				isException := pkg == "kernel" && strings.Contains(imported, "/plot/vg") || pkg == "internal/arrowtable" && only == "data/trace"
				if strings.HasPrefix(imported, library) && pkg != only && !isException {
					t.Errorf("%s imports %s, which only %s may", pkg, imported, only)
				}
			}
		}
		for library := range onlyImporter {
			if slices.Contains([]string{"sim", "data", "analysis", "experiments/simtest"}, pkg) && strings.Contains(deps, library) {
				t.Errorf("%s pulls in %s", pkg, library)
			}
		}
	}
}

func TestTheStagesOfReadingALogImportOnlyEarlierOnes(t *testing.T) {
	const folder, formats = module + "data/logs/internal/", 2
	stage := func(pkg string) int {
		switch pkg {
		case "limits", "lineio", "numeral", "spool", "vocab", "lex", "hashes", "precision", "order", "clock":
			return 0
		case "record":
			return 1
		case "settle", "align":
			return 3
		}
		return formats
	}
	out, err := exec.Command("go", "list", "-f", `{{.Name}} {{join .Imports " "}}`, "./data/logs/internal/...").Output()
	if err != nil || !strings.Contains(string(out), folder+"record") {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(out)) {
		pkg, imports, _ := strings.Cut(line, " ")
		for imported := range strings.FieldsSeq(imports) {
			name, isStage := strings.CutPrefix(imported, folder)
			if isStage && (stage(name) == formats || stage(name) > stage(pkg)) {
				t.Errorf("%s imports %s", pkg, name)
			}
		}
	}
}
