package kernel

import (
	"crypto/rand"
	"fmt"
	"html"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/ulplab/ulplab/internal/words"
)

// Progress shows how much of some work is done, from 0 to 1, as a bar that
// updates in place. The bar goes away at 1, or at the next [Show]. It is cheap
// enough to call every tick, and fits the Progress fields of package
// experiments. Outside a notebook it writes to standard error, if that is a
// terminal.
func Progress(stage string, done float64) {
	if done >= 1 {
		bar.end()
	} else {
		bar.set(stage, done)
	}
}

var bar progressBar

type progressBar struct {
	mu   sync.Mutex
	id   string // of its output; "" while there is none
	next time.Time
}

func (b *progressBar) set(stage string, done float64) {
	const interval = 100 * time.Millisecond
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Now().Before(b.next) {
		return
	}
	if b.id == "" {
		b.id = rand.Text()
	}
	if !(done > 0) {
		done = 0
	}
	label := fmt.Sprintf("%d%% %s", int(100*done), words.Printable(stage))
	b.draw(label, fmt.Sprintf(`<progress max="1" value="%.3f"></progress> %s`, done, html.EscapeString(label)))
	b.next = time.Now().Add(interval)
}

func (b *progressBar) end() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.id != "" {
		b.draw("", "")
		b.id = ""
	}
}

func (b *progressBar) draw(label, markup string) {
	if c := notebook(); c != nil {
		c.display(b.id, map[string][]byte{"text/plain": []byte(label), "text/html": []byte(markup)})
	} else if term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprint(os.Stderr, "\r\x1b[K", label)
	}
}
