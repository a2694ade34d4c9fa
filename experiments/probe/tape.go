package probe

import (
	"io"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// tape is a run in memory. One that real threads decide cannot be run again, and its trace may have its state only at a few ticks.
type tape struct {
	info       data.Info
	stateEvery int64
	frames     []data.Frame
}

func (t *tape) add(f *data.Frame) {
	kept := data.Frame{Tick: f.Tick, Checksum: f.Checksum, Stored: f.Hashes()}
	if f.Tick%t.stateEvery == 0 {
		kept.Entities = slices.Clone(f.Entities)
		for _, c := range f.Columns {
			kept.Columns = append(kept.Columns, c.Clone())
		}
	}
	t.frames = append(t.frames, kept)
}

// play returns the run from its start.
func (t tape) play() data.Stream { return &t }

func (t *tape) Info() data.Info { return t.info }

func (t *tape) Next() (*data.Frame, error) {
	if len(t.frames) == 0 {
		return nil, io.EOF
	}
	f := t.frames[0]
	t.frames = t.frames[1:]
	return &f, nil
}
