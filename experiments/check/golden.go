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
	"github.com/ulplab/ulplab/internal/golden"
)

// readGolden fails before any time is spent on runs.
func (c *checker) readGolden(context.Context) (err error) {
	switch {
	case c.Update:
		return golden.CheckWrite(c.Golden)
	case c.Golden != "":
		c.golden, err = golden.Read(c.Golden)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no golden file %s; --update writes it", c.Golden)
	}
	return err
}

// settleGolden compares the reference with the golden file, or writes that.
func (c *checker) settleGolden(ctx context.Context) error {
	r, reference := &c.result, c.legs[0]
	say := func(status, format string, args ...any) {
		r.Golden = &Golden{c.Golden, status, fmt.Sprintf(format, args...)}
	}
	switch {
	case c.Golden == "":
		return nil
	case c.Update && r.Verdict != analysis.Same:
		say("not-updated", "%s was not updated, since the check did not pass.", c.Golden)
		return nil
	case reference.failed || reference.odd != nil:
		say("not-compared", "%s was not compared, since %s gave no steady output.", c.Golden, reference.Name)
		return nil
	}
	runs, fields, err := points(ctx, c.Reading, reference.out)
	if err != nil {
		return err
	}
	if c.Update {
		say("updated", "%s was updated.", c.Golden)
		return golden.Write(c.Golden, runs...)
	}
	m := c.golden.Compare(runs...)
	if m.Differs {
		m, err = c.compareWithoutDumpItems(ctx, m, fields)
	}
	switch {
	case err != nil:
		return err
	case m.Differs:
		say("differs", "%s differs from %s, first %s.", reference.Name, c.Golden, m.Where())
		r.Verdict = analysis.Diverged
		if !r.FirstDivergentTick.OK || m.Last < r.FirstDivergentTick.N {
			r.FirstDivergentTick = analysis.At(m.Last)
		}
		r.Causes = append(r.Causes, Cause{
			Kind: Platform, Legs: []string{reference.Name}, Tick: analysis.At(m.Last),
			Evidence: r.Golden.Text + " The cause was not shown: the simulation has changed, the file was written on a machine that computes otherwise, or an earlier ulplab wrote it and read less of the output.",
			Advice:   "If the change is meant, --update rewrites the file.",
		})
	case m.Uncovered != "":
		say("incomplete", "%s matches as far as it can be compared, but %s. --update rewrites it.", c.Golden, m.Uncovered)
		if r.Verdict == analysis.Same {
			r.Verdict = analysis.Inconclusive
		}
	default:
		say("matches", "%s matches %s.", reference.Name, c.Golden)
	}
	return nil
}

// dumpItems are the fields of a LAMMPS dump that older golden files do not cover.
var dumpItems = []string{"box.boundary", "time", "units"}

// compareWithoutDumpItems returns the match of an older golden file of a dump, or else m.
func (c *checker) compareWithoutDumpItems(ctx context.Context, m golden.Match, fields []data.Field) (golden.Match, error) {
	has := func(name string) bool {
		return slices.ContainsFunc(fields, func(f data.Field) bool { return f.Name == name })
	}
	if !has(dumpItems[0]) {
		return m, nil
	}
	reading := c.Reading
	reading.Ignore = slices.Concat(reading.Ignore, slices.DeleteFunc(slices.Clone(dumpItems), func(name string) bool { return !has(name) }))
	runs, _, err := points(ctx, reading, c.legs[0].out)
	if err != nil {
		return m, err
	}
	older := c.golden.Compare(runs...)
	if older.Differs && older.Last <= m.Last {
		return m, nil
	}
	return older, nil
}

// points hashes each tick of an output: its checksum's four words, then the hashes
// of its state and its entities, as little-endian bytes.
func points(ctx context.Context, reading logs.Options, o *output) (runs []golden.Run, fields []data.Field, err error) {
	set, err := logs.Open(ctx, reading, o.path, o.path) // as it is read for a comparison
	if err != nil {
		return nil, nil, err
	}
	defer set.Close()
	var raw []byte
	for _, stream := range set.Runs[:len(o.runs)] {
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
		runs = append(runs, run)
	}
	for _, stream := range set.Runs[:len(o.runs)] {
		text, err := textPoints(ctx, stream.Info().Log)
		if err != nil {
			return nil, nil, err
		}
		if len(text) > 0 {
			runs = append(runs, text)
		}
	}
	return runs, set.Runs[0].Info().Fields, nil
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
