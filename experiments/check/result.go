package check

import (
	"encoding/json"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
)

// Result is what a check found.
type Result struct {
	// Verdict is Same only if every leg that was asked for ran to the end and agreed.
	Verdict analysis.Verdict `json:"verdict"`
	// FirstDivergentTick is the earliest of any leg.
	FirstDivergentTick analysis.Tick `json:"first_divergent_tick"`
	// Legs starts with the reference, which all others are compared with.
	Legs       []Leg           `json:"legs"`
	Groups     []Group         `json:"groups"`
	Causes     []Cause         `json:"causes"`
	Golden     *Golden         `json:"golden"`
	Notes      []string        `json:"notes"`
	Provenance data.Provenance `json:"provenance"`
	// Comparison is of one leg from each group, and of a repeat that differed. It
	// is nil if nothing could be compared.
	Comparison *analysis.Comparison `json:"-"`
}

// Status says how a leg was run.
type Status string

// The statuses of a leg.
const (
	Native   Status = "run"
	Emulated Status = "emulated"
	Skipped  Status = "skipped"
)

// Outcome says how a leg that ran ended.
type Outcome string

// The outcomes of a leg. The last four are never a pass.
const (
	Agrees       Outcome = "agrees"
	Differs      Outcome = "differs" // from the reference
	Varies       Outcome = "varies"  // between its own repeats
	Crashed      Outcome = "crashed"
	TimedOut     Outcome = "timed-out"
	StoppedEarly Outcome = "stopped-early"
	NoOutput     Outcome = "nothing-to-compare"
)

// Leg is one way of running the simulation. In JSON an empty text is null.
type Leg struct {
	Name    string
	Status  Status
	Outcome Outcome // "" if it was skipped
	// Required is false for a leg that may be skipped in a pass, since this
	// machine cannot run it and nobody named it.
	Required           bool
	How                string // it is built and run
	Reason, Remedy     string // of a skip or a failure
	Runs               int
	Ticks              int64
	FirstDivergentTick analysis.Tick
	LastOutput         []string // of a failed run or build
}

func orNull[T comparable](v T) *T {
	if v == *new(T) {
		return nil
	}
	return &v
}

func orEmpty[T string | Call](list []T) []T { return append([]T{}, list...) }

// MarshalJSON implements [json.Marshaler].
func (l Leg) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Name       string        `json:"name"`
		Status     Status        `json:"status"`
		Outcome    *Outcome      `json:"outcome"`
		Required   bool          `json:"required"`
		How        string        `json:"how"`
		Reason     *string       `json:"reason"`
		Remedy     *string       `json:"remedy"`
		Runs       int           `json:"runs"`
		Ticks      *int64        `json:"ticks"`
		Tick       analysis.Tick `json:"first_divergent_tick"`
		LastOutput []string      `json:"last_output"`
	}{l.Name, l.Status, orNull(l.Outcome), l.Required, l.How, orNull(l.Reason), orNull(l.Remedy), l.Runs, orNull(l.Ticks), l.FirstDivergentTick, orEmpty(l.LastOutput)})
}

// Group is legs that agree. Its ticks are against the first group.
type Group struct {
	Legs               []string      `json:"legs"`
	LastEqualTick      analysis.Tick `json:"last_equal_tick"`
	FirstDivergentTick analysis.Tick `json:"first_divergent_tick"`
}

// Kind is a kind of cause.
type Kind string

// The kinds of cause.
const (
	RunToRun    Kind = "run-to-run"   // repeats of one leg differ
	Workers     Kind = "workers"      // the number of workers or cores matters
	FMA         Kind = "fma"          // a multiplication is fused with an addition
	MathLibrary Kind = "math-library" // package math differs between machines
	Conversion  Kind = "conversion"   // a float is out of range for its integer
	Platform    Kind = "platform"     // a leg differs, and the cause was not shown
)

// Cause is a reason for a difference. In JSON an empty text or line is null.
type Cause struct {
	Kind     Kind
	Evidence string   // the experiment that showed it
	Legs     []string // that it affects
	Tick     analysis.Tick
	File     string
	Line     int
	Source   string // that line, and any others that its sum is spread over
	Fix      string // the same, mended
	Advice   string
	Calls    []Call // for MathLibrary
}

// MarshalJSON implements [json.Marshaler].
func (c Cause) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Kind     Kind          `json:"kind"`
		Evidence string        `json:"evidence"`
		Legs     []string      `json:"legs"`
		Tick     analysis.Tick `json:"first_divergent_tick"`
		File     *string       `json:"file"`
		Line     *int          `json:"line"`
		Source   *string       `json:"source"`
		Fix      *string       `json:"fix"`
		Advice   *string       `json:"advice"`
		Calls    []Call        `json:"calls"`
	}{c.Kind, c.Evidence, orEmpty(c.Legs), c.Tick, orNull(c.File), orNull(c.Line), orNull(c.Source), orNull(c.Fix), orNull(c.Advice), orEmpty(c.Calls)})
}

// Call is a use of a function whose result may differ between machines.
type Call struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// Golden is how the reference leg stands against the golden file.
type Golden struct {
	File string `json:"file"`
	// Status is matches, differs, incomplete, not-compared, updated or not-updated.
	Status string `json:"status"`
	Text   string `json:"text"` // the same in a sentence
}
