package main

import (
	"math/rand/v2"
	"testing"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/testenv"
	"github.com/ulplab/ulplab/sim"
)

func TestModelsAgreeWithCAtRandomSizes(t *testing.T) {
	testenv.Program(t, "gcc")
	c, err := buildBaseline(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(9, 10))
	for i := range 45 {
		s := experiments.DefaultSimulation(sim.Models()[i%3])
		s.Seed, s.Bodies, s.Workers = r.Uint32()|1, 1+r.IntN(1<<(2+i/3)), r.IntN(5)
		s.Ticks = min(int64(1e6/s.Bodies), 400)
		_, want, err := c.timer(s)()
		if _, got, _ := timer(s)(); err != nil || got != want {
			t.Errorf("%+v: got %s, want %s (%v)", s, got, want, err)
		}
	}
}
