package trace

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ulplab/ulplab/data"
)

// DropState rewrites a complete trace with only its hashes, to save space.
func DropState(ctx context.Context, dir string) error {
	r, err := Open(ctx, dir)
	if err != nil {
		return err
	}
	defer r.Close()
	if r.manifest == nil {
		return fmt.Errorf("%s is incomplete, so it is left as it is", dir)
	}
	l := r.header.layout
	w, err := Create(dir, Options{NoState: true, BatchTicks: 4096}.For(r.Info()))
	if err != nil {
		return err
	}
	defer w.Abort()
	w.Provenance, w.Notes, w.Doubts = r.manifest.Provenance, r.manifest.Notes, r.manifest.Doubts
	w.imported = r.Info()
	if err := w.begin(l.Fields, l.Checksum); err != nil {
		return err
	}
	for f, err := range data.Frames(r) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := w.write(f); err != nil {
			return err
		}
	}
	r.Close() // Windows replaces only closed files
	return w.Close()
}
