package assist

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

func isInName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// nameAround returns the ends of the identifier at an offset, which may be empty.
func nameAround(code string, cursor int) (start, end int) {
	return len(strings.TrimRightFunc(code[:cursor], isInName)), len(code) - len(strings.TrimLeftFunc(code[cursor:], isInName))
}

// Bracket is one that is not closed yet.
type Bracket struct {
	Offset int
	closer string
}

// OpenBrackets returns those that are open at the end of some code, the outermost first.
func OpenBrackets(code string) (open []Bracket) {
	closers := map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}
	file := token.NewFileSet().AddFile("", -1, len(code))
	var s scanner.Scanner
	s.Init(file, []byte(code), nil, 0)
	for {
		at, kind, _ := s.Scan()
		switch {
		case kind == token.EOF:
			return open
		case closers[kind] != "":
			open = append(open, Bracket{file.Offset(at), closers[kind]})
		case len(open) > 0 && kind.String() == open[len(open)-1].closer:
			open = open[:len(open)-1]
		}
	}
}

// needsBlock matches the start of a statement that is nothing without braces.
var needsBlock = regexp.MustCompile(`^\s*(\}\s*else\s+)?(if|for|switch)\b`)

// closed returns code that stops in the middle of things, with all of them ended.
func closed(code string) string {
	lineStart := strings.LastIndex(code, "\n") + 1
	lacksBlock := needsBlock.MatchString(code[lineStart:])
	for _, b := range slices.Backward(OpenBrackets(code)) {
		isOnThisLine := b.Offset >= lineStart
		if lacksBlock && !isOnThisLine {
			code += " {}"
		}
		lacksBlock = lacksBlock && isOnThisLine && b.closer != "}"
		code += b.closer
	}
	return code
}

const header = "package main\n"

var packageClause = regexp.MustCompile(`(?m)^package\s+\w+`)

// parseCell parses a cell that is being typed, in which an identifier ends at an offset. If
// it has a syntax error, all after that is left out, and statements that stand alone are put
// into a function. It returns where the identifier then ends.
func parseCell(files *token.FileSet, code string, end int) (*ast.File, token.Pos) {
	code = header + packageClause.ReplaceAllStringFunc(code, func(s string) string { return strings.Repeat(" ", len(s)) })
	end += len(header)
	parse := func(code string) (*ast.File, scanner.ErrorList) {
		file, err := parser.ParseFile(files, "cell", code, parser.ParseComments|parser.SkipObjectResolution|parser.AllErrors)
		list, _ := errors.AsType[scanner.ErrorList](err)
		return file, list
	}
	file, faults := parse(code)
	if len(faults) > 0 {
		file, faults = parse(closed(code[:end]))
	}
	if len(faults) > 0 && strings.HasPrefix(faults[0].Msg, "expected declaration") && faults[0].Pos.Offset <= end {
		const opening = "func _() {\n"
		at := faults[0].Pos.Offset
		file, _ = parse(closed(code[:at] + opening + code[at:end]))
		end += len(opening)
	}
	return file, file.FileStart + token.Pos(end)
}
