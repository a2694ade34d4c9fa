package lineio

import (
	"bytes"
	"fmt"
	"io"
	"slices"
)

const utf8Mark = "\xEF\xBB\xBF"

// Line is a line of text without its end, its colour codes or trailing space.
type Line struct {
	Text   []byte
	Number int64
	Open   bool // it is the last, and nothing shows that it was written to its end
}

func (l *Line) Clone() *Line { return &Line{bytes.Clone(l.Text), l.Number, l.Open} }

// Lines splits text at LF, CRLF or CR.
type Lines struct {
	from    io.Reader
	buf     []byte
	At, End int  // of the unread text in buf
	markup  bool // buf may hold some
	Unwrap  bool // a list of numbers that runs over several lines is one line
	Count   int64
	line    Line
	Eof     bool
	Err     error
	Pushed  []*Line // to be read again
}

func NewLines(from io.Reader) *Lines { return &Lines{from: from, buf: make([]byte, 256<<10)} }

// Next returns a line that is valid until the next call, or false at the end, or with err set.
func (r *Lines) Next() (*Line, bool) {
	l, ok := r.one()
	if !r.Unwrap || !ok || openLists(l.Text) <= 0 {
		return l, ok
	}
	l = l.Clone()
	for depth := openLists(l.Text); depth > 0 && len(l.Text) < MaxLineBytes; {
		more, ok := r.one()
		if !ok {
			break
		} else if !continuesList(more.Text) {
			r.PushBack(more)
			break
		}
		l.Text, l.Open, depth = append(l.Text, more.Text...), more.Open, depth+openLists(more.Text)
	}
	return l, true
}

// PushBack makes l the next line again.
func (r *Lines) PushBack(l *Line) { r.Pushed = slices.Insert(r.Pushed, 0, l.Clone()) }

func openLists(text []byte) int {
	return bytes.Count(text, []byte("[")) - bytes.Count(text, []byte("]"))
}

func continuesList(text []byte) bool {
	return len(text) > 0 && text[0] == ' ' && len(bytes.Trim(text, " 0123456789.,+-e[])")) == 0
}

// WrapsLists reports whether a list runs over several lines, as NumPy prints it.
func WrapsLists(head []*Line) bool {
	for i := 1; i < len(head); i++ {
		if continuesList(head[i].Text) && openLists(head[i-1].Text) > 0 {
			return true
		}
	}
	return false
}

func (r *Lines) one() (*Line, bool) {
	if len(r.Pushed) > 0 {
		l := r.Pushed[0]
		r.Pushed = r.Pushed[1:]
		return l, true
	}
	for searched := 0; ; {
		if n := bytes.IndexByte(r.buf[r.At+searched:r.End], '\n'); n >= 0 {
			text := r.buf[r.At : r.At+searched+n]
			r.At += len(text) + 1
			return r.finish(text, false), true
		}
		if r.Eof {
			// A crash can leave zeros where the rest of a file should be.
			text := bytes.TrimRight(r.buf[r.At:r.End], "\x00\x1A")
			r.At = r.End
			if len(text) == 0 || r.Err != nil {
				return nil, false
			}
			return r.finish(text, text[len(text)-1] != '\r'), true
		}
		searched = max(r.End-r.At-2, 0)
		r.fill()
	}
}

func (r *Lines) finish(text []byte, open bool) *Line {
	r.Count++
	if r.markup {
		text = dropMarkup(text)
	}
	if len(text) > 0 && text[0] == utf8Mark[0] {
		text = bytes.TrimPrefix(text, []byte(utf8Mark))
	}
	for n := len(text); n > 0 && (text[n-1] == ' ' || text[n-1] == '\r'); n-- {
		text = text[:n-1]
	}
	if len(text) > 0 && text[0] == '`' && codeFence.Match(text) {
		text = nil
	}
	r.line.Text, r.line.Number, r.line.Open = text, r.Count, open
	return &r.line
}

func (r *Lines) fill() {
	if r.At > 0 {
		r.At, r.End = 0, copy(r.buf, r.buf[r.At:r.End])
		r.markup = hasMarkup(r.buf[:r.End])
	}
	if r.End > MaxLineBytes {
		r.Eof, r.Err = true, fmt.Errorf("line %d is longer than the limit of %d MiB", r.Count+1, MaxLineBytes>>20)
		return
	}
	if r.End == len(r.buf) {
		r.buf = slices.Grow(r.buf, len(r.buf))[:min(2*len(r.buf), MaxLineBytes+2)]
	}
	n, err := r.from.Read(r.buf[r.End:])
	r.Eof = err != nil
	if err != io.EOF {
		r.Err = err
	}
	r.markup = r.markup || hasMarkup(r.buf[max(r.End-1, 0):r.End+n])
	// A CR ends a line by itself unless a LF follows it, perhaps after one more CR.
	fresh := r.buf[max(r.End-2, 0) : r.End+n]
	for r.End += n; ; fresh = fresh[1:] {
		i := bytes.IndexByte(fresh, '\r')
		if i < 0 {
			return
		}
		fresh = fresh[i:]
		if after := bytes.TrimPrefix(fresh[1:], []byte("\r")); len(after) > 0 && after[0] != '\n' {
			fresh[0] = '\n'
		}
	}
}

// Head returns the first lines, which next then returns again.
func (r *Lines) Head(mostLines, mostBytes int) (head []*Line) {
	for size := 0; len(head) < mostLines && size < mostBytes; {
		l, ok := r.Next()
		if !ok {
			break
		}
		head, size = append(head, l.Clone()), size+len(l.Text)
	}
	r.Pushed = slices.Concat(head, r.Pushed)
	return head
}

// SplitSpaces appends the words of a line.
func SplitSpaces(cells [][]byte, text []byte) [][]byte {
	for i := 0; i < len(text) && len(cells) <= 2*MaxColumns; i++ {
		start := i
		for i < len(text) && text[i] > ' ' {
			i++
		}
		if i > start {
			cells = append(cells, text[start:i])
		}
	}
	return cells
}

// IsAllRead reports whether the lines that were pushed back are all that is left.
func (r *Lines) IsAllRead() bool { return r.Eof && r.At == r.End }
