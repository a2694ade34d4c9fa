package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
)

// PlanFile and TraceDir are in a sweep's folder. The second has a folder for each job.
const (
	planFile = "sweep.json"
	TraceDir = "traces"
)

// IsSweep reports whether dir looks like a sweep's folder.
func IsSweep(dir string) bool { return outdir.Exists(filepath.Join(dir, planFile)) }

// ReadPlan reads the plan in a folder, in any format.
func ReadPlan(dir string) (*Plan, error) {
	path := filepath.Join(dir, planFile)
	text, err := textfile.Read(path, 256<<20)
	if err != nil {
		return nil, err
	}
	p := new(Plan)
	err = json.Unmarshal(text, p)
	switch {
	case p.Format > Format:
		return nil, fmt.Errorf("%s was written by a newer ulplab: it has sweep format %d, and this version reads up to format %d", path, p.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	case !p.isWhole():
		return nil, fmt.Errorf("%s does not describe a ulplab sweep", path)
	}
	return p, p.migrate()
}

func (p *Plan) isWhole() bool {
	hasHashes := p.Hashed != nil && p.Hashed.CodeHashes != nil
	fitsFormat := p.Format >= 1 && (p.Format == 2 && hasHashes || p.Format != 2 && p.Hashed == nil)
	return fitsFormat && p.Size() >= 1 && p.Size() <= MaxJobs && p.Traces.Rank() >= 0
}

// Write puts the plan into a folder.
func (p *Plan) Write(dir string) error {
	text, _ := json.MarshalIndent(p, "", " ") // strings always marshal
	return outdir.WriteFile(filepath.Join(dir, planFile), append(text, '\n'))
}

// CheckFolder refuses a folder that holds anything but a sweep of this experiment.
func CheckFolder(dir, experiment string) error {
	if dir == "" {
		return errors.New("a sweep needs a folder to write to; give --out")
	}
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil
	case err != nil:
		return err
	case IsSweep(dir):
		old, err := ReadPlan(dir)
		if err == nil && old.Experiment != experiment {
			return fmt.Errorf("%s holds a sweep of %s, not of %s; choose another folder", dir, old.Experiment, experiment)
		}
		return err
	case slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".ulplab-") }):
		return fmt.Errorf("%s holds files that are not a ulplab sweep; choose a new or empty folder", dir)
	}
	return nil
}

// Claim writes the plan, and keeps out a second sweep that would run the same
// share of it. Other shards may work in the folder meanwhile.
func Claim(dir string, p *Plan, shard, shards int) (release func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	lock, err := outdir.TryLock(filepath.Join(dir, fmt.Sprintf(".ulplab-sweep-%d-%d.lock", shard, shards)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	release = func() { outdir.Release(lock) }
	if err := p.Write(dir); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// Open reads a sweep's folder.
func Open(dir string) (*Plan, *Ledger, error) {
	if outdir.Exists(dir) && !IsSweep(dir) {
		return nil, nil, fmt.Errorf("%s is not the folder of a sweep: it has no %s", dir, planFile)
	}
	p, err := ReadPlan(dir)
	if err != nil {
		return nil, nil, err
	}
	l, err := ReadLedger(dir)
	return p, l, err
}
