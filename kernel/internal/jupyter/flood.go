package jupyter

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/kernel/internal/cell"
)

// JupyterLab draws all of a cell's text again for each piece that comes, so a page can take only this much of it.
const (
	shownLines = 2000
	shownBytes = 128 << 10

	tailLines = 10
	tailBytes = 2 << 10
	tailPause = 500 * time.Millisecond
)

// textGate passes on one stream of one cell until that has filled the page. The rest goes to a file, and its last lines to a display that is updated in place.
type textGate struct {
	path string // of that file, which is also the display's ID
	emit func(cell.Output)
	mu   *sync.Mutex // guards emit and the fields below, which the timer uses too

	lines, bytes int // passed on
	file         *os.File
	fileErr      error
	heldLines    int
	tail         string
	update       *time.Timer // nil while the display is up to date
}

// gates has a gate for each stream, so that a flood of printing hides no error.
type gates struct {
	mu             sync.Mutex // shared with both gates
	emit           func(cell.Output)
	stdout, stderr textGate
}

// newGates takes a folder for their files, and a name that no other cell has had.
func newGates(dir, name string, emit func(cell.Output)) *gates {
	g := &gates{emit: emit}
	g.stdout = textGate{path: filepath.Join(dir, name+".out"), emit: emit, mu: &g.mu}
	g.stderr = textGate{path: filepath.Join(dir, name+".err"), emit: emit, mu: &g.mu}
	return g
}

func (g *gates) take(o cell.Output) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch o.Stream {
	case "stdout":
		g.stdout.take(o)
	case "stderr":
		g.stderr.take(o)
	default:
		g.emit(o)
	}
}

// close brings the displays up to date. Nothing is emitted after it.
func (g *gates) close() {
	for _, gate := range []*textGate{&g.stdout, &g.stderr} {
		gate.showTail()
		gate.file.Close() // it is nil unless there was a flood
	}
}

// take needs the lock to be held.
func (g *textGate) take(o cell.Output) {
	shown, held := g.divide(o.Text)
	if shown != "" {
		g.emit(cell.Output{Stream: o.Stream, Text: shown})
	}
	if held == "" {
		return
	}
	if g.file == nil && g.fileErr == nil {
		g.file, g.fileErr = os.Create(g.path)
	}
	if g.fileErr == nil {
		_, g.fileErr = g.file.WriteString(held)
	}
	g.heldLines, g.tail = g.heldLines+strings.Count(held, "\n"), lastLines(g.tail+held)
	if g.update == nil {
		g.update = time.AfterFunc(tailPause, g.showTail)
	}
}

// divide returns the lines of some text that the page still has room for, and the rest.
func (g *textGate) divide(text string) (shown, held string) {
	end := 0
	for line := range strings.Lines(text) {
		if g.tail != "" || g.lines >= shownLines || g.bytes+len(line) > shownBytes {
			break
		}
		end, g.bytes, g.lines = end+len(line), g.bytes+len(line), g.lines+strings.Count(line, "\n")
	}
	return text[:end], text[end:]
}

func lastLines(text string) string {
	lines := strings.SplitAfter(text[max(len(text)-tailBytes, 0):], "\n")
	return strings.Join(lines[max(len(lines)-tailLines-1, 0):], "")
}

func (g *textGate) showTail() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.update == nil {
		return
	}
	g.update.Stop()
	g.update = nil
	place := "It is in " + g.path + " until the kernel ends"
	if g.fileErr != nil {
		place = "It could not be kept: " + g.fileErr.Error()
	}
	const format = "[More text came than a page can show: %s. %s. It ends with:]\n%s"
	text, _ := json.Marshal(fmt.Sprintf(format, words.Count(max(g.heldLines, 1), "line"), place, strings.ToValidUTF8(g.tail, ""))) // a string always marshals
	g.emit(cell.Output{DisplayID: g.path, Data: cell.Bundle{"text/plain": text}})
}
