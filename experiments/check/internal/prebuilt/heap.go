package prebuilt

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

const (
	fallingLeg = "heap-falling"
	falls      = "ULPLAB_HEAP_FALLS="
)

func filledWith(b byte) string { return fmt.Sprint("ULPLAB_HEAP_BYTE=", b) }

func heapVariation(name, how string, env ...string) variation {
	return variation{
		name: name, varies: "the heap", how: how,
		prepare:   preloading("heap", "it served %s", "call", "it has no C library", env...),
		suspect:   func(p pair) inquiry.Suspect { return heap{p} },
		ifItFails: "look for memory from malloc or new that is read before it is written, or after it is freed",
	}
}

// heap is the suspect for what fresh memory holds, and for where it lies. It has no sites.
type heap struct{ pair }

func (heap) Name() string { return "the heap" }

const (
	heapAdvice = "Initialise what malloc, realloc, new or allocate returns, and do not read it once it is freed. A checksum over a whole struct " +
		"also reads its padding. valgrind --track-origins=yes or clang's -fsanitize=memory names the line."
	addressAdvice = "Look for objects that are sorted or hashed by their address, as in a set or a map of pointers. Order them by an id."
)

// Offer tells the two apart by a run with zeros and with the usual addresses.
func (h heap) Offer(ctx context.Context) ([]inquiry.Lineup, error) {
	s := h.subject
	effect, err := h.Effect(ctx, s.Name, s.Program.With(filledWith(0), falls+"0"), s.Now)
	if err != nil {
		return nil, err
	}
	f := inquiry.Finding{Kind: inquiry.Uninitialised, Legs: []string{s.Name}, Tick: s.Left.First, Advice: heapAdvice}
	switch {
	case !effect.Changed():
		f.Evidence = fmt.Sprintf("Filling fresh heap memory with zeros changes the output %s.", s.Left.When())
	case s.Name == fallingLeg:
		f.Kind, f.Advice = inquiry.AddressOrder, addressAdvice
		f.Evidence = fmt.Sprintf("With falling addresses from malloc in place of rising ones, the output changes %s.", effect.When())
	default:
		f.Evidence = fmt.Sprintf("Filling fresh heap memory with other bytes than zeros changes the output %s.", effect.When())
	}
	known := slices.IndexFunc(h.Findings, func(other inquiry.Finding) bool { return other.Advice == f.Advice })
	if known < 0 {
		h.explain(f)
	} else {
		h.Findings[known].Legs = append(h.Findings[known].Legs, s.Name)
		h.explain()
	}
	return nil, nil
}

func (heap) Blame(context.Context, []inquiry.Culprit) error { return nil }
