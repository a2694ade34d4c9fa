package launch

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
)

// MaxOutputBytes is the most standard output that is kept of one run.
const MaxOutputBytes = 4 << 30

// ErrFlood is how a run ends that prints more than [MaxOutputBytes].
var ErrFlood = fmt.Errorf("it printed more than the limit of %d GiB", MaxOutputBytes>>30)

// Capture is Run that keeps standard output in a file, unless that is "", and the last lines of both outputs. The
// command's own Stdout, if any, gets that output too. The end of ctx is an error, unless it has a cause of its own.
func (l *Launcher) Capture(ctx context.Context, c Command, stdoutFile string) (Ending, error) {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var outTail, errTail tail
	writers, kept := []io.Writer{&outTail, cmp.Or(c.Stdout, io.Discard)}, &capped{left: MaxOutputBytes, stop: stop}
	if stdoutFile != "" {
		var err error
		kept.file, err = os.Create(stdoutFile)
		if err != nil {
			return Ending{}, err
		}
		defer kept.file.Close()
		writers = append(writers, kept)
	}
	c.Stdout, c.Stderr = io.MultiWriter(writers...), &errTail
	end, err := l.Run(running, c)
	if context.Cause(running) == ErrFlood {
		end.Err = ErrFlood
	}
	end.LastLines = append(LastLines(outTail.text), LastLines(errTail.text)...)
	if context.Cause(ctx) == ctx.Err() {
		err = cmp.Or(ctx.Err(), err)
	}
	return end, cmp.Or(err, kept.err)
}

// capped writes to a file, and stops the run if that gets too large or fails.
type capped struct {
	file *os.File
	left int64
	stop context.CancelCauseFunc
	err  error
}

func (w *capped) Write(p []byte) (int, error) {
	w.left -= int64(len(p))
	if w.left < 0 {
		w.stop(ErrFlood)
		return len(p), nil
	}
	_, err := w.file.Write(p)
	if err != nil {
		w.err = err
		w.stop(err)
	}
	return len(p), nil
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const keep = 8 << 10
	t.text = append(t.text, p[max(len(p)-keep, 0):]...)
	if len(t.text) > 2*keep {
		t.text = t.text[:copy(t.text, t.text[len(t.text)-keep:])]
	}
	return len(p), nil
}

// LastLines returns the last few lines that have text. Of a Go program's crash it
// returns the start, since the stacks after it say less.
func LastLines(text []byte) (lines []string) {
	const most, longest = 8, 200
	crash := -1
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if !bytes.ContainsFunc(line, isWordy) {
			continue
		}
		if crash < 0 && (bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: "))) {
			crash = len(lines)
		}
		lines = append(lines, strings.ToValidUTF8(string(line[:min(len(line), longest)]), "?"))
	}
	if crash >= 0 {
		lines = lines[:min(len(lines), crash+most)]
	}
	return lines[max(len(lines)-most, 0):]
}

// isWordy is false for all that a rule or a border is drawn with.
func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
