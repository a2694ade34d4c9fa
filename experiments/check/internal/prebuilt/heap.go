package prebuilt

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// heap is the suspect for what fresh heap memory holds. It has no sites.
type heap struct {
	*Toolchain
	subject *inquiry.Subject
	junk    byte
}

func (*heap) Name() string { return "fresh heap memory" }

const heapAdvice = "Initialise what malloc, new or allocate returns, and do not read it once it is freed. A checksum over a whole struct " +
	"also reads its padding. valgrind --track-origins=yes or clang's -fsanitize=memory names the line."

// Offer compares two fillings, since the leg also gets other addresses than the reference.
func (h *heap) Offer(ctx context.Context) ([]inquiry.Lineup, error) {
	s := h.subject
	effect, err := h.Effect(ctx, s.Name, s.Program.With(filledWith(0)...), s.Now)
	if err != nil || !effect.Changed() {
		return nil, err
	}
	first := s.Left.First
	s.Left = runs.Difference{}
	known := slices.IndexFunc(h.Findings, func(f inquiry.Finding) bool { return f.Kind == inquiry.Uninitialised })
	if known >= 0 {
		h.Findings[known].Legs = append(h.Findings[known].Legs, s.Name)
		return nil, nil
	}
	h.Findings = append(h.Findings, inquiry.Finding{
		Kind: inquiry.Uninitialised, Legs: []string{s.Name}, Tick: first, Advice: heapAdvice,
		Evidence: fmt.Sprintf("Filling fresh heap memory with the byte 0x%X, and not with zeros, changes the output %s.", h.junk, effect.When()),
	})
	return nil, nil
}

func (*heap) Blame(context.Context, []inquiry.Culprit) error { return nil }
