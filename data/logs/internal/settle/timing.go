package settle

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// worldTime returns the file's column of no entity that is called time, or nil.
func worldTime(f *record.File) *record.Column {
	i := slices.IndexFunc(f.Columns, func(c *record.Column) bool {
		return c.Name == "time" && c.MayBeTiming && c.Count > 0 && c.Owner == data.World && !c.ManyOwners && c.Meaning.Rank < vocab.GivenRank
	})
	if i < 0 || len(f.Columns) == 1 {
		return nil
	}
	return f.Columns[i]
}

// settleTimings sets the time aside if it is the machine's. A simulation's time does
// not keep falling, and does not differ from the first row on.
func settleTimings(f *record.File, files []*record.File) error {
	mine := worldTime(f)
	isTiming := func(g *record.File) bool {
		const fallsOneIn = 16
		theirs := worldTime(g)
		return theirs != nil && (theirs.Time.Falls*fallsOneIn > theirs.Count || mine.Time.DiffersAtOnce(&theirs.Time))
	}
	if mine != nil && mine.Compared() && slices.ContainsFunc(files, isTiming) {
		mine.LeftOut, mine.Meaning = record.Timed, vocab.Vocabulary["elapsed"]
		f.Remarks.Aside["time"] += xxh3.HashString(f.Path)
	}
	return nil
}
