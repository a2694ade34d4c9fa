package align

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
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
func Runs(f *record.File, name string, picked int, alone bool) (runs []*Run, err error) {
	spans, c := f.Order.Runs, lastValues
	if f.Options.SyncTest {
		c = firstValues
	}
	switch {
	case picked > len(spans):
		return nil, fmt.Errorf("%s holds %s, so there is no #%d", name, words.Count(len(spans), "run"), picked)
	case picked > 0:
		return []*Run{NewRun(f, fmt.Sprint(name, "#", picked), spans[picked-1], c)}, nil
	case len(spans) == 1 && alone && !f.IsFolder() && f.Checksum == nil && len(f.Fields) == 1 && len(f.Fields[0].Owners) > 1 && len(f.Fields[0].Owners) <= lineio.MostPeers:
		return peers(f, name, c), nil
	case len(spans) == 1:
		return []*Run{NewRun(f, name, spans[0], c)}, nil
	}
	for i, s := range spans {
		runs = append(runs, NewRun(f, fmt.Sprint(name, "#", i+1), s, c))
	}
	runs[1].Notes = append(runs[1].Notes, fmt.Sprintf("The file returns to its start in line %d, so it was taken as %d runs. A name such as %s picks one.",
		spans[1].Line, len(spans), words.ShellPath(runs[len(runs)-1].Name)))
	return runs, nil
}

// peers takes a file with only a checksum for each of a few players as their runs.
func peers(f *record.File, name string, c choice) (runs []*Run) {
	sums := f.Fields[0]
	if slices.ContainsFunc(f.Sources.Entity, func(label string) bool {
		return f.Options.MeaningOf(label).Rank >= record.WeakRank && !peerLabels[lex.SplitName(label + " x")[0]]
	}) {
		return []*Run{NewRun(f, name, f.Order.Runs[0], c)}
	}
	f.Checksum, f.Fields = sums, nil
	for _, owner := range sums.Owners {
		r := NewRun(f, "", f.Order.Runs[0], c)
		r.Peer, r.Name = &owner, fmt.Sprintf("%s (%s %s)", name, f.Sources.Entity[0], r.log.EntityName(owner, ""))
		runs = append(runs, r)
	}
	runs[0].Notes = append(runs[0].Notes, fmt.Sprintf("The file has a checksum for each %s, so each was taken as a run.", f.Sources.Entity[0]))
	return runs
}

var peerLabels = lex.WordSet("player peer client node rank")

// Repeated returns the repeats of a run's ticks, as a run of their own.
func (r *Run) Repeated() *Run {
	again := NewRun(r.File, r.Name+" (repeats)", r.Span, Repeats)
	again.Peer = r.Peer
	return again
}
