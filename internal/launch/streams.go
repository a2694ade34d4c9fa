package launch

import (
	"cmp"
	"context"
	"io"
	"os"
	"sync"
	"time"

	"github.com/ulplab/ulplab/internal/launch/keeper"
)

// streams are the files that a run writes its outputs to.
type streams struct {
	stdout, stderr *os.File
	pipes          [][2]*os.File // the ends to read and to write
	copying        sync.WaitGroup
}

// connect uses one pipe for both outputs, if they have one writer.
func connect(stdout, stderr io.Writer) (s *streams, err error) {
	s = new(streams)
	s.stdout, err = s.to(stdout)
	s.stderr = s.stdout
	if err == nil && stderr != stdout {
		s.stderr, err = s.to(stderr)
	}
	if err != nil {
		s.finish(context.Background())
	}
	return s, err
}

func (s *streams) to(w io.Writer) (*os.File, error) {
	if f, isFile := w.(*os.File); isFile {
		return f, nil
	}
	from, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.pipes = append(s.pipes, [2]*os.File{from, to})
	s.copying.Go(func() { io.Copy(cmp.Or(w, io.Discard), from) })
	return to, nil
}

// finish waits for the end of the outputs. A process that is no descendant may still hold them, or on Windows
// one that is. It returns the cause if ctx ends that wait.
func (s *streams) finish(ctx context.Context) (err error) {
	done := make(chan struct{})
	go func() {
		s.copying.Wait()
		close(done)
	}()
	for _, p := range s.pipes {
		p[1].Close()
	}
	select {
	case <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(keeper.Grace):
			err = context.Cause(ctx)
		}
	}
	for _, p := range s.pipes {
		p[0].Close()
	}
	<-done
	return err
}
