package leftover

import (
	"context"
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// Changing cites the first of a log's text that changes from tick to tick, or
// returns "". That may be state, and is lost to whatever keeps only the values. a may be nil.
func (a *Account) Changing(ctx context.Context) (string, error) {
	found, err := Compare(ctx, a, nil, 0)
	return found.changing, err
}

// Digest stands for the rows, events and values of a tick, in any order.
func (t *Tick) Digest(prefix string) (sum uint64) {
	for _, r := range t.Remarks {
		if r.Class != Suspect && r.Class != Other {
			text := binary.LittleEndian.AppendUint64([]byte(r.Name+Blank+afterPrefix(r.Text, prefix)), uint64(r.Entity))
			sum += xxh3.Hash(text)
		}
	}
	return sum
}
