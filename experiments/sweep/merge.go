package sweep

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/experiments/sweep/resultset"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
)

// Merge copies the jobs and traces of several folders into out, which may be one
// of them, and writes its results. They must sweep the same parameters of the
// same code. Jobs whose checksums differ between them are counted as conflicts.
func Merge(out string, dirs ...string) (*Results, error) {
	if store.IsSweep(out) {
		dirs = append([]string{out}, dirs...)
	}
	var merged *store.Plan
	contents := map[string]string{}
	for _, dir := range dirs {
		p, ledger, err := store.Open(dir)
		if err != nil {
			return nil, err
		}
		files := ledger.Contents(p)
		if merged == nil {
			merged = p
		}
		sameNames := slices.EqualFunc(p.Axes, merged.Axes, func(a, b store.Column) bool { return a.Name == b.Name })
		if !sameNames && p.Experiment == merged.Experiment {
			return nil, fmt.Errorf("%s and %s have different keys: give repeats, replicate or seed, and each b.NAME to both or to neither, and give them models with the same parameters", dirs[0], dir)
		}
		if p.Experiment != merged.Experiment || p.Code != merged.Code || p.About.Measuring != merged.About.Measuring {
			return nil, fmt.Errorf("%s sweeps %s with the code %s, and %s sweeps %s with %s; a merge needs the same code", dirs[0], merged.Experiment, merged.Code, dir, p.Experiment, p.Code)
		}
		if p.Format != merged.Format {
			return nil, fmt.Errorf("%s and %s are from different releases of ulplab, which know a job in different ways", dirs[0], dir)
		}
		if changed := conflicting(contents, files); len(changed) > 0 {
			const format = "%s and %s ran with different contents of %s; a merge needs the same files, and sweep compare takes different ones"
			return nil, fmt.Errorf(format, dirs[0], dir, words.Some(changed))
		}
		maps.Copy(contents, files)
		if p.Hashed != nil {
			maps.Copy(merged.Hashed.CodeHashes, p.Hashed.CodeHashes)
		}
		for k, c := range p.Axes {
			into := &merged.Axes[k]
			if c.Follows != into.Follows {
				return nil, fmt.Errorf("%s is left to each model's default in only one of %s and %s; give it to both or to neither", c.Name, dirs[0], dir)
			}
			into.SetValues(slices.Concat(into.Values, c.Values))
			maps.Copy(into.Defaults, c.Defaults)
		}
	}
	if merged == nil || merged.Size() > MaxJobs {
		return nil, fmt.Errorf("a merge needs at least one sweep, and at most %d jobs", MaxJobs)
	}
	if err := store.CheckFolder(out, merged.Experiment); err != nil {
		return nil, err
	}
	release, err := store.Claim(out, merged, 0, 0)
	if err != nil {
		return nil, err
	}
	defer release()
	for _, dir := range dirs {
		if outdir.Same(dir, out) {
			continue
		}
		copyAll := func(name string) error { return copyTree(filepath.Join(dir, name), filepath.Join(out, name)) }
		if err := errors.Join(copyTraces(dir, out), copyAll(store.UsedDir), copyAll(store.JournalDir)); err != nil {
			return nil, err
		}
	}
	ledger, err := store.ReadLedger(out)
	if err != nil {
		return nil, err
	}
	r := resultset.Of(merged, ledger)
	if err := r.Write(); err != nil {
		return nil, err
	}
	if mixed := ledger.MixedVariables(merged); len(mixed) > 0 { // machines differ in some, so it is no error
		r.Warnings = append(r.Warnings, fmt.Sprintf("The jobs ran with different values of %s. If the program reads any of those, their results do not belong together.", words.Some(mixed)))
	}
	return r, nil
}

// copyTraces takes a job's traces whole from the folder that kept the most.
func copyTraces(from, to string) error {
	jobs, _ := os.ReadDir(filepath.Join(from, store.TraceDir)) // there may be none
	for _, job := range jobs {
		target := filepath.Join(to, store.TraceDir, job.Name())
		have, _ := outdir.Files(target) // none, if it is not there
		if offered, _ := outdir.Files(filepath.Join(from, store.TraceDir, job.Name())); len(offered) <= len(have) {
			continue
		}
		if err := copyTree(filepath.Join(from, store.TraceDir, job.Name()), target+outdir.Staging); err != nil {
			return err
		}
		if err := errors.Join(os.RemoveAll(target), os.Rename(target+outdir.Staging, target)); err != nil {
			return err
		}
	}
	return nil
}

// copyTree copies each file, unless the copy is as long already: journals only grow.
func copyTree(from, to string) error {
	if !outdir.Exists(from) {
		return nil
	}
	files, err := outdir.Files(from)
	for _, name := range files {
		err = errors.Join(err, copyFile(filepath.Join(from, name), filepath.Join(to, name)))
	}
	return err
}

func copyFile(from, to string) error {
	f, err := os.Open(from)
	if err != nil {
		return err
	}
	defer f.Close()
	source, err := f.Stat()
	if have, missing := os.Stat(to); err != nil || missing == nil && have.Size() >= source.Size() {
		return err
	}
	return outdir.Write(to, func(w io.Writer) error {
		_, err := io.Copy(w, f)
		return err
	})
}

// conflicting returns the names that two maps both have, with different values.
func conflicting(a, b map[string]string) []string {
	return slices.DeleteFunc(store.Unlike(a, b), func(name string) bool { return a[name] == "" || b[name] == "" })
}
