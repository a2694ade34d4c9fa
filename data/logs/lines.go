package logs

import (
	"bytes"
	"fmt"
	"io"
	"slices"
)

const utf8Mark = "\xEF\xBB\xBF"

// line is a line of text without its end, its colour codes or trailing space.
type line struct {
	text   []byte
	number int64
	open   bool // it is the last, and nothing shows that it was written to its end
}

func (l *line) clone() *line { return &line{bytes.Clone(l.text), l.number, l.open} }

// lines splits text at LF, CRLF or CR.
type lines struct {
	from    io.Reader
	buf     []byte
	at, end int  // of the unread text in buf
	markup  bool // buf may hold some
	unwrap  bool // a list of numbers that runs over several lines is one line
	count   int64
	line    line
	eof     bool
	err     error
	pushed  []*line // to be read again
}

func newLines(from io.Reader) *lines { return &lines{from: from, buf: make([]byte, 256<<10)} }

// next returns a line that is valid until the next call, or false at the end, or with err set.
func (r *lines) next() (*line, bool) {
	l, ok := r.one()
	if !r.unwrap || !ok || openLists(l.text) <= 0 {
		return l, ok
	}
	l = l.clone()
	for depth := openLists(l.text); depth > 0 && len(l.text) < maxLineBytes; {
		more, ok := r.one()
		if !ok {
			break
		} else if !continuesList(more.text) {
			r.pushBack(more)
			break
		}
		l.text, l.open, depth = append(l.text, more.text...), more.open, depth+openLists(more.text)
	}
	return l, true
}

// pushBack makes l the next line again.
func (r *lines) pushBack(l *line) { r.pushed = slices.Insert(r.pushed, 0, l.clone()) }

func openLists(text []byte) int {
	return bytes.Count(text, []byte("[")) - bytes.Count(text, []byte("]"))
}

func continuesList(text []byte) bool {
	return len(text) > 0 && text[0] == ' ' && len(bytes.Trim(text, " 0123456789.,+-e[])")) == 0
}

// wrapsLists reports whether a list runs over several lines, as NumPy prints it.
func wrapsLists(head []*line) bool {
	for i := 1; i < len(head); i++ {
		if continuesList(head[i].text) && openLists(head[i-1].text) > 0 {
			return true
		}
	}
	return false
}

func (r *lines) one() (*line, bool) {
	if len(r.pushed) > 0 {
		l := r.pushed[0]
		r.pushed = r.pushed[1:]
		return l, true
	}
	for searched := 0; ; {
		if n := bytes.IndexByte(r.buf[r.at+searched:r.end], '\n'); n >= 0 {
			text := r.buf[r.at : r.at+searched+n]
			r.at += len(text) + 1
			return r.finish(text, false), true
		}
		if r.eof {
			// A crash can leave zeros where the rest of a file should be.
			text := bytes.TrimRight(r.buf[r.at:r.end], "\x00\x1A")
			if r.at = r.end; len(text) == 0 || r.err != nil {
				return nil, false
			}
			return r.finish(text, text[len(text)-1] != '\r'), true
		}
		searched = max(r.end-r.at-2, 0)
		r.fill()
	}
}

func (r *lines) finish(text []byte, open bool) *line {
	r.count++
	if r.markup {
		text = dropMarkup(text)
	}
	if len(text) > 0 && text[0] == utf8Mark[0] {
		text = bytes.TrimPrefix(text, []byte(utf8Mark))
	}
	for n := len(text); n > 0 && (text[n-1] == ' ' || text[n-1] == '\r'); n-- {
		text = text[:n-1]
	}
	r.line.text, r.line.number, r.line.open = text, r.count, open
	return &r.line
}

func (r *lines) fill() {
	if r.at > 0 {
		r.at, r.end = 0, copy(r.buf, r.buf[r.at:r.end])
		r.markup = hasMarkup(r.buf[:r.end])
	}
	if r.end > maxLineBytes {
		r.eof, r.err = true, fmt.Errorf("line %d is longer than the limit of %d MiB", r.count+1, maxLineBytes>>20)
		return
	}
	if r.end == len(r.buf) {
		r.buf = slices.Grow(r.buf, len(r.buf))[:min(2*len(r.buf), maxLineBytes+2)]
	}
	n, err := r.from.Read(r.buf[r.end:])
	if r.eof = err != nil; err != io.EOF {
		r.err = err
	}
	r.markup = r.markup || hasMarkup(r.buf[max(r.end-1, 0):r.end+n])
	// A CR ends a line by itself unless a LF follows it, perhaps after one more CR.
	fresh := r.buf[max(r.end-2, 0) : r.end+n]
	for r.end += n; ; fresh = fresh[1:] {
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

// head returns the first lines, which next then returns again.
func (r *lines) head(most int) (head []*line) {
	for size := 0; len(head) < most && size < surveyBytes; {
		l, ok := r.next()
		if !ok {
			break
		}
		head, size = append(head, l.clone()), size+len(l.text)
	}
	r.pushed = slices.Concat(head, r.pushed)
	return head
}
