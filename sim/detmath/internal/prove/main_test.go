package main

import (
	"io"
	"math"
	"strings"
	"testing"
)

// around sweeps the arguments near ±x.
func around(f function, x float32) *proof {
	p := &proof{function: f, closest: 1}
	p.sweep(math.Float32bits(x)-1<<14, math.Float32bits(x)+1<<14)
	return p
}

func TestAcceptsDetmath(t *testing.T) {
	for _, f := range functions {
		for _, x := range []float32{1, 88.72283, 103.97208, 1 << 16, float32(math.Inf(1))} {
			var out strings.Builder
			if err := around(f, x).report(&out); err != nil {
				t.Errorf("near %v: %v\n%s", x, err, &out)
			}
		}
	}
}

func TestFindsOneWrongBit(t *testing.T) {
	for _, f := range functions {
		for _, bad := range []float32{3, -3} {
			broken := f
			broken.ours = func(x float32) float32 {
				if x == bad {
					return math.Float32frombits(math.Float32bits(f.ours(x)) ^ 1)
				}
				return f.ours(x)
			}
			if p := around(broken, 3); len(p.wrong) != 1 || p.report(io.Discard) == nil {
				t.Errorf("%s broken at %v: found %q", f.name, bad, p.wrong)
			}
		}
	}
}

func TestUnknownFunction(t *testing.T) {
	if err := run(io.Discard, []string{"sin", "tan"}, ""); err == nil || !strings.Contains(err.Error(), `"tan"`) {
		t.Errorf("got %v", err)
	}
}
