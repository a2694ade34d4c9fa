package launch

import (
	"cmp"
	"fmt"

	"github.com/ulplab/ulplab/internal/usage"
	"github.com/ulplab/ulplab/internal/words"
)

// Account is what the runs of a job have done, beside giving its result.
type Account struct {
	usage.Job
	Refused    []Refusal
	Unconfined bool
}

// Add takes in a run.
func (a *Account) Add(in *Folder, end Ending) {
	for _, u := range end.Uses {
		if u.Path != "" {
			a.Looks = append(a.Looks, u.Look)
		}
	}
	a.Folder, a.Unseen = in.Source, cmp.Or(a.Unseen, end.Unseen)
	a.Refused, a.Unconfined = append(a.Refused, end.Refused...), a.Unconfined || end.Unconfined
}

// Notes says where the runs were less than confined and watched.
func (a *Account) Notes() (notes []string) {
	if a.Unconfined {
		notes = append(notes, UnconfinedNote)
	}
	if a.Unseen != "" {
		notes = append(notes, "Not all files that the runs used are known, nor all writes that were refused, since "+a.Unseen+".")
	}
	return notes
}

// CheckUnchanged returns an error if a file that the run used is no longer as it found it.
func (e Ending) CheckUnchanged() error {
	if len(e.Changed) == 0 {
		return nil
	}
	return fmt.Errorf("%s changed after the sweep began; run the sweep again", words.Some(e.Changed))
}
