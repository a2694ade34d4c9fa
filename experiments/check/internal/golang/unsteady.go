package golang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/gosource"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// Unsteady implements [inquiry.Toolchain].
func (t *Toolchain) Unsteady(ctx context.Context, leg runs.Side, f inquiry.Finding) error {
	source, err := t.source()
	if err != nil || t.forced == nil { // so nothing has been ruled out
		t.Findings = append(t.Findings, f)
		return inquiry.IgnoreUndecided(err)
	}
	t.Progress("running the race detector")
	races, err := t.races(ctx, source, leg.Program)
	switch {
	case errors.Is(err, inquiry.ErrUndecided):
		t.Note("Whether there is a data race is unknown, since %v.", err)
	case err != nil:
		return err
	case len(races) == 0:
		f.Evidence += " The race detector reports nothing."
	}
	for _, r := range races {
		t.Findings = append(t.Findings, inquiry.Finding{
			Kind: inquiry.RunToRun, Mechanism: inquiry.DataRace, Position: r[0].Position, Source: source.Line(r[0].Position),
			Legs: f.Legs, Tick: f.Tick,
			Evidence: fmt.Sprintf("The race detector reports a %s here, and a %s at %v in another goroutine.", r[0].What, r[1].What, r[1].Position),
			Advice:   "That a race is what changes the output was not shown. Give each goroutine its own part to write, and combine the parts in a fixed order.",
		})
	}
	f.Evidence += " Forcing map order, the clock, random numbers and select showed no line."
	f.Advice = "The order of goroutines, addresses and what comes from outside the program remain. " +
		"Gather results by index and not as they finish, and order objects by an id. If what differs is only incidental, --ignore leaves it out."
	f.Candidates = slices.Concat(t.forced.loose, source.Candidates())
	t.Findings = append(t.Findings, f)
	return nil
}

// race is two accesses, each a read or a write.
type race [2]inquiry.Place

// races runs the user's own source under the race detector. The hooks' locks would hide races from it.
func (t *Toolchain) races(ctx context.Context, source *gosource.Program, p runs.Program) ([]race, error) {
	path, _, err := t.build(ctx, t.platforms[0], recipe{Variant: gobuild.Variant{GoFlags: []string{"-race"}}})
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(t.Scratch(), "races")
	if err != nil {
		return nil, err
	}
	const fewestWorkers = 4
	p = p.At(path).With(fmt.Sprintf(`GORACE=log_path="%s" exitcode=0 atexit_sleep_ms=0`, filepath.Join(dir, "log")))
	p.Workers, p.OneCore = max(p.Workers, fewestWorkers), false
	_, failed, err := t.Attempt(ctx, p)
	if err != nil {
		return nil, err
	}
	logs, _ := os.ReadDir(dir) // it was made above
	var report []byte
	for _, log := range logs {
		text, _ := os.ReadFile(filepath.Join(dir, log.Name())) // an unread log reports no race
		report = append(report, text...)
	}
	packages := t.packages(ctx, t.platforms[0])
	found := readRaces(string(report), func(printed string) (string, bool) {
		path := gobuild.Resolve(printed, "", packages)
		return path, source.Has(path)
	})
	if len(found) == 0 && failed != nil {
		return nil, fmt.Errorf("%w: under the race detector %s", inquiry.ErrUndecided, failed.Reason)
	}
	return found, nil
}

var (
	access = regexp.MustCompile(`(?mi)^(?:previous )?(?:atomic )?(read|write) at 0x\w+ by .*:\n((?:  .*\n)+)`)
	frame  = regexp.MustCompile(`(?m)^      (.*):(\d+)(?: \+0x\w+)?$`)
)

// readRaces gives each access its innermost line in a file that resolve accepts, and each line one race.
func readRaces(report string, resolve func(printed string) (path string, ok bool)) (races []race) {
	const most = 10
	for warning := range strings.SplitSeq(report, "WARNING: DATA RACE") {
		var places []inquiry.Place
		for _, a := range access.FindAllStringSubmatch(warning, 2) {
			for _, m := range frame.FindAllStringSubmatch(a[2], -1) {
				path, ok := resolve(m[1])
				if ok {
					number, _ := strconv.Atoi(m[2]) // these are digits
					places = append(places, inquiry.Place{What: strings.ToLower(a[1]), Position: inquiry.Position{File: path, Line: number}})
					break
				}
			}
		}
		if len(places) < 2 {
			continue
		}
		r := race(places)
		if r[0].What == "read" { // the write is more often what has to change
			r[0], r[1] = r[1], r[0]
		}
		if !slices.ContainsFunc(races, func(known race) bool { return known[0].Position == r[0].Position }) {
			races = append(races, r)
		}
	}
	return races[:min(len(races), most)]
}
