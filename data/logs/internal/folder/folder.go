// Package folder lists the files of a run that is a folder or a pattern, and reads their steps from their names.
package folder

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MaxFiles is the limit of one run.
const MaxFiles = 1 << 20

// File is one of a run's files.
type File struct {
	Path string
	Name string // below the folder, with slashes
	// Series tells it from the files that hold other things, as "dens" does from "velo". It is "" if there is only one.
	Series string
	// Step is the number in its name that counts the steps, or "".
	Step string
	// Piece has the other numbers that change from name to name, such as a rank.
	Piece string

	numbers []number
	step    float64
}

// Listing is the files of a run.
type Listing struct {
	// Files are ordered by step, then by piece, then by series.
	Files []File
	// Others are the files that stand beside the run, as a log or an input does.
	Others []File
}

// Is reports whether a path is a folder, or a pattern that is not the name of a file.
func Is(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return strings.ContainsAny(path, "*?[")
	}
	return info.IsDir()
}

// Rules is what the reader knows.
type Rules struct {
	// Rank says how surely a word before a number labels the step: above 0 if it may, and below if it labels a rank or the like.
	Rank func(label string) int
	// Ignores reports whether to pass over a file, by its name.
	Ignores func(name string) bool
	// Prefers is asked of the first file of each series. If it holds for some, the rest are Others.
	Prefers func(path string) bool
}

// List finds the files below a folder, or those that a pattern matches and those below the folders that it matches.
func List(path string, rules Rules) (*Listing, error) {
	files, err := find(path)
	if err != nil {
		return nil, err
	}
	series := map[string][]File{}
	for _, f := range slices.DeleteFunc(files, func(f File) bool { return rules.Ignores(f.Name) }) {
		var outline string
		outline, f.numbers = parseName(f.Name)
		series[outline] = append(series[outline], f)
	}
	l, outlines := new(Listing), slices.Sorted(maps.Keys(series))
	// narrow keeps the series that pass a test, and reports whether any does. Otherwise it keeps all.
	narrow := func(passes func(files []File) bool) bool {
		passing := slices.DeleteFunc(slices.Clone(outlines), func(outline string) bool { return !passes(series[outline]) })
		if len(passing) > 0 {
			outlines = passing
		}
		return len(passing) > 0
	}
	hasMany := narrow(func(files []File) bool { return len(files) > 1 })
	narrow(func(files []File) bool { return rules.Prefers(files[0].Path) })
	for i, name := range seriesNames(outlines) {
		assign(series[outlines[i]], name, rules.Rank, hasMany)
		l.Files = append(l.Files, series[outlines[i]]...)
		delete(series, outlines[i])
	}
	l.Others = slices.Concat(slices.Collect(maps.Values(series))...)
	slices.SortStableFunc(l.Files, func(a, b File) int { return cmp.Or(cmp.Compare(a.step, b.step), strings.Compare(a.Piece, b.Piece)) })
	return l, nil
}

func find(path string) (files []File, err error) {
	roots, base := []string{path}, path
	if _, err := os.Stat(path); err != nil {
		base = filepath.Dir(path[:strings.IndexAny(path, "*?[")] + "x")
		roots, err = filepath.Glob(path)
		if err != nil {
			return nil, err
		}
		if len(roots) == 0 {
			return nil, errors.New("no file has that name, or matches it as a pattern")
		}
	}
	for _, root := range roots {
		if files, err = walk(files, root, base, 0); err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, errors.New("the folder has no files")
	}
	return files, nil
}

// walk adds a file, or those below a folder. It follows links, and passes over hidden files.
func walk(files []File, path, base string, depth int) ([]File, error) {
	const deepest = 16
	name, err := filepath.Rel(base, path)
	if err != nil || name != "." && strings.HasPrefix(filepath.Base(name), ".") {
		return files, err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is a link to nothing", name)
	case err != nil:
		return nil, err
	case len(files) == MaxFiles || depth > deepest:
		return nil, fmt.Errorf("it has more than the limit of %d files, or of %d levels of folders", MaxFiles, deepest)
	case info.Mode().IsRegular():
		return append(files, File{Path: path, Name: filepath.ToSlash(name)}), nil
	case !info.IsDir():
		return nil, fmt.Errorf("%s is a pipe or a device, and not a file", name)
	}
	entries, err := os.ReadDir(path)
	for i := 0; i < len(entries) && err == nil; i++ {
		files, err = walk(files, filepath.Join(path, entries[i].Name()), base, depth+1)
	}
	return files, err
}

// Gaps says where a step has fewer files of a series than the steps on both sides of it have, or returns "".
func (l *Listing) Gaps() string {
	counts, steps := map[string][]int{}, map[string][]File{}
	for _, f := range l.Files {
		if n := len(steps[f.Series]); n == 0 || steps[f.Series][n-1].step != f.step {
			steps[f.Series], counts[f.Series] = append(steps[f.Series], f), append(counts[f.Series], 0)
		}
		counts[f.Series][len(counts[f.Series])-1]++
	}
	for _, series := range slices.Sorted(maps.Keys(counts)) {
		list := counts[series]
		for i := 1; i < len(list); i++ {
			if list[i] < list[i-1] && (i == len(list)-1 || list[i] < list[i+1]) {
				return fmt.Sprintf("It has %d of the files like %s, and %d at the step before, so some may be missing.", list[i], steps[series][i].Name, list[i-1])
			}
		}
	}
	return ""
}
