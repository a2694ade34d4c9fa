package inquiry

// Reach says whether what a leg changes got through to the program.
type Reach int

// The three states of a leg.
const (
	Acted     Reach = iota // so it is a comparison
	Idle                   // the program has nothing for it to act on, so it counts for nothing
	Unreached              // the program may have, so there is no pass
)

// Evidence is what a run shows of its leg's reach. Its texts are clauses.
type Evidence struct {
	Reach        Reach
	Text, Remedy string
}
