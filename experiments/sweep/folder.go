package sweep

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

const planFile = "sweep.json"

// IsSweep reports whether dir looks like a sweep's folder.
func IsSweep(dir string) bool { return outdir.Exists(filepath.Join(dir, planFile)) }

func readPlan(path string) (*plan, error) {
	text, err := textfile.Read(path, 256<<20)
	if err != nil {
		return nil, err
	}
	p := new(plan)
	err = json.Unmarshal(text, p)
	switch {
	case p.Format > programFormat:
		return nil, fmt.Errorf("%s was written by a newer ulplab: it has sweep format %d, and this version reads up to format %d", path, p.Format, programFormat)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	case !p.isWhole():
		return nil, fmt.Errorf("%s does not describe a ulplab sweep", path)
	}
	return p, nil
}

func (p *plan) isWhole() bool {
	hasHashes := p.Program != nil && p.Program.CodeHashes != nil
	fitsFormat := p.Format == format && p.Program == nil || p.Format == hashedFormat && hasHashes || p.Format == programFormat && p.Program != nil
	return fitsFormat && p.size() >= 1 && p.size() <= MaxJobs && p.Traces.rank() >= 0
}

func (p *plan) write(path string) error {
	text, _ := json.MarshalIndent(p, "", " ") // strings always marshal
	return outdir.WriteFile(path, append(text, '\n'))
}

// checkFolder refuses a folder that holds anything but a sweep of this experiment.
func checkFolder(dir, experiment string) error {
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
		old, err := readPlan(filepath.Join(dir, planFile))
		if err == nil && old.Experiment != experiment {
			return fmt.Errorf("%s holds a sweep of %s, not of %s; choose another folder", dir, old.Experiment, experiment)
		}
		return err
	case slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".ulplab-") }):
		return fmt.Errorf("%s holds files that are not a ulplab sweep; choose a new or empty folder", dir)
	}
	return nil
}

// claim writes the plan, and keeps out a second sweep that would run the same
// share of it. Other shards may work in the folder meanwhile.
func claim(dir string, p *plan, shard Shard) (release func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	lock, err := outdir.TryLock(filepath.Join(dir, fmt.Sprintf(".ulplab-sweep-%d-%d.lock", shard.Index, shard.Of)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	release = func() { outdir.Release(lock) }
	if err := p.write(filepath.Join(dir, planFile)); err != nil {
		release()
		return nil, err
	}
	return release, nil
}
