package trace

import (
	"cmp"
	"io"

	"github.com/ulplab/ulplab/data"
)

// Tee returns s as a stream that records each frame as it is read. At the end of s
// it takes over the notes and doubts of s, and closes the recorder.
func (r *Recorder) Tee(s data.Stream) data.Stream { return &tee{s, r} }

type tee struct {
	data.Stream
	recorder *Recorder
}

func (t *tee) Next() (*data.Frame, error) {
	f, err := t.Stream.Next()
	if err == io.EOF {
		info := t.Info()
		t.recorder.Notes, t.recorder.Doubts = info.Notes, info.Doubts
		return nil, cmp.Or(t.recorder.Close(), io.EOF)
	}
	if err == nil {
		err = t.recorder.Record(*f)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}
