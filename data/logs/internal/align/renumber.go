package align

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/clock"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/vocab"
)

// Numbering turns the keys of times, or of ticks in parts, into the ticks that a
// comparison shows. It is one for all files, so that they line up. The digits of
// a tick are those in the file: the time 2.8 is tick 28, and 3:120 is tick 3120.
type Numbering struct {
	kind    vocab.TickKind
	tick    func(key int64) int64
	seconds float64 // as in [data.Info]
	unit    string
	note    string   // tells the reader how to get from a tick to the file
	doubts  []string // about lining the files up
}

func NewNumbering(files []*record.File, kind vocab.TickKind) (*Numbering, error) {
	for _, f := range files {
		if !f.Clock.Keyed {
			return nil, fmt.Errorf("%s has whole numbers as ticks, but another file has fractions or several parts; --tick names a column that both have", f.Path)
		}
	}
	if kind == vocab.TimeTicks {
		return numberTimes(files)
	}
	return numberParts(files, kind), nil
}

func numberParts(files []*record.File, kind vocab.TickKind) *Numbering {
	count, _ := clock.PartsLayout(kind)
	var widths [clock.MaxParts]int
	var names []string
	for _, f := range files {
		for i, greatest := range f.Clock.Greatest {
			widths[i] = max(widths[i], len(strconv.FormatInt(greatest, 10)))
		}
		if names == nil {
			names = f.Clock.Names
		}
	}
	n := &Numbering{kind: kind}
	n.tick = func(key int64) (tick int64) {
		parts := clock.KeyParts(key, kind)
		for i, part := range parts[:count] {
			tick = tick*int64(math.Pow10(widths[i])) + part
		}
		return tick
	}
	last := files[0].Order.Tick
	example := spellKey(last, kind)
	if len(names) == count {
		parts := strings.Split(example, ":")
		for i, name := range names {
			parts[i] = name + " " + parts[i]
		}
		example = strings.Join(parts, ", ")
	}
	n.note = fmt.Sprintf("Each tick is %d numbers side by side: tick %d is %s.", count, n.tick(last), example)
	return n
}

func numberTimes(files []*record.File) (*Numbering, error) {
	name := tickName(files[0])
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
	scale, err := newTimeScale(files)
	if err != nil {
		return nil, err
	}
	n := &Numbering{kind: vocab.TimeTicks, seconds: math.Pow10(-scale.decimals), unit: unitOf(name)}
	n.tick = func(key int64) int64 { return scale.tick(clock.KeyTime(key)) }
	last := files[0].Order.Tick
	n.note = fmt.Sprintf("Each tick is the value of %s without its point: tick %d is %.*f.", name, n.tick(last), scale.decimals, clock.KeyTime(last))
	for _, f := range files[1:] {
		a, b := files[0].Clock.Times, f.Clock.Times
		onlyA, inA := scale.firstUnshared(a, b)
		onlyB, inB := scale.firstUnshared(b, a)
		if inA && inB && !(scale.even(a) && scale.even(b)) {
			n.doubts = append(n.doubts, fmt.Sprintf(
				"%s has the time %v and %s has %v, each of which the other lacks. If the length of a step depends on the state, the runs differ there; --tick names a column that counts the steps.",
				files[0].Path, onlyA, f.Path, onlyB))
		}
	}
	return n, nil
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
	return !hasFraction && !clock.TimeNames[clock.BareName(name)] && f.Options.MeaningOf(name).Rank < vocab.GivenRank
}

// unitOf returns the ps of "Time (ps)". A time without a unit is not taken for seconds.
func unitOf(name string) string {
	_, unit, _ := strings.Cut(name, "(")
	if clock.BareName(name) == "epoch" {
		return "epochs"
	}
	return cmp.Or(strings.TrimSuffix(unit, ")"), "units")
}

// timeScale turns times into whole numbers.
type timeScale struct {
	digits   int // the significant ones that count; -1 for all
	decimals int // by which the point is moved
}

func newTimeScale(files []*record.File) (timeScale, error) {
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
	s.decimals = min(s.decimals, int(math.Ceil(-math.Log10(gap)))+spareDecimals)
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

// firstUnshared returns the first of the ascending times a that b lacks, once b has begun.
func (s timeScale) firstUnshared(a, b []float64) (float64, bool) {
	j := 0
	for _, x := range a {
		tick := s.tick(x)
		for j < len(b) && s.tick(b[j]) < tick {
			j++
		}
		if j == len(b) || j > 0 && s.tick(b[j]) != tick {
			return x, true
		}
	}
	return 0, false
}

// even reports whether ascending times have one step.
func (s timeScale) even(times []float64) bool {
	for i := 2; i < len(times); i++ {
		if s.tick(times[i])-s.tick(times[i-1]) != s.tick(times[1])-s.tick(times[0]) {
			return false
		}
	}
	return true
}

// spellKey returns the time or the parts that a key stands for.
func spellKey(key int64, kind vocab.TickKind) string {
	if kind == vocab.TimeTicks {
		return strconv.FormatFloat(clock.KeyTime(key), 'f', -1, 64)
	}
	count, _ := clock.PartsLayout(kind)
	parts := clock.KeyParts(key, kind)
	var texts []string
	for _, part := range parts[:count] {
		texts = append(texts, strconv.FormatInt(part, 10))
	}
	return strings.Join(texts, ":")
}

// keysInText matches the keys in "from tick K to K" and the like.
var keysInText = regexp.MustCompile(`\b(ticks?,?|to|after) (-?\d{19})\b`)

// spellKeys rewrites a message of the stages that order and gather rows, which
// know a tick only by its key.
func spellKeys(message string, kind vocab.TickKind) string {
	return keysInText.ReplaceAllStringFunc(message, func(match string) string {
		word, digits, _ := strings.Cut(match, " ")
		key, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return match
		}
		return word + " " + spellKey(key, kind)
	})
}

func SpellError(err error, kind vocab.TickKind) error {
	if kind == vocab.WholeTicks || kind == vocab.HexTicks || !keysInText.MatchString(err.Error()) {
		return err
	}
	return errors.New(spellKeys(err.Error(), kind))
}

// Renumbered is a run with ticks in place of its keys.
type Renumbered struct {
	data.Stream
	*Numbering
	Explains bool // it carries the note and the doubts, which hold for all runs
	frame    data.Frame
}

// Info implements [data.Stream].
func (r *Renumbered) Info() data.Info {
	info := r.Stream.Info()
	info.TickSeconds, info.TimeUnit, info.Log = r.seconds, r.unit, renumberedLog(info.Log, r.tick)
	var notes, doubts []string
	if r.Explains {
		notes, doubts = []string{r.note}, slices.Clone(r.doubts)
	}
	for _, note := range info.Notes {
		notes = append(notes, spellKeys(note, r.kind))
	}
	for _, doubt := range info.Doubts {
		doubts = append(doubts, spellKeys(doubt, r.kind))
	}
	info.Notes, info.Doubts = notes, doubts
	return info
}

// Next implements [data.Stream].
func (r *Renumbered) Next() (*data.Frame, error) {
	f, err := r.Stream.Next()
	if err == io.EOF {
		return nil, err
	}
	if err != nil {
		return nil, SpellError(err, r.kind)
	}
	r.frame = *f
	r.frame.Tick = r.tick(f.Tick)
	return &r.frame, nil
}
