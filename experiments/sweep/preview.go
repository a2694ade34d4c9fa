package sweep

import "github.com/ulplab/ulplab/data"

// Preview is what a sweep would do.
type Preview struct {
	Jobs  int       `json:"jobs"`
	ToRun []Planned `json:"to_run"`
	Bytes int64     `json:"estimated_bytes"` // for those, roughly
	// Changed lists the files, and the variables after a $, that have put finished jobs out of date.
	Changed []string `json:"changed"`
}

// Planned is a job that would run.
type Planned struct {
	Job    string      `json:"job"`
	Params data.Params `json:"params"`
	Label  string      `json:"-"` // those of Params that are swept
}

// Preview lists the jobs that Run would run.
func (s *Sweep) Preview() Preview {
	const journalLine, curve, traceFiles, hashRow, stateRow, mostWithState = 1500, 10_000, 12_000, 45, 32, 8
	p, runs := Preview{Jobs: s.plan.Size(), ToRun: []Planned{}}, float64(max(s.experiment.Runs, 1))
	bytes, found := 0.0, s.audit()
	s.ledger.Enter(found.reviews, false) // only writing can fail
	p.Changed = append([]string{}, found.changed...)
	for _, i := range s.missing() {
		j := s.plan.Job(i)
		if s.remeasurable(j) != nil {
			continue
		}
		p.ToRun = append(p.ToRun, Planned{j.ID, j.Own(s.plan), j.Label(s.plan)})
		ticks, rows := s.size(j)
		bytes += journalLine
		if s.experiment.Runs == 2 {
			bytes += curve
		}
		if s.plan.Traces != None {
			bytes += runs * (traceFiles + hashRow*ticks)
		}
		if s.plan.Traces == All {
			bytes += min(runs, mostWithState) * stateRow * rows
		}
	}
	p.Bytes = int64(min(bytes, 1e18))
	return p
}
