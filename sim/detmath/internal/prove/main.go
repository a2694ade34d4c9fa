// Prove checks that detmath's Sin, Cos, Exp and Log are correctly rounded, by
// trying all 2^32 arguments.
//
// Usage:
//
//	go run ./sim/detmath/internal/prove [-hard DIR] [sin|cos|exp|log]...
//
// With no name it checks all four. It prints each wrong result as an entry for
// the function's list of hard cases, and exits with 1 if there is any. With
// -hard it writes the arguments nearest to a tie to DIR/NAME.txt.
//
// A result passes at once if all values within a margin of the standard
// library's float64 result round to it. math/big decides every other one.
//
// Run it again after any change to the arithmetic. With -hard sim/detmath/testdata it
// rewrites the near ties that go test checks.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/sim/detmath"
	"github.com/ulplab/ulplab/sim/internal/exact"
)

const (
	// margin is the relative error allowed to the float64 reference: at least
	// 2^15 of its ULPs.
	margin = 0x1p-37
	// angleMargin is the absolute error allowed on top of that to math.Sin and
	// math.Cos, for |x| > 1. They reduce a large angle to about 2^-53 radians,
	// which near a zero of the function is a large relative error.
	angleMargin = 0x1p-45
	// hardULPs is how near a tie a result must be for -hard to keep it.
	hardULPs = 0x1p-25
	// maxWrong ends a run that is plainly lost.
	maxWrong = 100

	signBit = 1 << 31
	nanBits = 0x7FC00000
)

type symmetry int

const (
	none symmetry = iota
	odd
	even
)

type function struct {
	name      string
	ours      func(float32) float32
	reference func(float64) float64
	exact     func(*big.Float) *big.Float
	symmetry  symmetry
	absolute  float64 // margin for |x| > 1
}

var functions = []function{
	{"sin", detmath.Sin, math.Sin, exact.Sin, odd, angleMargin},
	{"cos", detmath.Cos, math.Cos, exact.Cos, even, angleMargin},
	{"exp", detmath.Exp, math.Exp, exact.Exp, none, 0},
	{"log", detmath.Log, math.Log, exact.Log, none, 0},
}

func main() {
	dir := flag.String("hard", "", "write the arguments nearest to a tie into this `directory`")
	flag.Parse()
	if err := run(os.Stdout, flag.Args(), *dir); err != nil {
		fmt.Fprintln(os.Stderr, "prove:", err)
		os.Exit(1)
	}
}

func run(w io.Writer, names []string, dir string) error {
	var chosen []function
	for _, name := range names {
		i := slices.IndexFunc(functions, func(f function) bool { return f.name == name })
		if i < 0 {
			return fmt.Errorf("unknown function %q: want sin, cos, exp or log", name)
		}
		chosen = append(chosen, functions[i])
	}
	if chosen == nil {
		chosen = functions
	}
	var errs []error
	for _, f := range chosen {
		p := proof{function: f, closest: 1}
		p.sweep(0, signBit)
		errs = append(errs, p.report(w))
		if dir != "" && p.tried == 1<<32 {
			errs = append(errs, os.WriteFile(filepath.Join(dir, f.name+".txt"), p.hard.Bytes(), 0o666))
		}
	}
	return errors.Join(errs...)
}

// A proof is what has been found about one function.
type proof struct {
	function
	tried, decided uint64
	wrong          []string
	hard           bytes.Buffer // a line for each: the argument, and ULPs to the tie
	closest        float64      // the least distance to a tie, in ULPs
	marginUsed     float64      // the largest share that the reference needed where math/big decided
}

// sweep tries both signs of the arguments with bits in [from, to).
func (p *proof) sweep(from, to uint32) {
	for b := from; b < to && len(p.wrong) < maxWrong; b++ {
		x, minusX := math.Float32frombits(b), math.Float32frombits(b|signBit)
		want := p.want(x)
		p.check(x, want)
		switch {
		case p.symmetry == none:
			want = p.want(minusX)
		case p.symmetry == odd && want != nanBits:
			want ^= signBit
		}
		p.check(minusX, want)
	}
}

func (p *proof) check(x float32, want uint32) {
	p.tried++
	if got := p.ours(x); math.Float32bits(got) != want {
		p.wrong = append(p.wrong, fmt.Sprintf("{%x, %x}, // not %x", x, math.Float32frombits(want), got))
	}
}

// want returns the bits of the correctly rounded result.
func (p *proof) want(x float32) uint32 {
	y := p.reference(float64(x))
	if y != y {
		return nanBits
	}
	if y == 0 || math.IsInf(y, 0) {
		return narrow(y)
	}
	allowed := math.Abs(y) * margin
	if x > 1 || x < -1 {
		allowed += p.absolute
	}
	if low := narrow(y - allowed); low == narrow(y+allowed) {
		return low
	}
	return p.decide(x, y, allowed)
}

// decide is want for an x whose reference y is too near a tie to trust.
func (p *proof) decide(x float32, y, allowed float64) uint32 {
	p.decided++
	truth := p.exact(exact.New(float64(x)))
	t, _ := truth.Float64()
	p.marginUsed = max(p.marginUsed, math.Abs(y-t)/allowed)
	d := exact.TieDistance(truth)
	p.closest = min(p.closest, d)
	if d < hardULPs {
		fmt.Fprintf(&p.hard, "%x %.1e\n", x, d)
	}
	rounded, _ := truth.Float32()
	return math.Float32bits(rounded)
}

// narrow returns the bits of y as a float32. It spells out overflow, which Go
// leaves to the platform.
func narrow(y float64) uint32 {
	if math.Abs(y) >= 0x1p128-0x1p103 {
		y = math.Copysign(math.Inf(1), y)
	}
	return math.Float32bits(float32(y))
}

func (p *proof) report(w io.Writer) error {
	for _, line := range p.wrong {
		fmt.Fprintln(w, line)
	}
	fmt.Fprintf(w, "%s: %d arguments, %d wrong; math/big decided %d; closest tie 2^%.1f ULP; margin used 2^%.1f\n",
		p.name, p.tried, len(p.wrong), p.decided, math.Log2(p.closest), math.Log2(p.marginUsed))
	switch {
	case len(p.wrong) > 0:
		return fmt.Errorf("%s is not correctly rounded", p.name)
	case p.marginUsed > 1.0/16:
		return fmt.Errorf("the reference for %s errs by too much of its margin", p.name)
	}
	return nil
}
