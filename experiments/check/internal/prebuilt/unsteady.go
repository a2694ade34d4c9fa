package prebuilt

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/words"
)

// pinning is a program with its addresses, clock, random bytes and fresh heap memory pinned. Each is then
// let go in turn. Pinning one alone would miss a program that depends on two.
type pinning struct {
	*Toolchain
	leg    string
	pinned runs.Program
	output *runs.Output
}

// errVaries ends the experiments, since a difference would no longer show what was changed.
var errVaries = errors.New("runs with everything pinned differ")

// Unsteady implements [inquiry.Toolchain].
func (t *Toolchain) Unsteady(ctx context.Context, leg runs.Side, f inquiry.Finding) error {
	p := &pinning{Toolchain: t, leg: leg.Name}
	found, err := p.explain(ctx, leg.Program)
	switch {
	case errors.Is(err, errVaries):
		found = nil
		f.Evidence += " They differ with " + words.List(p.pins()) + " pinned, too."
		f.Advice = "The order of threads, a data race, the process id and input from outside remain. A static binary or a Go program " +
			"gets past the pinning. If what differs is only incidental, --ignore leaves it out."
	case errors.Is(err, inquiry.ErrUndecided):
		t.Note("Whether the clock, random bytes or addresses play a part is unknown, since %v.", err)
	case err != nil:
		return err
	}
	for _, cause := range found {
		cause.Legs, cause.Evidence = f.Legs, f.Evidence+" "+cause.Evidence
		t.Findings = append(t.Findings, cause)
	}
	if len(found) == 0 {
		t.Findings = append(t.Findings, f)
	}
	return nil
}

func (p *pinning) pins() []string {
	pins := []string{"the clock", "random bytes", "fresh heap memory"}
	if len(p.pinned.Emulator) > 0 && p.pinned.Emulator[0] == fixedAddresses[0] {
		pins = append(pins, "addresses")
	}
	return pins
}

var fixedAddresses = []string{"setarch", "-R"}

func (p *pinning) explain(ctx context.Context, program runs.Program) (found []inquiry.Finding, err error) {
	if len(program.Emulator) > 0 {
		return nil, fmt.Errorf("%w: it needs a leg that is not emulated", inquiry.ErrUndecided)
	}
	p.Progress("pinning the clock, random bytes and addresses")
	const first = "=0"
	moving := program.With(clockVariable+first, randomVariable+first, filledWith(0))
	if hashes := p.code.language().hashes; hashes != nil {
		moving = moving.With(hashes.pinned()...)
	}
	for _, library := range []string{"heap", "pin"} {
		moving, err = p.preload(ctx, moving, library)
		if err != nil {
			return nil, err
		}
	}
	p.pinned = moving
	canFixAddresses := exec.Command(fixedAddresses[0], fixedAddresses[1], "true").Run() == nil
	if canFixAddresses {
		p.pinned.Emulator = fixedAddresses
	} else {
		p.Note("Addresses could not be pinned, since setarch -R is missing or not allowed here.")
	}
	started := time.Now()
	p.output, err = p.Output(ctx, p.leg, p.pinned)
	if err != nil {
		return nil, err
	}
	p.pinned.Timeout = 10*time.Since(started) + 10*time.Second
	for _, c := range p.changes() {
		effect, err := p.firstEffect(ctx, c.settings)
		if err != nil {
			return nil, err
		}
		if effect.Changed() {
			c.Tick, c.Evidence = effect.First, fmt.Sprintf("With all else pinned, %s changes the output %s, each time alike.", c.Evidence, effect.When())
			found = append(found, c.Finding)
		}
	}
	if canFixAddresses && len(found) == 0 {
		return p.moveAddresses(ctx, moving)
	}
	return found, nil
}

const (
	clockVariable  = "ULPLAB_PIN_CLOCK"
	randomVariable = "ULPLAB_PIN_RANDOM"
)

// change is a cause, with the settings to try for it.
type change struct {
	inquiry.Finding
	settings [][]string
}

func (p *pinning) changes() []change {
	others := func(variable string, n int) (settings [][]string) {
		for i := range n {
			settings = append(settings, []string{fmt.Sprint(variable, "=", i+1)})
		}
		return settings
	}
	clock := inquiry.Finding{
		Kind: inquiry.RunToRun, Mechanism: inquiry.Clock, Evidence: "another clock",
		Advice: "Count time in ticks, and pass in any seed. If this is only a timing, --ignore leaves its field out.",
	}
	random := inquiry.Finding{
		Kind: inquiry.RunToRun, Mechanism: inquiry.Random, Evidence: "another stream of the system's random bytes",
		Advice: "Look for a generator without a fixed seed, or for a loop over a hash table that seeds itself: Rust's HashMap, or " +
			"Java's Set.of and Map.of. Walk it by sorted keys, or use an ordered one such as BTreeMap.",
	}
	memory := inquiry.Finding{Kind: inquiry.Uninitialised, Evidence: "another filling of fresh heap memory", Advice: heapAdvice}
	// A table of two entries keeps its order for every other seed, so random bytes get the most tries.
	list := []change{{clock, others(clockVariable, 3)}, {random, others(randomVariable, 9)}, {memory, [][]string{{filledWith(0x5A)}, {filledWith(0xDA)}}}}
	if hashes := p.code.language().hashes; hashes != nil {
		order := change{Finding: hashes.finding}
		order.Kind, order.Mechanism, order.Evidence = inquiry.RunToRun, inquiry.MapOrder, strings.ToLower(order.Evidence[:1])+order.Evidence[1:]
		for _, seed := range hashes.others {
			order.settings = append(order.settings, hashes.setting(seed))
		}
		list = append(list, order)
	}
	return list
}

// firstEffect tries settings until one changes the output. It must do so again, while the pinned program repeats.
func (p *pinning) firstEffect(ctx context.Context, settings [][]string) (runs.Difference, error) {
	for _, env := range settings {
		changed, err := p.Output(ctx, p.leg, p.pinned.With(env...))
		if err != nil {
			return runs.Difference{}, err
		}
		effect, err := p.Compare(ctx, p.output, changed)
		if err != nil {
			return effect, err
		}
		if !effect.Diverged { // a time limit of the program's own may end it early, and that is no fault
			continue
		}
		const times = 4
		for i := 0; i < times && err == nil; i++ {
			err = errors.Join(p.repeat(ctx, p.pinned, p.output), p.repeat(ctx, p.pinned.With(env...), changed))
		}
		return effect, err
	}
	return runs.Difference{}, nil
}

func (p *pinning) repeat(ctx context.Context, program runs.Program, before *runs.Output) error {
	effect, err := p.Effect(ctx, p.leg, program, before)
	if err == nil && effect.Changed() {
		return errVaries
	}
	return err
}

// moveAddresses runs with fixed and with random addresses by turns, since those cannot be chosen. If addresses
// played no part, all of n differences would fall on the one side only once in 2ⁿ checks.
func (p *pinning) moveAddresses(ctx context.Context, moving runs.Program) ([]inquiry.Finding, error) {
	const mostPairs, enough = 40, 8
	var effects []runs.Difference
	for pair := 1; pair <= mostPairs; pair++ {
		effect, err := p.Effect(ctx, p.leg, moving, p.output)
		err = errors.Join(err, p.repeat(ctx, p.pinned, p.output))
		if err != nil {
			return nil, err
		}
		if effect.Changed() {
			effects = append(effects, effect)
		}
		if len(effects) == enough {
			earliest := slices.MinFunc(effects, runs.Difference.Compare)
			const format = "With all else pinned, %d runs with fixed addresses agree, and %d of as many with random addresses differ from them."
			return []inquiry.Finding{{
				Kind: inquiry.RunToRun, Mechanism: inquiry.Address, Tick: earliest.First, Evidence: fmt.Sprintf(format, pair, enough),
				Advice: "Look for objects that are sorted or hashed by their address, and for an uninitialised variable. Order objects by an id.",
			}}, nil
		}
	}
	return nil, nil
}
