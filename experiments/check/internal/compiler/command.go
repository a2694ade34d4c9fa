// Package compiler reads and changes the command lines of gcc, clang and gfortran.
package compiler

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Role is what an argument is for.
type Role int

// The roles.
const (
	Option       Role = iota
	Source            // a file to compile
	Header            // a file to precompile
	Input             // a file for the linker
	Library           // -l
	LibraryDir        // -L
	Output            // -o
	SourceType        // -x
	Stage             // -c, -E and their kin
	Dependencies      // -MD and its kin, which write a file beside the object
)

// Arg is an argument, together with its value if that is a word of its own.
type Arg struct {
	Role  Role
	Words []string
	Value string // the file, folder, library or source type that it names
}

// Args is a command line without the compiler's name.
type Args []Arg

var (
	takesValue = strings.Fields(`-o -x -l -L -I -D -U -J -B -T -u -z -e -include -include-pch -imacros -isystem -iquote -idirafter -iprefix
		-isysroot -MF -MT -MQ -Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm -target --param --sysroot -dumpbase -dumpdir`)
	stages           = strings.Fields("-c -S -E -M -MM -fsyntax-only -###")
	sourceExtensions = strings.Fields(".c .cc .cp .cpp .cxx .c++ .i .ii .m .mm .s .sx .f .for .ftn .fpp .f90 .f95 .f03 .f08")
	headerExtensions = strings.Fields(".h .hh .hp .hpp .hxx .h++ .H .HPP .tcc")
	valueRoles       = map[string]Role{"-o": Output, "-x": SourceType, "-l": Library, "-L": LibraryDir}
)

// Parse reads the arguments of a compiler, with those of its response files in their place.
func Parse(words []string) (args Args, err error) {
	words, err = expand(words, 0)
	hasSourceType := false
	for len(words) > 0 {
		n := 1
		if slices.Contains(takesValue, words[0]) && len(words) > 1 {
			n = 2
		}
		arg, first := Arg{Words: words[:n:n]}, words[0]
		words = words[n:]
		role, namesValue := valueRoles[first[:min(len(first), 2)]]
		switch {
		case namesValue:
			arg.Role, arg.Value = role, strings.Join(arg.Words, "")[2:]
			if role == SourceType {
				hasSourceType = arg.Value != "none"
			}
		case slices.Contains(stages, first):
			arg.Role = Stage
		case strings.HasPrefix(first, "-M"), strings.HasPrefix(first, "-Wp,-M"):
			arg.Role = Dependencies
		case strings.HasPrefix(first, "-Wl,"):
			for _, part := range strings.Split(first, ",")[1:] {
				args = append(args, linkerArg(part, "-Wl,"+part))
			}
			continue
		case first == "-Xlinker" && n == 2:
			arg = linkerArg(arg.Words[1], arg.Words...)
		case !hasSourceType && slices.Contains(headerExtensions, filepath.Ext(first)) && !strings.HasPrefix(first, "-"):
			arg.Role, arg.Value = Header, first
		case strings.HasPrefix(first, "-") && first != "-":
		case hasSourceType || IsSource(first):
			arg.Role, arg.Value = Source, first
		default:
			arg.Role, arg.Value = Input, first
		}
		args = append(args, arg)
	}
	return args, err
}

// IsSource reports whether a file has the name of one that is compiled.
func IsSource(path string) bool {
	return slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(path)))
}

// linkerArg reads a word that is passed on to the linker, since it may name an object or a library.
func linkerArg(word string, words ...string) Arg {
	role, namesValue := valueRoles[word[:min(len(word), 2)]]
	switch {
	case namesValue && len(word) > 2 && (role == Library || role == LibraryDir):
		return Arg{role, words, word[2:]}
	case !strings.HasPrefix(word, "-") && slices.Contains([]string{".o", ".a"}, filepath.Ext(word)):
		return Arg{Input, words, word}
	}
	return Arg{Words: words}
}

// expand replaces each @file by the words in it. As for gcc, one that cannot be read stays.
func expand(words []string, depth int) (expanded []string, err error) {
	const deepest = 20
	for _, word := range words {
		path, isResponseFile := strings.CutPrefix(word, "@")
		if !isResponseFile {
			expanded = append(expanded, word)
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			expanded = append(expanded, word)
			continue
		}
		inner, err := splitResponseFile(string(text))
		if err != nil || depth > deepest {
			return nil, fmt.Errorf("the response file %s has an open quote, or includes itself", path)
		}
		inner, err = expand(inner, depth+1)
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, inner...)
	}
	return expanded, nil
}

// splitResponseFile splits at white space outside quotes. Unlike in a shell, no other character is
// special, and a backslash escapes the next one even inside single quotes.
func splitResponseFile(text string) (words []string, err error) {
	var word []byte
	var quote byte
	isInWord := false
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\\' && i+1 < len(text):
			i++
			word = append(word, text[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && c <= ' ':
			if isInWord {
				words = append(words, string(word))
			}
			word, isInWord = nil, false
			continue
		default:
			word = append(word, c)
		}
		isInWord = true
	}
	if isInWord {
		words = append(words, string(word))
	}
	if quote != 0 {
		return nil, errors.New("a quote is open")
	}
	return words, nil
}

// Words returns the command line.
func (args Args) Words() (words []string) {
	for _, a := range args {
		words = append(words, a.Words...)
	}
	return words
}

// Values returns what the arguments of one role name.
func (args Args) Values(role Role) (values []string) {
	for _, a := range args {
		if a.Role == role {
			values = append(values, a.Value)
		}
	}
	return values
}

// Only returns the arguments that have one of some roles.
func (args Args) Only(roles ...Role) Args {
	return slices.DeleteFunc(slices.Clone(args), func(a Arg) bool { return !slices.Contains(roles, a.Role) })
}

// Last returns the last option whose first word passes a test, or "". That is the one that counts.
func (args Args) Last(test func(option string) bool) string {
	for _, a := range slices.Backward(args) {
		if a.Role == Option && test(a.Words[0]) {
			return a.Words[0]
		}
	}
	return ""
}

func (args Args) without(test func(option string) bool) Args {
	return slices.DeleteFunc(slices.Clone(args), func(a Arg) bool { return a.Role == Option && test(a.Words[0]) })
}

// replacing returns the arguments with some of them put in other words.
func (args Args) replacing(others map[string][]string) (replaced Args) {
	for _, a := range args {
		if others[a.Words[0]] == nil {
			replaced = append(replaced, a)
		}
		for _, word := range others[a.Words[0]] {
			replaced = append(replaced, Arg{a.Role, []string{word}, a.Value})
		}
	}
	return replaced
}
