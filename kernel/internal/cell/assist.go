package cell

import (
	"context"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/kernel/internal/assist"
)

var magics = []string{"%%", "%args", "%cd", "%env", "%help", "%ls", "%reset", "%rm"}

// Complete returns what may stand at a byte offset of a cell, in place of the text from start up to there.
func (e *Engine) Complete(ctx context.Context, text string, cursor int) (matches []assist.Match, start int) {
	line := text[strings.LastIndex(text[:cursor], "\n")+1 : cursor]
	if !strings.HasPrefix(line, "%") && !strings.HasPrefix(line, "!") {
		matches, typed := e.question(text, cursor).Complete(ctx)
		return matches, cursor - typed
	}
	typed, candidates := line, magics
	if strings.HasPrefix(line, "%rm ") {
		typed, candidates = line[strings.LastIndex(line, " ")+1:], e.Names()
	}
	for _, name := range candidates {
		if strings.HasPrefix(name, typed) {
			matches = append(matches, assist.Match{Name: name, Kind: "magic"})
		}
	}
	return matches, cursor - len(typed)
}

// Inspect returns the signature and the doc comment of what stands at a byte offset of a cell, or "".
func (e *Engine) Inspect(ctx context.Context, text string, cursor int) string {
	return e.question(text, cursor).Inspect(ctx)
}

func (e *Engine) question(text string, cursor int) assist.Question {
	imports, earlier := program(e.decls)
	q := assist.Question{Packages: e.packages(), Code: split("", text).code, Earlier: earlier, Imports: map[string]string{}}
	for _, d := range imports {
		q.Imports[d.names[0].key], _ = strconv.Unquote(d.text[strings.IndexAny(d.text, "\"`"):]) // it was parsed
	}
	// The code keeps every line and column of the cell.
	lines := strings.SplitAfter(q.Code, "\n")
	row, column := strings.Count(text[:cursor], "\n"), cursor-(strings.LastIndex(text[:cursor], "\n")+1)
	q.Cursor = len(strings.Join(lines[:row], "")) + min(column, len(lines[row])-1)
	return q
}

// Readiness is Jupyter's word for whether a cell can be run as it stands.
type Readiness string

// The answers of [Ready].
const (
	Complete   Readiness = "complete"
	Incomplete Readiness = "incomplete"
	Invalid    Readiness = "invalid"
)

// Ready also returns the indent for the next line of a cell that is incomplete.
func Ready(text string) (r Readiness, indent string) {
	c := split("cell", text)
	written := c.code
	if c.hasMain {
		written = strings.TrimSuffix(written, "}\n")
	}
	open := assist.OpenBrackets(written)
	if c.hasMain && len(open) > 0 {
		open = open[1:]
	}
	if len(open) > 0 || endsInLiteral(written) || strings.HasSuffix(strings.TrimSpace(text), `\`) {
		return Incomplete, strings.Repeat("\t", len(open))
	}
	head := "package main;"
	if packageClause.MatchString(c.code) {
		head = ""
	}
	_, err := parser.ParseFile(token.NewFileSet(), "", head+c.code, parser.SkipObjectResolution)
	list, _ := errors.AsType[scanner.ErrorList](err)
	switch {
	case err == nil:
		return Complete, ""
	case len(list) > 0 && list[0].Pos.Offset >= len(head+written)-1 && !strings.Contains(list[0].Msg, "declaration"):
		return Incomplete, ""
	}
	return Invalid, ""
}
