package sweep

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/usage"
)

// A finished job counts only while all that it used is as it was. Where that cannot be known, it is in
// doubt: one of the jobs with the same doubt runs again, and the rest count only if its result is the same.

// audit is what a look at the finished jobs has found.
type audit struct {
	reviews []store.Review // that change what counts
	changed []string       // the files and variables that have put jobs out of date
	doubts  []*doubt
}

// doubt is a reason that some jobs share.
type doubt struct {
	key, why string
	records  []*store.Record
}

// auditor remembers what it has found of each record of use.
type auditor struct {
	*Sweep
	audit
	present usage.Present
	found   map[usedOn]usage.Findings
	byKey   map[string]*doubt
}

type usedOn struct {
	name          string
	isThisMachine bool
}

// unwatched is the key of the doubt about runs whose files are not all known.
const unwatched = "unwatched"

// audit holds the finished jobs of the grid against the present.
func (s *Sweep) audit() audit {
	if s.experiment.Version == experiments.BuiltIn { // it reads nothing but its parameters
		return audit{}
	}
	a := &auditor{Sweep: s, found: map[usedOn]usage.Findings{}, byKey: map[string]*doubt{}}
	a.present = usage.Present{Variables: usage.Environment().Variables, Hashes: &s.hashes}
	if pool := s.experiment.Pool; pool != nil {
		a.present.Folder, _ = launch.RealPath(pool.Copy.Source) // without it, every file has changed
	}
	for i := range s.plan.Size() {
		j := s.plan.Job(i)
		if s.options.Shard.has(i) {
			a.auditJob(j.ID)
			a.auditJob(s.sourceOfTraces(j))
		} else {
			a.auditOthers(j.ID)
		}
	}
	slices.Sort(a.changed)
	a.changed = slices.Compact(a.changed)
	return a.audit
}

func (a *auditor) auditJob(id string) {
	var changed []string
	var latest *store.Record
	for _, r := range a.ledger.Successes(id) {
		was := a.ledger.ReviewOf(r)
		if was.Refuted {
			continue
		}
		changed = a.changesOf(r)
		if isOutdated := len(changed) > 0; isOutdated != was.Outdated {
			a.reviews = append(a.reviews, store.Review{Of: r.Key(), Outdated: isOutdated})
		}
		if len(changed) == 0 {
			latest = r
		}
	}
	if latest == nil {
		a.changed = append(a.changed, changed...)
	} else {
		a.noteDoubt(latest)
	}
}

// auditOthers looks at the job of another shard, which may rightly have other variables.
func (a *auditor) auditOthers(id string) {
	for _, r := range a.ledger.Standing(id) {
		if slices.ContainsFunc(a.changesOf(r), func(name string) bool { return !usage.IsVariable(name) }) {
			a.reviews = append(a.reviews, store.Review{Of: r.Key(), Outdated: true})
		}
	}
}

func (a *auditor) changesOf(r *store.Record) (changed []string) {
	if r.Refused != "" && !slices.Equal(r.Allowed, a.plan.AllowWrite) {
		changed = append(changed, "--allow-write")
	}
	for _, name := range r.Used {
		changed = append(changed, a.findings(name, r).Changed...)
	}
	return changed
}

func (a *auditor) findings(name string, of *store.Record) usage.Findings {
	key := usedOn{name, of.Host == thisHost()}
	found, isKnown := a.found[key]
	if isKnown {
		return found
	}
	used, err := a.used.Load(name)
	found = a.present.Review(used, key.isThisMachine)
	if err != nil {
		found.Changed = []string{"the record of what they used"}
	}
	a.found[key] = found
	return found
}

// noteDoubt groups a record with those that used the same files, if the doubt is about one of those.
func (a *auditor) noteDoubt(r *store.Record) {
	key, why := "", ""
	if len(r.Used) == 0 {
		key, why = unwatched, "a job in the sweep's own process cannot be watched"
	}
	for _, name := range r.Used {
		used, _ := a.used.Load(name) // it has been read
		if doubts := a.findings(name, r).Doubts; len(doubts) > 0 {
			key, why = key+name, doubts[0]
		} else if used.Unseen != "" && key == "" {
			key, why = unwatched, used.Unseen
		}
	}
	if key == "" {
		return
	}
	if a.byKey[key] == nil {
		a.byKey[key] = &doubt{key: key, why: why}
		a.doubts = append(a.doubts, a.byKey[key])
	}
	a.byKey[key].records = append(a.byKey[key].records, r)
}

// sample returns the job to run again. It is the oldest, so that one which has just been run does not vouch for the rest.
func (d *doubt) sample() *store.Record { return slices.MinFunc(d.records, store.ByTime) }

// setAside returns the reviews by which a run of a job no longer counts, nor any before it.
func (s *Sweep) setAside(latest *store.Record, isRefuted bool) (reviews []store.Review) {
	for _, r := range s.ledger.Successes(latest.ID) {
		if r.Time <= latest.Time {
			reviews = append(reviews, store.Review{Of: r.Key(), Outdated: true, Refuted: isRefuted || s.ledger.ReviewOf(r).Refuted})
		}
	}
	return reviews
}

// judge compares the samples with their new runs. Unless all agree, it returns the reviews that set every job in doubt aside, and why.
func (s *Sweep) judge(doubts []*doubt) (reviews []store.Review, why string) {
	isRefuted := false
	for _, d := range doubts {
		was := d.sample()
		now := s.ledger.Best(was.ID)
		if now == nil || now.Error != "" {
			why = cmp.Or(why, d.why)
		} else if !agrees(was, now) {
			why, isRefuted = d.why, true
		}
	}
	for i := 0; i < len(doubts) && why != ""; i++ {
		for _, r := range doubts[i].records {
			reviews = append(reviews, s.setAside(r, isRefuted)...)
		}
	}
	return reviews, why
}

// agrees reports whether two runs of a job have the same result. Of one that measures scheduling or time, only the checksum can repeat.
func agrees(was, now *store.Record) bool {
	if now.Exclusive && was.Checksum != "" {
		return was.Checksum == now.Checksum
	}
	result := func(r *store.Record) string {
		text, _ := json.Marshal(store.Record{Metrics: r.Metrics, Outcome: r.Outcome, Checksum: r.Checksum, LastTick: r.LastTick, Curve: r.Curve}) // it was read as JSON
		return string(text)
	}
	return result(was) == result(now)
}
