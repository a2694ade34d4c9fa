package align

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data/logs/internal/limits"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
	"github.com/ulplab/ulplab/internal/words"
)

// MatchRuns makes run k of each file go with run k of the others.
func MatchRuns(files [][]*Run) {
	for _, runs := range files {
		for k, r := range runs {
			r.log.Round = k + 1
		}
		if len(runs) != len(files[0]) {
			runs[0].doubts = append(runs[0].doubts, fmt.Sprintf("The file holds %d runs and %s holds %d, so some were compared with nothing. A name such as %s picks one.",
				len(runs), files[0][0].File.Path, len(files[0]), words.ShellPath(runs[0].Name)))
		}
	}
}

// Runs returns the run that was picked, or all.
func Runs(f *record.File, picked int, alone bool) (runs []*Run, err error) {
	spans, c := f.Order.Runs, lastValues
	if f.Options.SyncTest {
		c = firstValues
	}
	switch {
	case picked > len(spans):
		return nil, fmt.Errorf("%s holds %s, so there is no #%d", f.Path, words.Count(len(spans), "run"), picked)
	case picked > 0:
		return []*Run{NewRun(f, fmt.Sprint(f.Path, "#", picked), spans[picked-1], c)}, nil
	case len(spans) == 1 && alone && f.Checksum == nil && len(f.Fields) == 1 && len(f.Fields[0].Owners) > 1 && len(f.Fields[0].Owners) <= limits.MostPeers:
		return peers(f, c), nil
	case len(spans) == 1:
		return []*Run{NewRun(f, f.Path, spans[0], c)}, nil
	}
	for i, s := range spans {
		runs = append(runs, NewRun(f, fmt.Sprint(f.Path, "#", i+1), s, c))
	}
	runs[1].Notes = append(runs[1].Notes, fmt.Sprintf("The file returns to its start in line %d, so it was taken as %d runs. A name such as %s picks one.",
		spans[1].Line, len(spans), words.ShellPath(runs[len(runs)-1].Name)))
	return runs, nil
}

// peers takes a file with only a checksum for each of a few players as their runs.
func peers(f *record.File, c choice) (runs []*Run) {
	sums := f.Fields[0]
	if slices.ContainsFunc(f.Sources.Entity, func(label string) bool {
		return f.Options.MeaningOf(label).Rank >= vocab.WeakRank && !peerLabels[vocab.SplitName(label + " x")[0]]
	}) {
		return []*Run{NewRun(f, f.Path, f.Order.Runs[0], c)}
	}
	f.Checksum, f.Fields = sums, nil
	for _, owner := range sums.Owners {
		r := NewRun(f, "", f.Order.Runs[0], c)
		r.log.Leftover.Digest += uint64(owner)
		r.Peer, r.Name = &owner, fmt.Sprintf("%s (%s %s)", f.Path, f.Sources.Entity[0], r.log.EntityName(owner))
		runs = append(runs, r)
	}
	runs[0].Notes = append(runs[0].Notes, fmt.Sprintf("The file has a checksum for each %s, so each was taken as a run.", f.Sources.Entity[0]))
	return runs
}

var peerLabels = vocab.WordSet("player peer client node rank")
