package arrays

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/arrayfile"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
)

// timeline is the ticks of a piece.
type timeline struct {
	hasDim     bool
	source     string    // of the dimension, in words
	given      string    // what the user called it, if they did
	coordinate *variable // or nil
	count      int64

	ticks  []int64 // as keys of the file's clock, or nil if they are counted
	first  int64   // of those that are counted
	byName bool    // the one tick is the step in the file's name
}

func (t *timeline) tick(i int64) int64 {
	if t.ticks == nil {
		return t.first + i
	}
	return t.ticks[i]
}

// findTicks takes the ticks from coordinates, or else from the names of files, or else counts them. It asks
// for all runs to be counted if one has to be, so that they line up.
func (s *Source) findTicks(ctx context.Context) error {
	f := s.File
	for _, p := range s.pieces {
		p.chooseDim(f.Options)
		if p.given != "" {
			f.Sources.Add(&f.Sources.Tick, p.given)
		}
		if p.hasDim && p.count == 0 {
			f.Doubts = append(f.Doubts, fmt.Sprintf("%s has no values along %s.", cmp.Or(p.Name, "It"), p.source))
			p.timeline = timeline{count: 1}
			p.alongNothing()
		}
	}
	every := func(is func(*piece) bool) bool {
		return !slices.ContainsFunc(s.pieces, func(p *piece) bool { return !is(p) })
	}
	f.Sources.Entity = []string{"the cell's indices"}
	switch byPosition := f.Options.Ticks.ByPosition; {
	case !byPosition && every(func(p *piece) bool { return p.coordinate != nil }):
		return s.readCoordinates(ctx)
	case every(func(p *piece) bool { return p.count == 1 && p.Step != "" }):
		return s.takeNames()
	case !byPosition:
		return record.StyleError{Needs: record.TickStyle{ByPosition: true}}
	}
	s.countFrames()
	return nil
}

func (s *Source) readCoordinates(ctx context.Context) error {
	f := s.File
	for _, p := range s.pieces {
		var reader arrayfile.Reader
		times, err := reader.Read(ctx, arrayfile.Slice{Variable: p.coordinate.Variable, Axis: arrayfile.Whole}, p.coordinate.name, nil)
		reader.Close()
		if err != nil {
			return p.locate(err)
		}
		if int64(times.Len()) != p.count || !areTicks(times) {
			return record.StyleError{Needs: record.TickStyle{ByPosition: true}}
		}
		p.ticks = make([]int64, p.count)
		for i := range p.ticks {
			if p.ticks[i], err = f.Clock.Tick([]byte(spell(times.At(i)))); err != nil {
				return err
			}
		}
	}
	v := s.pieces[0].coordinate
	name := baseName(cmp.Or(v.Name, v.name))
	if unit, _, _ := strings.Cut(v.Attribute("units"), " "); unit != "" {
		name += " (" + unit + ")"
	}
	f.Sources.Tick = slices.Insert(f.Sources.Tick, 0, name)
	return nil
}

func spell(v data.Value) string {
	if v.Type.IsFloat() {
		return strconv.FormatFloat(v.Float(), 'f', -1, 8*v.Type.Size())
	}
	return v.String()
}

// areTicks reports whether a coordinate ascends through numbers that were chosen. Times that a program has worked
// out differ between its runs in their last digits, and so could not line those up.
func areTicks(times data.Column) bool {
	// A double may be off in its last few digits, as 0.1+0.2 is.
	digits, spare := 9, 3
	if times.Type == data.Float32 {
		digits, spare = 6, 0
	}
	rounded := func(x float64, digits int) float64 {
		r, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 8*times.Type.Size()) // it was just printed
		return r
	}
	for i := range times.Len() {
		x := times.At(i).Float()
		isChosen := x == math.Trunc(x) || spare == 0 && rounded(x, digits) == x || spare > 0 && rounded(x, digits) == rounded(x, digits+spare)
		if !isChosen || !(math.Abs(x) < numeral.MaxTick) || i > 0 && x <= times.At(i-1).Float() {
			return false
		}
	}
	return true
}

func (s *Source) takeNames() (err error) {
	f := s.File
	f.Sources.Tick = slices.Insert(f.Sources.Tick, 0, "the file's name")
	for _, p := range s.pieces {
		p.ticks, p.byName = make([]int64, 1), true
		if p.ticks[0], err = f.Clock.Tick([]byte(p.Step)); err != nil {
			return p.locate(err)
		}
	}
	return nil
}

// countFrames counts on from one step's files to the next's, in each series.
func (s *Source) countFrames() {
	type progress struct {
		step       string
		start, end int64
	}
	bySeries := map[string]progress{}
	for _, p := range s.pieces {
		at := bySeries[p.Series]
		if at.step != p.Step {
			at.step, at.start = p.Step, at.end
		}
		p.first, at.end = at.start, max(at.end, at.start+p.count)
		bySeries[p.Series] = at
	}
	f, p := s.File, s.pieces[0]
	f.Counting, f.Sources.Tick = data.ByFrames, slices.Insert(f.Sources.Tick, 0, cmp.Or(p.source, "nothing, so all is one frame"))
	switch {
	case p.coordinate != nil:
		f.Note("Its frames were counted from 0, and %s was compared as a field, since not every run has round, ascending values of it.", p.coordinate.name)
	case p.hasDim && p.given == "" && !p.variables[0].isUnlimited():
		f.Note("Its frames were counted from 0 along %s. --tick names another axis, or none.", p.source)
	}
}

func (v *variable) isUnlimited() bool {
	return v.axis != arrayfile.Whole && v.Dims[v.axis].Unlimited
}

// locate says in which file of a folder an error is.
func (p *piece) locate(err error) error {
	if p.Name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", p.Name, err)
}
