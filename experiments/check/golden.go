package check

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/golden"
)

// goldenFile is the file of a check's options.
type goldenFile struct {
	path    string // "" if there is none
	update  bool
	reading logs.Options
	stored  *golden.File // nil unless there is one to compare with
}

// openGolden fails before any time is spent on runs.
func openGolden(o Options) (g goldenFile, err error) {
	g = goldenFile{path: o.Golden, update: o.Update, reading: o.Reading}
	switch {
	case g.update:
		return g, golden.CheckWrite(g.path)
	case g.path != "":
		g.stored, err = golden.Read(g.path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return g, fmt.Errorf("there is no golden file %s; --update writes it", g.path)
	}
	return g, err
}

// settle compares the reference with the golden file, or writes that.
func (g goldenFile) settle(ctx context.Context, r *Result, legs *matrix) error {
	reference := legs.reference()
	say := func(status, format string, args ...any) {
		r.Golden = &Golden{g.path, status, fmt.Sprintf(format, args...)}
	}
	switch {
	case g.path == "":
		return nil
	case g.update && r.Verdict != analysis.Same:
		say("not-updated", "%s was not updated, since the check did not pass.", g.path)
		return nil
	case reference.failed || reference.odd != nil || legs.pinned != nil:
		say("not-compared", "%s was not compared, since %s gave no steady output.", g.path, reference.Name)
		return nil
	}
	hashed, fields, err := points(ctx, g.reading, reference.out)
	if err != nil {
		return err
	}
	if g.update {
		say("updated", "%s was updated.", g.path)
		return golden.Write(g.path, hashed...)
	}
	m := g.stored.Compare(hashed...)
	if m.Differs {
		m, err = g.compareWithoutDumpItems(ctx, reference.out, m, fields)
	}
	switch {
	case err != nil:
		return err
	case m.Differs:
		say("differs", "%s differs from %s, first %s.", reference.Name, g.path, m.Where())
		r.Verdict = analysis.Diverged
		r.splitAt(analysis.At(m.Last))
		r.Causes = append(r.Causes, Cause{
			Kind: Platform, Legs: []string{reference.Name}, Tick: analysis.At(m.Last),
			Evidence: r.Golden.Text + " The cause was not shown: the simulation has changed, the file was written on a machine that computes otherwise, or an earlier ulplab wrote it and read less of the output.",
			Advice:   "If the change is meant, --update rewrites the file.",
		})
	case m.Uncovered != "":
		say("incomplete", "%s matches as far as it can be compared, but %s. --update rewrites it.", g.path, m.Uncovered)
		if r.Verdict == analysis.Same {
			r.Verdict = analysis.Inconclusive
		}
	default:
		say("matches", "%s matches %s.", reference.Name, g.path)
	}
	return nil
}

// dumpItems are the fields of a LAMMPS dump that older golden files do not cover.
var dumpItems = []string{"box.boundary", "time", "units"}

// compareWithoutDumpItems returns the match of an older golden file of a dump, or else m.
func (g goldenFile) compareWithoutDumpItems(ctx context.Context, out *runs.Output, m golden.Match, fields []data.Field) (golden.Match, error) {
	has := func(name string) bool {
		return slices.ContainsFunc(fields, func(f data.Field) bool { return f.Name == name })
	}
	if !has(dumpItems[0]) {
		return m, nil
	}
	reading := g.reading
	reading.Ignore = slices.Concat(reading.Ignore, slices.DeleteFunc(slices.Clone(dumpItems), func(name string) bool { return !has(name) }))
	hashed, _, err := points(ctx, reading, out)
	if err != nil {
		return m, err
	}
	older := g.stored.Compare(hashed...)
	if older.Differs && older.Last <= m.Last {
		return m, nil
	}
	return older, nil
}

// points hashes each tick of an output: its checksum's four words, then the hashes
// of its state and its entities, as little-endian bytes.
func points(ctx context.Context, reading logs.Options, o *runs.Output) (hashed []golden.Run, fields []data.Field, err error) {
	set, err := logs.Open(ctx, reading, o.Path, o.Path) // as it is read for a comparison
	if err != nil {
		return nil, nil, err
	}
	defer set.Close()
	var raw []byte
	for _, stream := range set.Runs[:len(o.Runs)] {
		var run golden.Run
		for f, err := range data.Frames(stream) {
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, nil, err
			}
			sum, hashes := f.Checksum.Words(), f.Hashes()
			raw = raw[:0]
			for _, word := range append(sum[:], hashes.State.Uint64(), hashes.Entities.Uint64()) {
				raw = binary.LittleEndian.AppendUint64(raw, word)
			}
			run = append(run, golden.Point{Tick: f.Tick, Hash: xxh3.Hash(raw)})
		}
		hashed = append(hashed, run)
	}
	for _, stream := range set.Runs[:len(o.Runs)] {
		text, err := textPoints(ctx, stream.Info().Log)
		if err != nil {
			return nil, nil, err
		}
		if len(text) > 0 {
			hashed = append(hashed, text)
		}
	}
	return hashed, set.Runs[0].Info().Fields, nil
}

// textPoints hashes what is left of each tick's lines, if that ever changes. It
// follows the output's runs in a golden file, as a run of its own.
func textPoints(ctx context.Context, log *data.Log) (run golden.Run, err error) {
	if log == nil {
		return nil, nil
	}
	changing, err := log.Leftover.Changing(ctx)
	if changing == "" || err != nil {
		return nil, err
	}
	for t, err := range log.Leftover.Ticks {
		if err != nil {
			return nil, err
		}
		run = append(run, golden.Point{Tick: t.N, Hash: t.Digest(log.Leftover.Prefix)})
	}
	return run, nil
}
