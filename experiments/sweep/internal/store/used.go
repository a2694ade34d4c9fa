package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/usage"
)

// UsedDir has the records of what jobs have used. Each is named by its hash, so jobs share them, and writers never differ.
const UsedDir = "used"

// Used reads and writes those of one sweep's folder. It is safe for concurrent use.
type Used struct {
	Dir   string
	known sync.Map // of usage.Record, by name
}

func (u *Used) path(name string) string {
	return filepath.Join(u.Dir, UsedDir, filepath.Base(name)+".json")
}

func (u *Used) Save(r usage.Record) (name string, err error) {
	text, _ := json.Marshal(r) // strings and numbers always marshal
	name = Digest(text)
	if !outdir.Exists(u.path(name)) {
		err = outdir.WriteFile(u.path(name), text)
	}
	return name, err
}

func (u *Used) Load(name string) (r usage.Record, err error) {
	if known, isKnown := u.known.Load(name); isKnown {
		return known.(usage.Record), nil
	}
	text, err := os.ReadFile(u.path(name))
	if err == nil && Digest(text) != name {
		os.Remove(u.path(name)) // so that the next run of its jobs writes it again
		err = fmt.Errorf("%s is damaged", u.path(name))
	}
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err == nil {
		u.known.Store(name, r)
	}
	return r, err
}

// Contents returns the hash of each file in the user's folder that the finished jobs of a grid have read.
func (l *Ledger) Contents(p *Plan) map[string]string {
	sums := map[string]string{}
	if p.Hashed != nil {
		maps.Copy(sums, p.Hashed.CodeHashes)
		maps.Copy(sums, p.Hashed.InputHashes)
	}
	for _, used := range l.usedRecords(p) {
		maps.Copy(sums, used.Contents())
	}
	return sums
}

// MixedVariables names the variables that were not the same for all finished jobs.
func (l *Ledger) MixedVariables(p *Plan) (names []string) {
	environments := slices.DeleteFunc(l.usedRecords(p), func(used usage.Record) bool { return used.Variables == nil })
	for _, other := range environments {
		names = append(names, Unlike(environments[0].Variables, other.Variables)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// usedRecords returns each record of the finished jobs once.
func (l *Ledger) usedRecords(p *Plan) (records []usage.Record) {
	store, seen := Used{Dir: l.Dir}, map[string]bool{}
	for i := range p.Size() {
		for _, name := range cmp.Or(l.Best(p.Job(i).ID), &Record{}).Used {
			if !seen[name] {
				used, _ := store.Load(name) // one that is lost names nothing
				records = append(records, used)
			}
			seen[name] = true
		}
	}
	return records
}

// Unlike returns the names whose values differ in two maps, or that only one has.
func Unlike(a, b map[string]string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return a[name] == b[name] })
}
