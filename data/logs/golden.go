package logs

import (
	"context"
	"errors"
	"fmt"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// goldenRuns returns the run of a golden file that was picked, or all.
func (s *Set) goldenRuns(p pick) (runs []data.Stream, err error) {
	outputs := 1
	for _, f := range s.files {
		outputs = max(outputs, len(f.Order.Runs))
	}
	p.golden.SplitText(outputs)
	all := p.golden.Runs
	if p.run > len(all) {
		return nil, fmt.Errorf("%s holds %s, so there is no #%d", p.name, words.Count(len(all), "run"), p.run)
	}
	for i := range all {
		if p.run == 0 || p.run == i+1 {
			runs = append(runs, p.golden.Stream(i, p.name))
		}
	}
	return runs, nil
}

// condense makes the other runs comparable with those of a golden file, if there is one: run k of each path with its run k.
func (s *Set) condense(ctx context.Context, picks []pick, origins []origin) error {
	var goldens []data.Stream
	path := -1
	for i, o := range origins {
		if picks[o.path].golden == nil {
			continue
		}
		if path >= 0 && path != o.path {
			return errors.New("a comparison takes only one golden file")
		}
		goldens, path = append(goldens, s.Runs[i]), o.path
	}
	if path < 0 {
		return nil
	}
	p, nth := picks[path], make([]int, len(picks))
	for i, o := range origins {
		k := nth[o.path]
		nth[o.path]++
		if o.path == path {
			continue
		}
		of := min(k, len(goldens)-1)
		s.Runs[i] = trim(p.golden.Condense(ctx, of+max(p.run-1, 0), s.Runs[i]), s.settings)
		if runs := s.RunsOfPath[o.path]; runs != len(goldens) {
			s.Runs[i] = doubted{s.Runs[i], fmt.Sprintf("Its file holds %s, and %s holds %d.", words.Count(runs, "run"), p.name, len(goldens))}
		}
	}
	return nil
}

// doubted is a run with one more doubt.
type doubted struct {
	data.Stream
	doubt string
}

func (d doubted) Info() data.Info {
	info := d.Stream.Info()
	info.Doubts = append([]string{d.doubt}, info.Doubts...)
	return info
}
