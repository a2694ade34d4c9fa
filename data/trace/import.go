package trace

import (
	"cmp"
	"context"

	"github.com/ulplab/ulplab/data"
)

// Import writes a whole stream as a trace in dir, as [Create] would. The trace
// of a log keeps what is known of the log's precision and gaps, so that it
// proves no more than the log did.
func Import(ctx context.Context, dir string, s data.Stream) (ticks int64, err error) {
	info := s.Info()
	r, err := Create(dir, Options{NoState: len(info.Fields) == 0, BatchTicks: 4096}.For(info))
	if err != nil {
		return 0, err
	}
	defer r.Abort()
	r.imported = info
	for f, err := range data.Frames(s) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return 0, err
		}
		if err := r.Record(*f); err != nil {
			return 0, err
		}
	}
	r.imported = s.Info()
	r.Notes, r.Doubts = r.imported.Notes, r.imported.Doubts
	return r.rows, r.Close()
}

func holds(f *data.Frame) (bits uint64) {
	for bit, has := range [...]bool{f.Checksum.IsSet(), f.HasState()} {
		if has {
			bits |= 1 << bit
		}
	}
	return bits + uint64(f.Extent)*extentUnit
}
