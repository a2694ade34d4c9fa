package formats

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
)

// node is a JSON value. Nodes lie in one list in the order of the text, each
// before those that it holds.
type node struct {
	key  []byte
	text []byte // of a scalar
	kind byte   // '{', '[', '"' for a string, or 0 for another scalar
	end  int    // the node after the last that it holds
}

// jsonScanner parses JSON as programs really print it, which encoding/json
// refuses: with NaN and Infinity, single quotes and trailing commas, and as
// Python prints a dict. Numbers stay text.
type jsonScanner struct {
	text  []byte
	at    int
	nodes []node
}

var (
	errShort   = errors.New("the JSON ends early")
	errNotJSON = errors.New("it is not JSON")
)

// parse reads the value that text starts with, and returns what follows it.
func (s *jsonScanner) parse(text []byte) (rest []byte, err error) {
	s.text, s.at, s.nodes = text, 0, s.nodes[:0]
	err = s.value(nil, 0)
	return text[s.at:], err
}

// peek returns the next byte that is not space, or 0 at the end.
func (s *jsonScanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' {
			return c
		}
	}
	return 0
}

func (s *jsonScanner) value(key []byte, depth int) (err error) {
	const maxDepth, maxNodes = 32, 1 << 22
	if depth > maxDepth || len(s.nodes) > maxNodes {
		return fmt.Errorf("a record is past the limit of %d values, nested %d deep", maxNodes, maxDepth)
	}
	i, open := len(s.nodes), s.peek()
	closing := closers[open]
	if closing == 0 && s.unwrapCall(key, depth) {
		return nil
	}
	if closing == 0 {
		text, err := s.scalar()
		s.nodes = append(s.nodes, node{key, text, 0, i + 1})
		if open == '"' || open == '\'' {
			s.nodes[i].kind = '"'
		}
		return err
	}
	if open == '(' { // a tuple
		open = '['
	}
	s.nodes = append(s.nodes, node{key: key, kind: open})
	for s.at++; s.peek() != closing; {
		key = nil
		if open == '{' {
			key, err = s.scalar()
			if err != nil {
				return err
			}
			if err := s.expect(':'); err != nil {
				return err
			}
		}
		if err := s.value(key, depth+1); err != nil {
			return err
		}
		if s.peek() != closing {
			if err := s.expect(','); err != nil {
				return err
			}
		}
	}
	s.at++
	s.nodes[i].end = len(s.nodes)
	return nil
}

func (s *jsonScanner) expect(want byte) error {
	switch s.peek() {
	case want:
		s.at++
		return nil
	case 0:
		return errShort
	}
	return errNotJSON
}

func (s *jsonScanner) scalar() ([]byte, error) {
	first := s.peek()
	start, escaped := s.at, false
	if first != '"' && first != '\'' {
		for s.at < len(s.text) && !endsWord[s.text[s.at]] {
			s.at++
		}
		if s.at < len(s.text) && s.text[s.at] == '(' {
			s.passBrackets()
		}
		word := s.text[start:s.at]
		switch {
		case s.at == len(s.text):
			return nil, errShort
		case len(word) == 0:
			return nil, errNotJSON
		}
		return word, nil
	}
	for s.at++; s.at < len(s.text) && s.text[s.at] != first; s.at++ {
		if s.text[s.at] == '\\' {
			s.at, escaped = s.at+1, true
		} else if s.text[s.at] == '\n' {
			return nil, errNotJSON
		}
	}
	if s.at >= len(s.text) {
		s.at = len(s.text)
		return nil, errShort
	}
	s.at++
	var plain string
	if escaped && json.Unmarshal(s.text[start:s.at], &plain) == nil {
		return []byte(plain), nil
	}
	return s.text[start+1 : s.at-1], nil
}

var closers = [256]byte{'{': '}', '[': ']', '(': ')'}

var endsWord = func() (table [256]bool) {
	for c := range table {
		table[c] = c <= ' ' || bytes.IndexByte([]byte(`,:{}[]()"`), byte(c)) >= 0
	}
	return table
}()

// children ranges over the nodes that node i holds directly.
func (s *jsonScanner) children(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for c := i + 1; c < s.nodes[i].end && yield(c); c = s.nodes[c].end {
		}
	}
}
