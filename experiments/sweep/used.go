package sweep

import (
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

// usedDir has the records of what jobs have used. Each is named by its hash, so jobs share them, and writers never differ.
const usedDir = "used"

// usedStore reads and writes those of one sweep's folder. It is safe for concurrent use.
type usedStore struct {
	dir   string
	known sync.Map // of usage.Record, by name
}

func (u *usedStore) path(name string) string {
	return filepath.Join(u.dir, usedDir, filepath.Base(name)+".json")
}

func (u *usedStore) save(r usage.Record) (name string, err error) {
	text, _ := json.Marshal(r) // strings and numbers always marshal
	name = digest(text)
	if !outdir.Exists(u.path(name)) {
		err = outdir.WriteFile(u.path(name), text)
	}
	return name, err
}

func (u *usedStore) load(name string) (r usage.Record, err error) {
	if known, isKnown := u.known.Load(name); isKnown {
		return known.(usage.Record), nil
	}
	text, err := os.ReadFile(u.path(name))
	if err == nil && digest(text) != name {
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

// contents returns the hash of each file in the user's folder that the finished jobs have read.
func (r *Results) contents() map[string]string {
	sums := map[string]string{}
	if p := r.plan.Program; p != nil {
		maps.Copy(sums, p.CodeHashes)
		maps.Copy(sums, p.InputHashes)
	}
	for _, used := range r.usedRecords() {
		maps.Copy(sums, used.Contents())
	}
	return sums
}

// mixedVariables names the variables that were not the same for all finished jobs.
func (r *Results) mixedVariables() (names []string) {
	environments := slices.DeleteFunc(r.usedRecords(), func(used usage.Record) bool { return used.Variables == nil })
	for _, other := range environments {
		names = append(names, unlike(environments[0].Variables, other.Variables)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// usedRecords returns each record of the finished jobs once.
func (r *Results) usedRecords() (records []usage.Record) {
	store, seen := usedStore{dir: r.Dir}, map[string]bool{}
	for _, row := range r.Rows {
		for _, name := range row.result().Used {
			if !seen[name] {
				used, _ := store.load(name) // one that is lost names nothing
				records = append(records, used)
			}
			seen[name] = true
		}
	}
	return records
}

// unlike returns the names whose values differ in two maps, or that only one has.
func unlike(a, b map[string]string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return a[name] == b[name] })
}

// conflicting returns the names that two maps both have, with different values.
func conflicting(a, b map[string]string) []string {
	return slices.DeleteFunc(unlike(a, b), func(name string) bool { return a[name] == "" || b[name] == "" })
}
