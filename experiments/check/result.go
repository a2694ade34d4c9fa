package check

import (
	"encoding/json"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
)

// Result is what a check found.
type Result struct {
	// Verdict is Same only if every leg that was asked for ran to the end, and either agreed or had nothing to act on.
	Verdict analysis.Verdict `json:"verdict"`
	// FirstDivergentTick is the earliest of any leg.
	FirstDivergentTick analysis.Tick   `json:"first_divergent_tick"`
	splitMoment        analysis.Moment // of the same
	// Inputs lists the combinations of [Options.Grid] that were checked, which ends at the first to diverge. Input is the
	// one that all else is about, or "" if it is about all.
	Inputs []string `json:"inputs"`
	Input  string   `json:"input"`
	// Legs starts with the reference, which all others are compared with.
	Legs       []Leg           `json:"legs"`
	Groups     []Group         `json:"groups"`
	Causes     []Cause         `json:"causes"`
	Golden     *Golden         `json:"golden"`
	Notes      []string        `json:"notes"`
	Provenance data.Provenance `json:"provenance"`
	// Untried lists the lines whose choice could not be forced. Only repeats have tested them, so the verdict is not Same.
	Untried []Place `json:"untried"`
	// Refused explains the writes that runs were not allowed, or is "". Runs that were hindered do not give Same.
	Refused string `json:"refused_writes,omitempty"`
	// Fixed lists the causes that [Options.Fix] took away. All else is about the fixed source.
	Fixed []Cause `json:"fixed"`
	// Differences has the entities and fields that differ where the Comparison first splits. If the
	// output has none, Next says how to get them.
	Differences []analysis.Difference `json:"differences"`
	Next        []string              `json:"next"`
	// NotTried lists what could still change the output, even if the verdict is Same.
	NotTried []string `json:"not_tried"`
	// LeftOut names the parts of the output that were not compared. SuggestedIgnore names the doubtful
	// differences, as --ignore takes them.
	LeftOut         []string `json:"left_out"`
	SuggestedIgnore []string `json:"suggested_ignore"`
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

// The outcomes of a leg. Only the first two are a pass.
const (
	Agrees         Outcome = "agrees"
	NothingToActOn Outcome = "nothing-to-act-on" // in this program, so it is no comparison
	NotReached     Outcome = "not-reached"       // what it changes did not get through to the program
	Differs        Outcome = "differs"           // from the reference
	Varies         Outcome = "varies"            // between its own repeats
	InDoubt        Outcome = "in-doubt"          // it differs only in what may not be state
	Crashed        Outcome = "crashed"
	TimedOut       Outcome = "timed-out"
	StoppedEarly   Outcome = "stopped-early"
	NoOutput       Outcome = "nothing-to-compare"
)

// Leg is one way of running the simulation. In JSON an empty text is null.
type Leg struct {
	Name    string
	Status  Status
	Outcome Outcome // "" if it was skipped for want of a tool, or by request
	// Required is false for a leg that may be skipped in a pass, since this
	// machine cannot run it and nobody named it.
	Required           bool
	How                string // it is built and run
	Varies             string // what it changes, such as "the heap"
	Evidence           string // of whether that acted, where a run can show it
	Reason, Remedy     string // of a skip or a failure
	Runs               int
	Ticks              int64
	FirstDivergentTick analysis.Tick
	LastOutput         []string // of a failed run or build

	// A report is for sending, so it has these in place of a How or a Reason that quotes the user's command or a tool's output.
	publicHow, publicReason string
	splitMoment             analysis.Moment // of FirstDivergentTick
}

func orNull[T comparable](v T) *T {
	if v == *new(T) {
		return nil
	}
	return &v
}

func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

// MarshalJSON implements [json.Marshaler].
func (l Leg) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Name       string        `json:"name"`
		Status     Status        `json:"status"`
		Outcome    *Outcome      `json:"outcome"`
		Required   bool          `json:"required"`
		How        string        `json:"how"`
		Varies     *string       `json:"varies"`
		Evidence   *string       `json:"evidence"`
		Reason     *string       `json:"reason"`
		Remedy     *string       `json:"remedy"`
		Runs       int           `json:"runs"`
		Ticks      *int64        `json:"ticks"`
		Tick       analysis.Tick `json:"first_divergent_tick"`
		LastOutput []string      `json:"last_output"`
	}{l.Name, l.Status, orNull(l.Outcome), l.Required, l.How, orNull(l.Varies), orNull(l.Evidence), orNull(l.Reason), orNull(l.Remedy), l.Runs, orNull(l.Ticks), l.FirstDivergentTick, orEmpty(l.LastOutput)})
}

// Group is legs that agree. Its ticks are against the first group.
type Group struct {
	Legs               []string      `json:"legs"`
	LastEqualTick      analysis.Tick `json:"last_equal_tick"`
	FirstDivergentTick analysis.Tick `json:"first_divergent_tick"`
}

// Golden is how the reference leg stands against the golden file.
type Golden struct {
	File string `json:"file"`
	// Status is matches, differs, incomplete, not-compared, updated or not-updated.
	Status string `json:"status"`
	Text   string `json:"text"` // the same in a sentence
}
