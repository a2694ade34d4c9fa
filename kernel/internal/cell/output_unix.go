//go:build unix

package cell

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode/utf8"
)

const (
	// maxText is how much text one process may put into a notebook.
	maxText = 8 << 20
	// keptStderr is enough for the stack trace of a panic.
	keptStderr = 256 << 10
	// pause gathers a burst of small writes into one message.
	pause = 20 * time.Millisecond
)

// collector passes on a process's output. Text that was written before a display
// comes before it; the two streams are not ordered between themselves.
type collector struct {
	mu       sync.Mutex
	emit     func(Output)
	streams  []*stream
	text     int // bytes so far
	stderr   string
	stopping context.Context // done once the engine has asked for stack traces, which are not shown
	buf      [64 << 10]byte
}

type stream struct {
	name    string
	pipe    syscall.RawConn
	partial []byte // the start of a character
}

// run runs a process and emits its output. It returns the end of its standard
// error.
func (e *Engine) run(ctx context.Context, cmd process) (stderr string, err error) {
	c := &collector{emit: e.emit}
	var readers sync.WaitGroup
	var ends []*os.File
	defer func() {
		c.flush()
		for _, f := range ends {
			f.Close()
		}
		readers.Wait()
		stderr = c.stderr
	}()
	for _, name := range []string{"stdout", "stderr"} {
		r, w, err := os.Pipe()
		if err != nil {
			return "", err
		}
		ends = append(ends, r, w)
		pipe, _ := r.SyscallConn() // fails only for a nil file
		c.streams = append(c.streams, &stream{name: name, pipe: pipe})
	}
	cmd.Stdout, cmd.Stderr = ends[1], ends[3]
	for _, s := range c.streams {
		readers.Go(func() { c.follow(s) })
	}
	if !cmd.isCell {
		return "", e.launch(ctx, cmd.Command)
	}
	return "", c.runCell(ctx, cmd, e)
}

func (c *collector) runCell(ctx context.Context, cmd process, e *Engine) error {
	running, refuse := context.WithCancelCause(ctx)
	defer refuse(nil)
	stop, err := serveDisplays(e.scratch, &cmd.Command, c.display, func() { refuse(errNeedsGoNB) })
	if err != nil {
		return err
	}
	cmd.Stops = []syscall.Signal{syscall.SIGQUIT}
	if cmd.handlesSignals {
		cmd.Stops = []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT}
	}
	c.mu.Lock()
	c.stopping = running
	c.mu.Unlock()
	err = e.launch(running, cmd.Command)
	stop()
	if context.Cause(running) == errNeedsGoNB {
		return errNeedsGoNB
	}
	return err
}

// follow reads a stream until its pipe is closed.
func (c *collector) follow(s *stream) {
	for n := 0; s.pipe.Read(func(fd uintptr) bool { n = c.take(s, fd); return n >= 0 }) == nil && n > 0; {
		if n < len(c.buf)/2 {
			time.Sleep(pause)
		}
	}
}

// take emits what the pipe holds, without waiting. It returns -1 for nothing.
func (c *collector) take(s *stream, fd uintptr) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	n, err := syscall.Read(int(fd), c.buf[:])
	if err != nil || n == 0 {
		return n
	}
	raw := append(s.partial, c.buf[:n]...)
	whole := len(raw)
	for i := max(whole-utf8.UTFMax+1, 0); i < whole; i++ {
		if utf8.RuneStart(raw[i]) && !utf8.FullRune(raw[i:]) {
			whole = i
		}
	}
	text := strings.ToValidUTF8(string(raw[:whole]), "\uFFFD")
	s.partial = append([]byte(nil), raw[whole:]...)
	if s.name == "stderr" {
		text = c.keepStderr(text)
	}
	if c.text <= maxText && text != "" {
		c.text += len(text)
		if c.text > maxText {
			text += fmt.Sprintf("\n[The output passed %d MiB, so the rest is left out.]\n", maxText>>20)
		}
		c.emit(Output{Stream: s.name, Text: text})
	}
	return n
}

// keepStderr returns the part of some text that is to be shown. It keeps the end of all
// such text, and then the start of the stack traces.
func (c *collector) keepStderr(text string) string {
	isStopping := c.stopping != nil && c.stopping.Err() != nil
	if isStopping && strings.Contains(c.stderr, quitLine) {
		c.stderr += text[:min(len(text), max(2*keptStderr-len(c.stderr), 0))]
		return ""
	}
	c.stderr += text
	c.stderr = c.stderr[max(len(c.stderr)-keptStderr, 0):]
	if isStopping {
		text, _, _ = strings.Cut(text, quitLine)
	}
	return text
}

// flush emits all that has been written so far.
func (c *collector) flush() {
	const mostReads = 16 // empties the largest pipe, but ends if the writer never does
	for _, s := range c.streams {
		s.pipe.Control(func(fd uintptr) {
			for i := 0; i < mostReads && c.take(s, fd) > 0; i++ {
			}
		})
	}
}

func (c *collector) display(o Output) {
	c.flush()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.emit(o)
}

// Supported returns an error on a system where cells cannot run.
func Supported() error { return nil }
