package align

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// Numbering turns the keys of times, or of ticks in parts, into the ticks of a comparison.
// It is one for all files, so that they line up. The digits of a tick are those in the
// file: the time 2.8 is tick 28, and 3:120 is tick 3120.
type Numbering struct {
	Tick  func(key int64) int64
	Clock data.Clock
	Short bool   // as ShortTimes in [data.Log]
	Note  string // tells the reader how to get from a tick to the file, or ""
}

// NewNumbering returns that of some files, whose keys are of a kind. Times get at least so many decimals.
func NewNumbering(files []*record.File, kind record.TickKind, decimals int) (*Numbering, error) {
	for _, f := range files {
		if !f.Clock.Keyed {
			return nil, fmt.Errorf("%s has whole numbers as ticks, but another file has fractions or several parts; --tick names a column that both have", f.Path)
		}
	}
	if kind == record.TimeTicks {
		return numberTimes(files, decimals)
	}
	return numberParts(files, kind), nil
}

func numberParts(files []*record.File, kind record.TickKind) *Numbering {
	count, _ := record.PartsLayout(kind)
	var widths [record.MaxParts]int
	var names []string
	for _, f := range files {
		for i, greatest := range f.Clock.Greatest {
			widths[i] = max(widths[i], len(strconv.FormatInt(greatest, 10)))
		}
		if names == nil {
			names = f.Clock.Names
		}
	}
	n := new(Numbering)
	n.Tick = func(key int64) (tick int64) {
		parts := record.KeyParts(key, kind)
		for i, part := range parts[:count] {
			tick = tick*int64(math.Pow10(widths[i])) + part
		}
		return tick
	}
	last := files[0].Order.Tick
	example := files[0].Clock.Spell(last)
	if len(names) == count {
		parts := strings.Split(example, ":")
		for i, name := range names {
			parts[i] = name + " " + parts[i]
		}
		example = strings.Join(parts, ", ")
	}
	n.Note = fmt.Sprintf("Each tick is %d numbers side by side: tick %d is %s.", count, n.Tick(last), example)
	return n
}

func numberTimes(files []*record.File, decimals int) (*Numbering, error) {
	for _, f := range files {
		slices.Sort(f.Clock.Times)
		f.Clock.Times = slices.Compact(f.Clock.Times)
	}
	for _, f := range files {
		timesOfThatName := func(g *record.File) bool { return !countsSteps(g) && tickName(g) == tickName(f) }
		if countsSteps(f) && !slices.ContainsFunc(files, timesOfThatName) {
			return nil, fmt.Errorf("%s counts its ticks by %s, but another file gives times; --tick names a column that both have", f.Path, tickName(f))
		}
	}
	scale, err := newTimeScale(files, decimals)
	if err != nil {
		return nil, err
	}
	return &Numbering{
		Tick:  func(key int64) int64 { return scale.tick(record.KeyTime(key)) },
		Clock: TimeClock(files, scale.decimals),
		Short: !slices.ContainsFunc(files, func(f *record.File) bool { return slices.ContainsFunc(f.Clock.Times, hasManyDigits) }),
	}, nil
}

// hasManyDigits reports whether a time has more digits than a print that is too short for a float32.
func hasManyDigits(time float64) bool { return timeScale{digits: 7}.round(time) != time }

// TimeClock returns the clock of files that give times. There may be none.
func TimeClock(files []*record.File, decimals int) data.Clock {
	clock := data.Clock{Counting: data.Times, Decimals: decimals}
	if len(files) > 0 {
		clock.Unit = unitOf(tickName(files[0]))
	}
	return clock
}

// NamesTime reports whether a file's ticks are called a time.
func NamesTime(f *record.File) bool {
	return len(f.Sources.Tick) > 0 && strings.HasPrefix(record.BareName(f.Sources.Tick[0]), "time") && f.Options.MeaningOf(f.Sources.Tick[0]).Rank < record.WeakRank
}

func tickName(f *record.File) string {
	if len(f.Sources.Tick) == 0 {
		return "time"
	}
	return f.Sources.Tick[0]
}

// countsSteps reports whether nothing shows a file's ticks to be times.
func countsSteps(f *record.File) bool {
	hasFraction := slices.ContainsFunc(f.Clock.Times, func(x float64) bool { return x != math.Trunc(x) })
	name := tickName(f)
	return !hasFraction && !record.TimeNames[record.BareName(name)] && f.Options.MeaningOf(name).Rank < record.GivenRank
}

// unitOf returns the ps of "Time (ps)" or "Time[ps]", or "".
func unitOf(name string) string {
	if record.BareName(name) == "epoch" {
		return "epochs"
	}
	_, unit, _ := strings.Cut(strings.Replace(name, "[", "(", 1), "(")
	return strings.TrimRight(unit, ")]")
}

// timeScale turns times into whole numbers.
type timeScale struct {
	digits   int // the significant ones that count; -1 for all
	decimals int // by which the point is moved
}

func newTimeScale(files []*record.File, decimals int) (timeScale, error) {
	// Twelve digits make 0.1+0.2 the time 0.3. Times of one file are never merged, though.
	s := timeScale{digits: 12}
	for _, f := range files {
		for i := 1; i < len(f.Clock.Times) && s.digits > 0; i++ {
			if s.round(f.Clock.Times[i-1]) == s.round(f.Clock.Times[i]) {
				s.digits = -1
			}
		}
	}
	var all []float64
	for _, f := range files {
		for _, x := range f.Clock.Times {
			all = append(all, s.round(x))
		}
	}
	slices.Sort(all)
	all = slices.Compact(all)
	gap, greatest := 1.0, 0.0
	for i, x := range all {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
		s.decimals = max(s.decimals, len(fraction))
		greatest = max(greatest, math.Abs(x))
		if i > 0 {
			gap = min(gap, x-all[i-1])
		}
	}
	// A step such as 1/60 has no last decimal. A few more than tell the times apart are enough.
	const spareDecimals = 4
	s.decimals = max(min(s.decimals, int(math.Ceil(-math.Log10(gap)))+spareDecimals), decimals)
	if !(greatest*math.Pow10(s.decimals) < 1e15) {
		return s, errors.New("telling the times apart takes more than the limit of 15 digits; --tick names a column that counts the steps")
	}
	return s, nil
}

func (s timeScale) round(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', s.digits, 64), 64) // it was just printed
	return rounded
}

func (s timeScale) tick(x float64) int64 {
	return int64(math.Round(s.round(x) * math.Pow10(s.decimals)))
}
