package experiments

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
)

// Recorded returns the report of what a folder holds, running nothing. It may
// be an experiment's result, one trace, or a folder of traces to compare.
func Recorded(ctx context.Context, dir string) (*report.Report, error) {
	if outdir.Exists(filepath.Join(dir, report.SourceFile)) {
		return report.LoadSource(dir)
	}
	if trace.IsTrace(dir) {
		return describeTrace(ctx, dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var traces []string
	for _, e := range entries {
		if path := filepath.Join(dir, e.Name()); trace.IsTrace(path) {
			traces = append(traces, path)
		}
	}
	switch len(traces) {
	case 0:
		return nil, fmt.Errorf("%s holds nothing to report: it has no %s and no trace", dir, report.SourceFile)
	case 1:
		return describeTrace(ctx, traces[0])
	}
	c, err := Diff(ctx, analysis.Options{}, traces...)
	if err != nil {
		return nil, err
	}
	return DiffReport(c), nil
}

func describeTrace(ctx context.Context, dir string) (*report.Report, error) {
	r, err := trace.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	// The table has the first three ticks, then ever fewer, and the last.
	hashes := report.Table{Columns: []string{"tick", "checksum", "state hash"}}
	var ticks, withState int64
	var last data.Frame
	add := func() { hashes.Add(fmt.Sprint(last.Tick), last.Checksum.String(), last.Stored.State.String()) }
	for f, err := range data.Frames(r) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if n := ticks - 1; n >= 0 && n&(n-1) == 0 {
			add()
		}
		last, ticks = *f, ticks+1
		if f.HasState() {
			withState++
		}
	}
	info := r.Info()
	doc := &report.Report{Title: "The trace " + dir, Warnings: info.Notes}
	doc.Summary.Say("It holds %s, %d of them with state, and each matches its hashes. One run says nothing about determinism: compare it with another.", words.Count(ticks, "tick"), withState)
	doc.Finding = fmt.Sprintf("This is a recording of one run of a simulation, over %s, which are its steps. The recording was read in full, and is undamaged.", words.Count(ticks, "tick"))
	if ticks > 0 {
		add()
		doc.Summary.Tables = []report.Table{hashes}
	}
	var origin report.Table
	if p, ok := r.Provenance(); ok {
		origin = report.ProvenanceTable(p)
	}
	origin.Add("Parameters", info.Params.String())
	doc.Sections = []report.Section{{Title: "How and where this was run", Tables: []report.Table{origin}}}
	return doc, nil
}
