package cell

import (
	"fmt"
	"go/scanner"
	"regexp"
	"slices"
	"strings"
)

const showHint = "A cell does not show a bare value. Pass it to kernel.Show, as in kernel.Show(x)."

func syntaxFailure(list scanner.ErrorList) *Failure {
	f := &Failure{Name: "SyntaxError", Message: list[0].Error()}
	if strings.HasPrefix(list[0].Msg, "expected declaration") {
		f.Detail = []string{"Statements go after a line that says %%, with no space before it.", showHint}
	}
	return f
}

var (
	buildNoise  = regexp.MustCompile(`(?m)^(# notebook|go: downloading .*)\n`)
	ownPosition = regexp.MustCompile(`\./(cell\[)`)
	unusedValue = regexp.MustCompile(`(?m)\) is not used$`)
)

// compileFailure explains the compiler's output. remembered are the declarations of earlier cells.
func compileFailure(output string, remembered []decl) *Failure {
	lines := strings.Split(strings.TrimSpace(ownPosition.ReplaceAllString(buildNoise.ReplaceAllString(output, ""), "$1")), "\n")
	f := &Failure{Name: "CompileError", Message: lines[0], Detail: slices.Clone(lines[1:])}
	if strings.Contains(output, "go get") || strings.Contains(output, "cannot find module") {
		f.Detail = append(f.Detail, "To add a dependency for the cells: !*go get PACKAGE")
	}
	if unusedValue.MatchString(output) {
		f.Detail = append(f.Detail, showHint)
	}
	var stale []string
	for _, d := range remembered {
		isAtFault := func(line string) bool {
			return !strings.HasPrefix(line, "\t") && d.covers(cellPosition.FindString(line))
		}
		if slices.ContainsFunc(lines, isAtFault) {
			stale = append(stale, d.liveNames()...)
		}
	}
	if len(stale) > 0 {
		f.Detail = append(f.Detail, fmt.Sprintf("That is in what an earlier cell declared. Declare it anew in this cell, or remove it with: %%rm %s", strings.Join(stale, " ")))
	}
	return f
}
