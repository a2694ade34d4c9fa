package settle

import (
	"slices"

	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// matchHandles pairs the entities of a file that are known by their addresses with
// those of the first file, in the order in which they appear. Where the files share
// one, the addresses are stable, and serve as ids.
func matchHandles(f, first *record.File) error {
	theirs := map[int64]bool{}
	for _, handle := range first.Handles {
		theirs[handle] = true
	}
	isStable := slices.ContainsFunc(f.Handles, func(handle int64) bool { return theirs[handle] })
	if isStable || len(f.Handles) == 0 || len(theirs) == 0 {
		return nil
	}
	f.Aliases = map[int64]int64{}
	for i := range min(len(f.Handles), len(first.Handles)) {
		f.Aliases[f.Handles[i]] = first.Handles[i]
	}
	f.Remarks.SetAside(lex.AsideAddresses, []byte(f.Path))
	f.Note("Its entities are known by addresses, and were paired with those of %s in the order in which they first appear.", first.Path)
	return nil
}
