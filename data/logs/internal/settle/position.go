package settle

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/words"
)

// checkPositions refuses to line up the lines of a file without ticks with the ticks of another run.
func checkPositions(f *record.File, files []*record.File, traces []data.Info) error {
	othersHaveTicks := len(traces) > 0 || slices.ContainsFunc(files, func(g *record.File) bool { return !g.ByPosition })
	if f.ByPosition && othersHaveTicks {
		return fmt.Errorf("no tick was found in it%s, though another run has ticks; --tick and --checksum give the words for them, or else --pattern", columnList(f))
	}
	return nil
}

func columnList(f *record.File) string {
	if f.Kind == record.UntimedKind {
		return ""
	}
	var names []string
	for _, c := range f.Columns {
		names = append(names, c.Source)
	}
	return fmt.Sprintf(" (its columns are %.300s)", words.Some(names))
}
