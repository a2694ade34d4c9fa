package analysis_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
)

// The second run's values are made a known number of ULPs from the first's, so
// sorting those numbers gives the statistics.
func TestStatisticsOfPlantedDistances(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	for range 200 {
		n, bits := 1+r.IntN(700), 1+r.IntN(28)
		a32, b32, a64, b64 := make([]float32, n), make([]float32, n), make([]float64, n), make([]float64, n)
		var planted []uint64
		want := analysis.TickStats{Entities: n}
		for i := range n {
			steps32, steps64 := r.Uint32N(1<<bits)>>r.IntN(4)*r.Uint32N(2), r.Uint64N(1<<(2*bits))*r.Uint64N(2)
			a32[i], b32[i] = -1, math.Float32frombits(0xBF800000+steps32)
			a64[i], b64[i] = 1, math.Float64frombits(0x3FF0000000000000+steps64)
			planted = append(planted, uint64(steps32), steps64)
			distance := max(float64(a32[i])-float64(b32[i]), b64[i]-a64[i])
			want.MaxAbs = max(want.MaxAbs, distance)
			if distance > 0 {
				want.Differing++
			}
			if distance > 0.01 {
				want.Visible++
			}
		}
		planted = slices.DeleteFunc(planted, func(u uint64) bool { return u == 0 })
		slices.Sort(planted)
		if len(planted) == 0 {
			continue
		}
		got := compare(t, analysis.Options{},
			data.Simulate("a", 0, nil, data.NewColumn("x", a32), data.NewColumn("y", a64)),
			data.Simulate("b", 0, nil, data.NewColumn("x", b32), data.NewColumn("y", b64))).Final
		rank := func(percent float64) uint64 { return planted[int(math.Ceil(percent*float64(len(planted))/100))-1] }
		if u := got.ULPs; u.Median != rank(50) || u.P99 != rank(99) || u.Max != rank(100) || got.Values != len(planted) {
			t.Fatalf("got %+v from %v", u, planted)
		}
		if got.Differing != want.Differing || got.Visible != want.Visible || got.MaxAbs != want.MaxAbs || got.Entities != n {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

// apart compares a run at rest with one whose only value follows distance.
func apart(t *testing.T, ticks int64, distance func(tick float64) float64) *analysis.Comparison {
	tick, x := 0.0, []float64{distance(0)}
	return compare(t, analysis.Options{},
		data.Simulate("a", ticks, func() {}, data.NewColumn("x", []float64{0})),
		data.Simulate("b", ticks, func() { tick++; x[0] = distance(tick) }, data.NewColumn("x", x)))
}

func TestDoublingIsFittedOnlyToExponentials(t *testing.T) {
	for name, c := range map[string]struct {
		distance func(float64) float64
		want     float64
	}{
		"exponential":        {func(t float64) float64 { return 1e-9 * math.Exp2(t/25) }, 25},
		"floor, then a roof": {func(t float64) float64 { return min(1e-6+1e-12*math.Exp2(t/8), 20) }, 8},
		"then a slow drift":  {func(t float64) float64 { return min(1e-12*math.Exp2(t), 1+t*t) }, 1},
		"noisy":              {func(t float64) float64 { return min(1e-7*math.Exp2(t/12), 5) * (1.5 + math.Sin(t)) }, 12},
		"constant":           {func(float64) float64 { return 1e-6 }, 0},
		"linear":             {func(t float64) float64 { return 1e-6 * (t + 1) }, 0},
		"quadratic":          {func(t float64) float64 { return 1e-9 * (t*t + 1) }, 0},
		"fifth power":        {func(t float64) float64 { return 1e-20 * math.Pow(t+1, 5) }, 0},
		"late cubic":         {func(t float64) float64 { return 1e-9 * (1 + math.Pow(max(t-300, 0), 3)) }, 0},
		"one jump":           {func(t float64) float64 { return 1e-6 + math.Floor(t/400) }, 0},
		"decay":              {func(t float64) float64 { return math.Exp2(-t / 10) }, 0},
	} {
		got := apart(t, 600, c.distance).Doubling
		if (got == nil) != (c.want == 0) || got != nil && math.Abs(got.Ticks/c.want-1) > 0.03 {
			t.Errorf("%s: got %+v, want a doubling time of %v", name, got, c.want)
		}
	}
}

func TestALongRunIsThinnedButItsEventsAreExact(t *testing.T) {
	c := apart(t, 200_001, func(t float64) float64 { return (t + 1) * 0.01 / 123_457.5 })
	if n := len(c.Growth); n > 17_000 || c.Growth[4095].Tick != 4095 || c.Growth[n-1].Tick != 200_001 {
		t.Errorf("%d ticks were kept, the last being %d", n, c.Growth[n-1].Tick)
	}
	if c.FirstVisibleTick != analysis.At(123_457) || c.Origin.VisibleTick != c.FirstVisibleTick {
		t.Errorf("visible at %v and %v", c.FirstVisibleTick, c.Origin.VisibleTick)
	}
}

func TestOnsetsCountEachEntityOnce(t *testing.T) {
	flicker := run(func(f *data.Frame, x, _ []float32) {
		x[1] += float32(f.Tick % 2)
		if f.Tick >= 6 {
			f.Entities = []int64{0, 1, 7}
		}
	})
	var rows []int
	c := compare(t, analysis.Options{EachTick: func(s analysis.TickStats) error { rows = append(rows, s.Differing); return nil }}, run(nil), flicker)
	if want := []analysis.Onset{{Tick: 1, Entities: 1}, {Tick: 6, Entities: 2}}; !slices.Equal(c.Onsets, want) {
		t.Errorf("got %v, want %v", c.Onsets, want)
	}
	if want := []int{0, 1, 0, 1, 0, 1, 2, 3, 2, 3}; !slices.Equal(rows, want) {
		t.Errorf("entities differing by tick: got %v, want %v", rows, want)
	}
}

// Each close encounter gains 8 doublings at once. They come 60 ticks apart and then 20,
// so the mean doubling time goes from 7.5 ticks to 2.5.
func TestGrowthInBurstsHasADoublingTimeBetweenItsRates(t *testing.T) {
	got := apart(t, 300, func(t float64) float64 {
		encounters := math.Floor((min(t, 150)+55)/60) + math.Floor(max(t-150, 0)/20)
		return 1e-25 * math.Exp2(8*encounters)
	}).Doubling
	if got == nil || got.Ticks <= 2.5 || got.Ticks >= 7.5 {
		t.Errorf("got %+v", got)
	}
}
