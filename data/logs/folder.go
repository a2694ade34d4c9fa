package logs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/arrayfile"
	"github.com/ulplab/ulplab/data/logs/internal/arrays"
	"github.com/ulplab/ulplab/data/logs/internal/folder"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/internal/words"
)

// readFolder reads the files of a folder or a pattern as one run. Where some are arrays, those are the run.
func (s *Set) readFolder(ctx context.Context, p *pick) error {
	f, isArrays := p.file, false
	prefers := func(path string) bool {
		has := hasArrays(ctx, path)
		isArrays = isArrays || has
		return has
	}
	listing, err := folder.List(p.path, folder.Rules{Rank: s.settings.RankAsStep, Ignores: f.IgnoresFile, Prefers: prefers})
	if err != nil {
		return err
	}
	for _, m := range slices.Concat(listing.Files, listing.Others) {
		if dir := filepath.Dir(m.Path); filepath.Ext(m.Path) == ".arrow" && trace.IsTrace(dir) {
			return fmt.Errorf("it is not a trace, but there are traces in %s", filepath.Dir(dir))
		}
	}
	if p.others, err = hashFiles(ctx, listing.Others); err != nil {
		return err
	}
	if gap := listing.Gaps(); gap != "" {
		f.Doubts = append(f.Doubts, gap)
	}
	switch {
	case len(listing.Files) == 0:
		return errors.New("--ignore leaves nothing of it to compare")
	case len(listing.Files) == 1 && listing.Files[0].Step == "":
		return s.readAlone(ctx, p, listing.Files[0].Path)
	}
	var members []arrays.Member
	for _, m := range listing.Files {
		if info, err := os.Stat(m.Path); err == nil && info.Size() == 0 {
			f.Doubts = append(f.Doubts, m.Name+" is empty.")
			continue
		}
		if !isArrays {
			err = f.BeginMember(m)
		}
		var dataset *arrayfile.Dataset
		if err == nil {
			dataset, err = s.readFile(ctx, f, m.Path)
		}
		if err == nil && isArrays != (dataset != nil) {
			err = errors.New("it is not of the same kind as the other files like it")
		}
		if err == nil && f.Counting == data.ByLine && m.Step+m.Piece == "" {
			return fmt.Errorf("it is not a trace, and its %s has neither ticks nor a step in its name; a quoted pattern picks some of a folder's files", m.Name)
		}
		if err != nil {
			return fmt.Errorf("%s: %w; a quoted pattern picks some of a folder's files", m.Name, err)
		}
		members = append(members, arrays.Member{File: m, Dataset: dataset})
	}
	if isArrays {
		p.arrays, err = arrays.NewSource(ctx, f, members)
		return err
	}
	f.EndMembers()
	return nil
}

// hasArrays reports whether a file starts as one of arrays does.
func hasArrays(ctx context.Context, path string) bool {
	raw, err := os.Open(path)
	if err != nil {
		return false
	}
	defer raw.Close()
	in, err := lineio.OpenInput(ctx, raw)
	return err == nil && arrayfile.Is(in.Head)
}

// hashFiles returns the hash of each file, by its name.
func hashFiles(ctx context.Context, files []folder.File) (map[string]xxh3.Uint128, error) {
	hashes := map[string]xxh3.Uint128{}
	for _, m := range files {
		raw, err := os.Open(m.Path)
		if err != nil {
			return nil, err
		}
		h := xxh3.New()
		_, err = io.Copy(h, raw)
		raw.Close()
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		hashes[m.Name] = h.Sum128()
	}
	return hashes, nil
}

// accountForOthers doubts a folder's run for each file beside it that some other run does not have byte for byte.
func accountForOthers(p pick, all []pick) {
	var equal, unequal []string
	for _, name := range slices.Sorted(maps.Keys(p.others)) {
		lacksIt := func(other pick) bool { return other.others[name] != p.others[name] }
		if len(all) > 1 && !slices.ContainsFunc(all, lacksIt) {
			equal = append(equal, name)
		} else {
			unequal = append(unequal, name)
		}
	}
	f := p.file
	if len(equal) > 0 {
		f.Note("Beside its series of files it has %s, which the runs have byte for byte alike.", words.Some(equal))
	}
	if len(unequal) > 0 {
		const format = "Beside its series of files it has %s, which not all runs have byte for byte alike. That was not read; compare it on its own."
		f.Doubts, f.Settling = append(f.Doubts, fmt.Sprintf(format, words.Some(unequal))), append(f.Settling, unequal...)
	}
}
