package formats

import (
	"bytes"
	"strings"

	"github.com/ulplab/ulplab/internal/numeral"
)

// numberWrappers start the way in which NumPy and PyTorch print a number or a list of them.
var numberWrappers = []string{"np.float", "np.int", "np.uint", "array(", "tensor("}

// unwrapCall reads a value such as np.float32(1.5) or array([1, 2]) as what it
// wraps. For anything else, a call with more arguments included, it reads nothing
// and returns false.
func (s *jsonScanner) unwrapCall(key []byte, depth int) bool {
	const longestName = len("np.float128(")
	rest := s.text[s.at:]
	if len(rest) == 0 || rest[0] < 'a' {
		return false
	}
	name, _, isCall := bytes.Cut(rest[:min(len(rest), longestName)], []byte("("))
	if !isCall || bytes.ContainsAny(name, ",:]} ") {
		return false
	}
	for _, wrapper := range numberWrappers {
		if !strings.HasPrefix(numeral.View(rest), wrapper) {
			continue
		}
		at, nodes := s.at, len(s.nodes)
		s.at += len(name) + 1
		if s.value(key, depth+1) == nil && s.expect(')') == nil {
			return true
		}
		s.at, s.nodes = at, s.nodes[:nodes]
	}
	return false
}

// passBrackets moves past the bracket that closes the one at hand, or to the end
// of the text. An object's repr, such as Vec(x=1, y=2), is then one value, which
// is compared as text.
func (s *jsonScanner) passBrackets() {
	depth := 0
	var quote byte
	for ; s.at < len(s.text); s.at++ {
		c := s.text[s.at]
		switch {
		case quote != 0 && c == '\\' && s.at+1 < len(s.text):
			s.at++
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '(':
			depth++
		case c == ')' && depth == 1:
			s.at++
			return
		case c == ')':
			depth--
		}
	}
}
