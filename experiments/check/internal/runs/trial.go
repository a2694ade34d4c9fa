package runs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// errSeenEnough ends a trial whose output has changed.
var errSeenEnough = errors.New("its output has changed")

// Trial runs a program only to learn where its output first differs from an earlier one, and so
// stops it a few ticks after that. It returns a failure only if there was nothing to compare.
func (r *Runner) Trial(ctx context.Context, p Program, before *Output) (Difference, *Failure, error) {
	if !r.bytesMislead && filepath.Base(before.Path) == stdoutName {
		p.stopsUnlike = before
	}
	out, failed, err := r.Attempt(ctx, p)
	var d Difference
	if out != nil && err == nil {
		d, err = r.Compare(ctx, before, out)
		r.Forget(out)
	}
	wasStopped := failed != nil && failed.Outcome == seenEnough
	switch {
	case err != nil:
		return d, nil, err
	case wasStopped && !d.Diverged:
		r.bytesMislead, p.stopsUnlike = true, nil
		return r.Trial(ctx, p, before)
	case out == nil:
		return d, failed, nil
	}
	return d, nil, nil
}

// changeWatcher calls stop once what is written to it has differed from an earlier output for a while.
type changeWatcher struct {
	earlier    *bufio.Reader
	expected   []byte
	hasChanged bool
	grace      int64 // the bytes still to come after the change, so that its tick is whole
	stop       func()
}

// watchForChange returns a writer for a run's output. The run should have the context that it returns.
func watchForChange(ctx context.Context, before *Output) (running context.Context, w io.Writer, done func()) {
	file, err := os.Open(before.Path)
	if err != nil { // the comparison will report that
		return ctx, io.Discard, func() {}
	}
	const ticksOfGrace = 3
	size, _ := file.Seek(0, io.SeekEnd)
	running, stop := context.WithCancelCause(ctx)
	watcher := &changeWatcher{
		earlier: bufio.NewReader(io.NewSectionReader(file, 0, size)),
		grace:   ticksOfGrace * size / max(before.Ticks(), 1),
		stop:    func() { stop(errSeenEnough) },
	}
	return running, watcher, func() {
		stop(nil)
		file.Close()
	}
}

func (w *changeWatcher) Write(p []byte) (int, error) {
	if w.hasChanged {
		w.grace -= int64(len(p))
		if w.grace < 0 {
			w.stop()
		}
		return len(p), nil
	}
	w.expected = append(w.expected[:0], p...)
	_, err := io.ReadFull(w.earlier, w.expected)
	w.hasChanged = err != nil || !bytes.Equal(w.expected, p)
	return len(p), nil
}
