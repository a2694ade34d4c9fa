package resultset

import (
	"fmt"

	"github.com/ulplab/ulplab/internal/words"
)

// mostListed is how many different messages of one kind are shown.
const mostListed = 10

// tally counts the jobs that give each of some messages.
type tally struct {
	jobs  int
	texts []string // as they first came
	rows  map[string][]Row
}

func (t *tally) add(row Row, text string) {
	if t.rows == nil {
		t.rows = map[string][]Row{}
	}
	if len(t.rows[text]) == 0 {
		t.texts = append(t.texts, text)
	}
	t.jobs++
	t.rows[text] = append(t.rows[text], row)
}

// sentences names the first job of each message, before a verb for one job or for many.
func (t *tally) sentences(one, many string) (list []string) {
	for _, text := range t.texts[:min(len(t.texts), mostListed)] {
		rows := t.rows[text]
		first := rows[0].job.Label(rows[0].sweep.plan)
		if len(rows) == 1 {
			list = append(list, fmt.Sprintf("The job %s %s %s", first, one, text))
		} else {
			list = append(list, fmt.Sprintf("The job %s and %s %s %s", first, words.Count(len(rows)-1, "other"), many, text))
		}
	}
	return list
}
