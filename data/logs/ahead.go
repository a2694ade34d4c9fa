package logs

import (
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/wait"
)

// ahead reads a trace on another core, while the frames before are compared.
type ahead struct {
	source data.Stream
	info   data.Info // as it was when the source was last ours to ask
	ready  chan *parcel
	empty  chan *parcel
	held   *parcel
	next   int // within held
}

// parcel is copies of a few frames, enough to be worth handing over.
type parcel struct {
	frames []data.Frame
	state  []byte
	err    error // after them
}

const (
	parcels      = 3
	parcelBytes  = 256 << 10
	parcelFrames = 1024
)

func newAhead(source data.Stream) *ahead {
	a := &ahead{source: source, info: source.Info(), ready: make(chan *parcel, parcels), empty: make(chan *parcel, parcels), held: new(parcel)}
	for range parcels - 1 {
		a.empty <- new(parcel)
	}
	go func() {
		defer close(a.ready)
		for p, ok := wait.Receive(a.empty); ok; p, ok = wait.Receive(a.empty) {
			err := p.fill(source)
			a.ready <- p
			if err != nil {
				return
			}
		}
	}()
	return a
}

func (p *parcel) fill(source data.Stream) error {
	p.frames, p.state = p.frames[:0], p.state[:0]
	for len(p.state) < parcelBytes && len(p.frames) < parcelFrames {
		var f *data.Frame
		f, p.err = source.Next()
		if p.err != nil {
			break
		}
		kept := *f
		kept.Entities, kept.Columns = slices.Clone(f.Entities), slices.Clone(f.Columns)
		for i, c := range f.Columns {
			start := len(p.state)
			p.state = append(p.state, c.Bytes()...)
			kept.Columns[i] = data.RawColumn(c.Field, p.state[start:])
			if c.Type == data.Text {
				kept.Columns[i] = data.KeyedText(c.Name, p.state[start:], c.Texts()) // a trace does not use its texts again
			}
			p.state = append(p.state, make([]byte, -len(p.state)&7)...) // the next is aligned too
		}
		p.frames = append(p.frames, kept)
	}
	return p.err
}

// Info implements [data.Stream].
func (a *ahead) Info() data.Info { return a.info }

// Next implements [data.Stream].
func (a *ahead) Next() (*data.Frame, error) {
	for a.next == len(a.held.frames) {
		if a.held.err != nil {
			a.info = a.source.Info()
			return nil, a.held.err
		}
		a.empty <- a.held
		a.held, _ = wait.Receive(a.ready)
		a.next = 0
	}
	a.next++
	return &a.held.frames[a.next-1], nil
}

// stop returns once the source is no longer being read.
func (a *ahead) stop() {
	close(a.empty)
	for range a.ready {
	}
}
