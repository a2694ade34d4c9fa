// Package analysis compares runs: whether they agree, where they split, and how
// the difference grows. It streams, holding a few ticks in memory.
//
// Start with [Compare], which takes any streams and returns a [Comparison]. For files,
// experiments.Diff opens them first.
package analysis

import (
	"github.com/ulplab/ulplab/data"
)

// Verdict is the answer of a comparison.
type Verdict string

// The verdicts.
const (
	Same         Verdict = "same"         // all recorded state is equal at every common tick
	Diverged     Verdict = "diverged"     // something differs, even if it heals later
	Inconclusive Verdict = "inconclusive" // no difference is certain, but too little was compared
)

// Comparison is what [Compare] found. Runs are numbered by position, from 0.
type Comparison struct {
	Verdict Verdict `json:"verdict"`
	Course
	Runs []Run `json:"runs"`
	// Clock says what the ticks stand for.
	Clock data.Clock `json:"clock"`
	Times
	Coverage
	Advice
	Tolerated
	FirstSplit
	Spread
}

// Course is when the runs agreed, split, showed it and healed.
type Course struct {
	// TicksCompared counts the ticks that at least two runs have.
	TicksCompared      int64 `json:"ticks_compared"`
	FirstComparedTick  Tick  `json:"first_compared_tick"`
	LastComparedTick   Tick  `json:"last_compared_tick"`
	LastEqualTick      Tick  `json:"last_equal_tick"`
	FirstDivergentTick Tick  `json:"first_divergent_tick"`
	// Exact is false where ticks are missing before the first divergent one, so
	// that the runs may have split earlier. It is nil with no divergence.
	Exact *bool `json:"exact"`
	// ReconvergedTick is the tick from which all recorded state of all runs is
	// equal again, to the end.
	ReconvergedTick Tick `json:"reconverged_tick"`
	// FirstVisibleTick is the first at which a measured field of any entity
	// differs between any two runs by more than its threshold.
	FirstVisibleTick Tick       `json:"first_visible_tick"`
	Threshold        float64    `json:"threshold"`
	Thresholds       Thresholds `json:"thresholds"` // that replace it, or nil
	MeasuredFields   []string   `json:"measured_fields"`
	Groups           [][]int    `json:"groups"` // runs that agree throughout
	Splits           []Split    `json:"-"`

	onlyAsPrinted bool // LastEqualTick is equal only in rounded values
	// allEqualUntil is LastEqualTick, or an earlier one if two runs that differ were not compared there.
	allEqualUntil  Tick
	bitsEqualUntil Tick // the last that was compared before FirstBitTick
	lastApart      Tick // the last at which some two runs are not fully equal, once they have split
	visible        visibility
}

// Coverage is what the verdict rests on, and what it leaves out.
type Coverage struct {
	Notes []string `json:"notes"` // each assumption and each gap, as [Comparison.Noted] has them
	// Doubtful lists the differences that may not be state, up to the first divergent tick.
	Doubtful []Doubt `json:"doubtful"`
	// LeftOut names all that was not compared, by a rule or because the user said so.
	LeftOut []string `json:"left_out"`
	// ChecksumsOnly means that checksums were all there was to compare.
	ChecksumsOnly bool `json:"checksums_only"`

	noted  Notes
	logged bool // a run is from a log
	partly bool // checksums stood in for some values
}

// Advice is how to get a better answer.
type Advice struct {
	// SuggestedIgnore and SuggestedUntil settle an inconclusive answer, if what they leave out is not state.
	SuggestedIgnore []string `json:"suggested_ignore"`
	SuggestedUntil  *float64 `json:"suggested_until"`
	// Next says what to do to get further, and DumpTicks gives the first and
	// last tick whose state that needs, or nil.
	Next      []string  `json:"next"`
	DumpTicks *[2]int64 `json:"dump_ticks"`
	// Offset is what to add to the ticks of the later run of a pair so that it
	// matches the earlier one, if a small number does. It was not applied.
	Offset *int64 `json:"suggested_offset"`
}

// Tolerated is what a tolerance has kept out of the verdict.
type Tolerated struct {
	// Each tolerance is nil unless it was given. FirstBitTick is FirstDivergentTick
	// as it would be without any. With one, BitDifferences are those of that tick.
	Tolerance         *float64     `json:"tolerance"`
	RelativeTolerance *float64     `json:"relative_tolerance"`
	FirstBitTick      Tick         `json:"first_bit_difference_tick"`
	BitDifferences    []Difference `json:"bit_differences"`
}

// FirstSplit is what differs at the first divergent tick.
type FirstSplit struct {
	// Pair is the first two runs to split, or nil. The rest is about them, as all of [Spread] is.
	Pair []int `json:"pair"`
	// Differences lists up to 100 of the DifferenceCount at the
	// first divergent tick, by entity. The count is nil if that tick has no state.
	Differences     []Difference `json:"differences"`
	DifferenceCount *int         `json:"difference_count"`
	// These sum all of those differences up.
	DifferingEntities *int           `json:"differing_entities"`
	DifferingFields   []FieldSummary `json:"differing_fields"`
	// Checksums is nil unless they differ at the first divergent tick.
	Checksums *Checksums `json:"checksums"`
	// Lines is nil unless the text of two logs differs at that tick.
	Lines *Lines `json:"lines"`
	// FirstDivergentSpan is FirstDivergentTick twice, or for a golden file the first and last tick of its line.
	FirstDivergentSpan [2]int64 `json:"-"`

	inFolders bool // so a line is of no use without its file
}

// Spread is what became of the difference between the first two runs to split.
type Spread struct {
	// With two runs these equal FirstVisibleTick and ReconvergedTick.
	PairVisibleTick     Tick `json:"pair_visible_tick"`
	PairReconvergedTick Tick `json:"pair_reconverged_tick"`
	// Sampled means that some differing ticks have no state, so that whatever is
	// seen in the values may have begun earlier.
	Sampled  bool      `json:"sampled"`
	Origin   *Origin   `json:"origin"`
	Doubling *Doubling `json:"doubling"`
	// Final is the last tick measured since the runs split, or nil.
	Final *TickStats `json:"final"`

	// Growth has the ticks with state from the first divergent one: the first
	// 4096, then 2048 for each doubling of their number, and the last.
	Growth    []TickStats `json:"-"`
	At        []int64     `json:"-"` // as in Options
	Onsets    []Onset     `json:"-"`
	Snapshots []Snapshot  `json:"-"`
	Film      []Snapshot  `json:"-"` // at evenly spaced ticks from the first divergent one, and the last
	// FieldGrowth has the first 64 measured fields to differ, at the ticks of Growth.
	FieldGrowth []FieldGrowth `json:"-"`
	// Plane is nil unless an array differs. Maps and MapFilm are to it what Snapshots and Film are to positions.
	Plane   *Plane    `json:"-"`
	Maps    []GridMap `json:"-"`
	MapFilm []GridMap `json:"-"`

	lastUnequal int64 // the last tick at which the pair differs
}

// Times gives ticks of a comparison in simulated time. Each is nil if there is
// no such tick, or if the runs give neither times nor the length of a tick.
type Times struct {
	FirstComparedTime  *float64 `json:"first_compared_time"`
	LastComparedTime   *float64 `json:"last_compared_time"`
	LastEqualTime      *float64 `json:"last_equal_time"`
	FirstDivergentTime *float64 `json:"first_divergent_time"`
	FirstVisibleTime   *float64 `json:"first_visible_time"`
	ReconvergedTime    *float64 `json:"reconverged_time"`
}

func (c *Comparison) time(t Tick) *float64 {
	switch {
	case t.OK && c.Clock.Counting == data.Times:
		return new(c.Clock.Value(t.N))
	case t.OK && c.TickSeconds() > 0:
		return new(float64(t.N) * c.TickSeconds())
	}
	return nil
}

// Run describes one of the compared runs.
type Run struct {
	Name        string      `json:"name"`
	Ticks       int64       `json:"ticks"`
	FirstTick   Tick        `json:"first_tick"`
	LastTick    Tick        `json:"last_tick"`
	Checksum    data.Digest `json:"final_checksum"`
	Complete    bool        `json:"complete"`
	Params      data.Params `json:"params"`
	TickSeconds float64     `json:"tick_seconds,omitempty"`
	TimeUnit    string      `json:"time_unit,omitempty"` // of TickSeconds, if not the second
	Noun        string      `json:"-"`
}

// Origin is the first value seen to differ. For an injected error it is the
// injected value.
type Origin struct {
	Tick        int64  `json:"tick"`
	Entity      int64  `json:"-"`
	Label       string `json:"entity"` // the entity, as the runs call it
	Field       string `json:"field"`
	VisibleTick Tick   `json:"visible_tick"` // when this value first differs visibly

	after Tick // the last that was measured before VisibleTick
}

// Onset counts the entities whose measured fields first differ at a tick.
type Onset struct {
	Tick     int64
	Entities int
}

// Split says how the runs agree from one tick to another, both included.
type Split struct {
	From, To int64
	// Group gives for each run the first run that has the same state, or -1 if
	// the run lacks these ticks.
	Group []int
}

// Noun returns what the first run calls an entity, such as "body", or else "entity".
func (c *Comparison) Noun() string {
	if len(c.Runs) > 0 && c.Runs[0].Noun != "" {
		return c.Runs[0].Noun
	}
	return "entity"
}

// TickSeconds returns the length of a tick in [Comparison.TimeUnit], or 0 unless
// the runs agree on one.
func (c *Comparison) TickSeconds() (seconds float64) {
	for i, r := range c.Runs {
		if i > 0 && (r.TickSeconds != seconds || r.TimeUnit != c.Runs[0].TimeUnit) {
			return 0
		}
		seconds = r.TickSeconds
	}
	return seconds
}

// TimeUnit returns the unit of simulated time: "s", unless the runs name another.
func (c *Comparison) TimeUnit() string {
	if len(c.Runs) > 0 && c.Runs[0].TimeUnit != "" {
		return c.Runs[0].TimeUnit
	}
	return "s"
}
