package cell

import (
	"go/scanner"
	"go/token"
	"strings"
)

// source is a cell with its special lines taken out. Its Go code keeps every
// line and column.
type source struct {
	name     string
	commands []command
	code     string
	hasMain  bool // code ends in a brace that was added
}

// command is a line that starts with % or !.
type command struct {
	line int
	text string
}

func split(name, text string) source {
	s := source{name: name}
	var code strings.Builder
	inMain := false
	lines := strings.Split(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		line := strings.TrimPrefix(lines[i], "//gonb:")
		if !strings.HasPrefix(line, "%") && !strings.HasPrefix(line, "!") || endsInLiteral(code.String()) {
			code.WriteString(lines[i] + "\n")
			continue
		}
		c := command{i + 1, line}
		word := strings.Fields(line)[0]
		if !inMain && (word == "%%" || word == "%main") {
			code.WriteString("func main() { flag.Parse()")
			inMain = true
		}
		for code.WriteString("\n"); strings.HasSuffix(c.text, `\`) && i+1 < len(lines); code.WriteString("\n") {
			i++
			c.text = strings.TrimSuffix(c.text, `\`) + " " + strings.TrimPrefix(lines[i], "//gonb:")
		}
		s.commands = append(s.commands, c)
	}
	s.code, s.hasMain = code.String(), inMain
	if inMain {
		s.code += "}\n"
	}
	return s
}

// endsInLiteral reports whether code ends inside a raw string or a comment,
// where a line that starts with % is only text.
func endsInLiteral(code string) (open bool) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), func(_ token.Position, message string) {
		open = open || message == "raw string literal not terminated" || message == "comment not terminated"
	}, 0)
	for _, t, _ := s.Scan(); t != token.EOF; _, t, _ = s.Scan() {
	}
	return open
}
