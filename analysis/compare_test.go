package analysis_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
)

// script is a stream of prepared frames.
type script struct {
	info   data.Info
	frames []data.Frame
}

func (s *script) Info() data.Info { return s.info }

func (s *script) Next() (*data.Frame, error) {
	if len(s.frames) == 0 {
		return nil, io.EOF
	}
	f := &s.frames[0]
	s.frames = s.frames[1:]
	return f, nil
}

// run returns ten ticks of three entities, after edit has seen each frame. The
// checksum covers x alone. An edit drops a tick by making it negative.
func run(edit func(f *data.Frame, x, v []float32)) *script {
	s := new(script)
	for tick := range int64(10) {
		x, v := []float32{float32(tick), 1, 0}, []float32{1, 2, 3}
		f := data.Frame{Tick: tick, Columns: []data.Column{data.NewColumn("x", x), data.NewColumn("v", v)}}
		if edit != nil {
			edit(&f, x, v)
		}
		f.Checksum = data.NewDigest(uint64(math.Float32bits(x[0] + 2*x[1])))
		s.info.Fields = f.Fields()
		if f.Tick >= 0 {
			s.frames = append(s.frames, f)
		}
	}
	return s
}

func during(from, to int64, edit func(*data.Frame, []float32, []float32)) *script {
	return run(func(f *data.Frame, x, v []float32) {
		if from <= f.Tick && f.Tick <= to {
			edit(f, x, v)
		}
	})
}

func setX(value float32) func(*data.Frame, []float32, []float32) {
	return func(_ *data.Frame, x, _ []float32) { x[1] = value }
}

func setV(_ *data.Frame, _, v []float32) { v[2] = 4 }
func drop(f *data.Frame, _, _ []float32) { f.Tick = -1 }

// thinned keeps state only at multiples of every.
func (s *script) thinned(every int64) *script {
	for i, f := range s.frames {
		if every == 0 || f.Tick%every != 0 {
			s.frames[i] = data.Frame{Tick: f.Tick, Checksum: f.Checksum, Stored: f.Hashes()}
		}
	}
	return s
}

func (s *script) incomplete() *script {
	s.info.Incomplete = true
	return s
}

func compare(t *testing.T, o analysis.Options, runs ...data.Stream) *analysis.Comparison {
	t.Helper()
	c, err := analysis.Compare(t.Context(), o, runs...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestVerdicts(t *testing.T) {
	extra := func(f *data.Frame, _, v []float32) { f.Columns = append(f.Columns, data.NewColumn("w", v)) }
	swapped := func(f *data.Frame, _, _ []float32) { slices.Reverse(f.Columns) }
	frozen := func(_ *data.Frame, x, _ []float32) { x[0] = 0 }
	empty := func(f *data.Frame, x, _ []float32) { x[0], f.Columns = 0, []data.Column{data.NewColumn("x", x[:0])} }
	renumbered := func(f *data.Frame, _, _ []float32) { f.Entities = []int64{0, 1, 7} }
	wide := func(f *data.Frame, _, _ []float32) { f.Columns[1] = data.NewColumn("v", []float64{1, 2, 3}) }
	whole := func(f *data.Frame, _, _ []float32) { f.Columns[1] = data.NewColumn("v", []int32{1, 2, 3}) }
	reordered := func(f *data.Frame, x, v []float32) {
		f.Entities = []int64{2, 0, 1}
		f.Columns = []data.Column{f.Columns[0].Pick([]int{2, 0, 1}), f.Columns[1].Pick([]int{2, 0, 1})}
	}
	negativeZero := func(_ *data.Frame, x, _ []float32) { x[2] = float32(math.Copysign(0, -1)) }
	nan := setX(float32(math.NaN()))
	type runs = []data.Stream
	for name, c := range map[string]struct {
		runs runs
		want string // pieces of the JSON, and after a semicolon a phrase that it holds
	}{
		"equal":           {runs{run(nil), run(nil)}, `"verdict":"same" "ticks_compared":10 "last_equal_tick":9 "first_divergent_tick":null "exact":null "groups":[[0,1]] "notes":[] "differences":[]`},
		"state and hash":  {runs{run(nil), run(nil).thinned(0)}, `"same"`},
		"row order":       {runs{run(nil), run(reordered)}, `"same"`},
		"column order":    {runs{run(nil), run(swapped)}, `"same"`},
		"equal NaNs":      {runs{during(3, 4, nan), during(3, 4, nan)}, `"same"`},
		"wider type":      {runs{run(nil), run(wide)}, `"same" different types`},
		"late join":       {runs{run(nil), during(0, 3, drop)}, `"same" "ticks_compared":6; ticks that runs have in common`},
		"one ULP":         {runs{run(nil), during(4, 9, setX(1+0x1p-23))}, `"diverged" "last_equal_tick":3 "first_divergent_tick":4 "exact":true "reconverged_tick":null "first_visible_tick":null {"entity":"1","field":"x","a":"1","b":"1.0000001","a_bits":"0x3F800000","b_bits":"0x3F800001","ulps":1,"kind":"value","a_at":null,"b_at":null}`},
		"from the start":  {runs{run(nil), run(setX(2))}, `"last_equal_tick":null "first_divergent_tick":0 "exact":true "first_visible_tick":0`},
		"heals":           {runs{run(nil), during(2, 5, setX(2))}, `"diverged" "reconverged_tick":6 "groups":[[0],[1]]`},
		"heals, relapses": {runs{during(8, 9, setV), during(2, 5, setX(2))}, `"reconverged_tick":null`},
		"velocity only":   {runs{run(nil).thinned(0), during(5, 9, setV).thinned(0)}, `"diverged" "first_divergent_tick":5 "difference_count":null unknown`},
		"other entities":  {runs{run(nil).thinned(0), during(5, 9, renumbered).thinned(0)}, `"diverged" "first_divergent_tick":5`},
		"thinned":         {runs{run(nil), during(1, 9, setX(2)).thinned(4)}, `"first_divergent_tick":1 "exact":true "first_visible_tick":4 "sampled":true earlier`},
		"gap before":      {runs{during(3, 5, drop), during(4, 9, setX(2))}, `"last_equal_tick":2 "first_divergent_tick":6 "exact":false`},
		"sign of zero":    {runs{run(nil), during(9, 9, negativeZero)}, `"diverged" "b":"-0" "ulps":0,"kind":"sign-of-zero" "first_visible_tick":null`},
		"NaN":             {runs{run(nil), during(7, 9, nan)}, `"ulps":null,"kind":"nan" "first_visible_tick":7 "non_finite":1`},
		"NaN payload":     {runs{run(nan), run(setX(math.Float32frombits(0x7FC00123)))}, `"nan-payload" "first_visible_tick":null`},
		"infinity":        {runs{run(setX(math.MaxFloat32)), run(setX(float32(math.Inf(1))))}, `"ulps":1,"kind":"infinity"`},
		"flushed":         {runs{run(setX(0)), run(setX(0x1p-140))}, `"ulps":512,"kind":"subnormal-vs-zero"`},
		"spawn":           {runs{run(nil), during(5, 9, renumbered)}, `"difference_count":2 {"entity":"2","field":null,"a":"present","b":"absent" "despawn","a_at":null,"b_at":null},{"entity":"7" "spawn"`},
		"odd one out":     {runs{run(nil), during(6, 9, setV), run(nil)}, `"groups":[[0,2],[1]] "pair":[0,1]`},
		"later, visibly":  {runs{run(nil), during(1, 2, setV), during(5, 7, setX(2))}, `"first_divergent_tick":1 "first_visible_tick":5 "reconverged_tick":8 "pair_visible_tick":null "pair_reconverged_tick":3`},
		"after one ends":  {runs{during(4, 9, drop), run(nil), during(8, 9, setV)}, `"first_divergent_tick":8 "pair":[1,2]`},
		"ends unhealed":   {runs{run(nil), run(nil), run(func(f *data.Frame, x, v []float32) { x[1] = 2; f.Tick -= f.Tick / 5 * 100 })}, `"reconverged_tick":null`},
		"incomplete":      {runs{run(nil), run(nil).incomplete()}, `"inconclusive"`},
		"incomplete, off": {runs{run(nil), run(setV).incomplete()}, `"diverged"`},
		"no overlap":      {runs{during(0, 4, drop), during(5, 9, drop)}, `"inconclusive" "ticks_compared":0 "groups":[[0],[1]]`},
		"one tick shared": {runs{run(nil), during(1, 9, drop)}, `"inconclusive"; only one tick in common, so no step was compared`},
		"both overflow":   {runs{during(5, 9, nan), run(func(f *data.Frame, x, _ []float32) { x[1] = []float32{2, float32(math.NaN())}[f.Tick/5] })}, `"reconverged_tick":5 breakdown`},
		"third is empty":  {runs{run(nil), run(nil), run(drop)}, `"inconclusive"`},
		"never changes":   {runs{run(frozen), run(frozen)}, `"inconclusive"; never changes from tick to tick`},
		"no entities":     {runs{run(empty), run(empty)}, `"inconclusive"; hold no entities, so there was nothing to compare`},
		"extra field":     {runs{run(nil), run(extra)}, `"inconclusive"; That state was not compared`},
		"float and int":   {runs{run(nil), run(whole)}, `"inconclusive"`},
		"checksum alone":  {runs{run(nil).thinned(0), run(swapped).thinned(0)}, `"inconclusive"; only the checksums`},
	} {
		text, err := json.Marshal(compare(t, analysis.Options{}, c.runs...))
		pieces, phrase, _ := strings.Cut(c.want, "; ")
		for _, piece := range append(strings.Fields(pieces), phrase) {
			if err != nil || !strings.Contains(string(text), piece) {
				t.Errorf("%s: no %s in %s (%v)", name, piece, text, err)
				break
			}
		}
	}
}

func TestTheFindingCoversAllRuns(t *testing.T) {
	got := compare(t, analysis.Options{}, run(nil), during(1, 2, setV), during(5, 9, setX(2))).Finding()
	if got != "The runs first differ at tick 1. Two of them are visibly apart, by more than 0.01, at tick 5." {
		t.Errorf("got %q", got)
	}
}

func TestSplitsFollowTheGroups(t *testing.T) {
	c := compare(t, analysis.Options{}, during(9, 9, drop), during(2, 5, setV), during(2, 3, setV))
	if got, want := fmt.Sprint(c.Splits), "[{0 1 [0 0 0]} {2 3 [0 1 1]} {4 5 [0 1 0]} {6 8 [0 0 0]} {9 9 [-1 1 1]}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIntegersNeverPassThroughAFloat(t *testing.T) {
	a := data.Simulate("a", 0, nil, data.NewColumn("n", []uint64{1<<63 + 1, 5}))
	b := data.Simulate("b", 0, nil, data.NewColumn("n", []int64{math.MaxInt64, -5}))
	var got []uint64
	for _, d := range compare(t, analysis.Options{}, a, b).Differences {
		ulps, _ := d.ULPs()
		got = append(got, ulps)
	}
	if !slices.Equal(got, []uint64{2, 10}) {
		t.Errorf("the distances are %v", got)
	}
}

func TestBadInputIsAnError(t *testing.T) {
	once := run(nil)
	for want, runs := range map[string][]data.Stream{
		"2 to 256 runs":     {run(nil)},
		"given twice":       {once, once},
		"ticks must ascend": {run(nil), during(5, 5, func(f *data.Frame, _, _ []float32) { f.Tick = 4 })},
		"but 1 of":          {run(nil), during(5, 5, func(f *data.Frame, _, v []float32) { f.Columns[1] = data.NewColumn("v", v[:1]) })},
	} {
		if _, err := analysis.Compare(t.Context(), analysis.Options{}, runs...); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := analysis.Compare(ctx, analysis.Options{Progress: func(int64) { cancel() }}, run(nil), run(nil)); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func ExampleCompare() {
	// Two runs of the logistic map, which start one ULP apart.
	logistic := func(name string, start float64) data.Stream {
		x := []float64{start}
		return data.Simulate(name, 100, func() { x[0] = 4 * x[0] * (1 - x[0]) }, data.NewColumn("x", x))
	}
	c, err := analysis.Compare(context.Background(), analysis.Options{}, logistic("a", 0.3), logistic("b", math.Nextafter(0.3, 1)))
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s at tick %v, doubling every %.0f tick\n", c.Verdict, c.FirstDivergentTick, c.Doubling.Ticks)
	// Output: diverged at tick 0, doubling every 1 tick
}

func TestAFixedCoordinateHidesNoOtherField(t *testing.T) {
	onGrid := func(xOff, vOff float32) *script {
		return run(func(f *data.Frame, x, v []float32) { x[0], v[0] = 5+xOff, v[0]+vOff*float32(f.Tick) })
	}
	for name, c := range map[string]struct {
		a, b    *script
		fields  string
		visible analysis.Tick
	}{
		"a grid":                      {onGrid(0, 0), onGrid(0, 0.003), "[v]", analysis.At(4)},
		"a grid that is rounded":      {onGrid(0, 0), onGrid(1e-6, 0.003), "[v]", analysis.At(4)},
		"another grid":                {onGrid(0, 0), onGrid(1, 0.003), "[x]", analysis.At(0)},
		"positions that move alike":   {run(nil), during(3, 9, setV), "[v]", analysis.At(3)},
		"positions that come to part": {during(3, 9, setV), during(6, 9, setX(2)), "[x]", analysis.At(6)},
	} {
		var ticks []int64
		each := func(s analysis.TickStats) error {
			ticks = append(ticks, s.Tick)
			return nil
		}
		got := compare(t, analysis.Options{EachTick: each}, c.a, c.b)
		if fmt.Sprint(got.MeasuredFields) != c.fields || got.FirstVisibleTick != c.visible || fmt.Sprint(ticks) != "[0 1 2 3 4 5 6 7 8 9]" {
			t.Errorf("%s: measured %v, visible at %v, with the ticks %v", name, got.MeasuredFields, got.FirstVisibleTick, ticks)
		}
	}
}
