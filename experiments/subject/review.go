package subject

import (
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/launch"
)

// Review is what a subject knows of two runs, beyond what their streams show.
type Review struct {
	Caveats
	// Name is the subject's, and Params has the values of each run.
	Name   string
	Params [2]data.Params
	// Text says what was real and what emulated, and how to read the result.
	Text []string

	// These are as in [experiments.Result].
	Checksum   data.Digest
	Provenance data.Provenance
	Launched   *launch.Account
}

// Caveats is the part of a [Review] that still holds when the traces are compared in another way.
type Caveats struct {
	// Doubts are reasons why agreement would not answer what the runs were set up to ask.
	Doubts []string `json:"doubts,omitempty"`
	// Warnings could mislead a reader, though they leave the verdict alone. Notes say how the runs were made.
	Warnings []string `json:"warnings,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	// Final has the largest distance in each column at the last tick, if the subject knows it.
	Final []Distance `json:"final,omitempty"`
}

// Distance is how far two runs are apart in one column.
type Distance struct {
	Field string  `json:"field"`
	Max   float64 `json:"max"`
}

// Differing returns the parameters in which the second run differs from the first, with the second's values.
func (r Review) Differing() (differing data.Params) {
	for _, p := range r.Params[1] {
		if r.Params[0].Get(p.Name) != p.Value {
			differing = append(differing, p)
		}
	}
	return differing
}

// Contrast returns a clause such as "sum is ordered in A and tree in B".
func (r Review) Contrast() string {
	var clauses []string
	for _, p := range r.Differing() {
		clauses = append(clauses, fmt.Sprintf("%s is %s in A and %s in B", p.Name, r.Params[A].Get(p.Name), p.Value))
	}
	return strings.Join(clauses, "; ")
}
