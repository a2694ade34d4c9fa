package fp_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/hostfp"
	"github.com/ulplab/ulplab/sim/fp"
)

// operands yields every pair of edge values, then random pairs, many of them
// close in size or with a product near the least normal.
func operands(yield func(a, b float32) bool) {
	var edges []float32
	for _, x := range []float32{0, 0x1p-149, 0x1p-127, 0x1.fffffcp-127, 0x1p-126, 0x1.000002p-126, 0x1p-24, 0.5, 0x1.fffffep-1, 1, 0x1.000002p0, 3, 0x1p103, math.MaxFloat32, float32(inf), float32(math.NaN())} {
		edges = append(edges, x, -x)
	}
	for _, a := range edges {
		for _, b := range edges {
			yield(a, b)
		}
	}
	r := rand.New(rand.NewPCG(15, 16))
	for range 6000 {
		a := math.Float32frombits(r.Uint32() &^ (1<<r.IntN(23) - 1))
		near := math.Float32frombits((math.Float32bits(a) ^ r.Uint32()>>(5+r.IntN(27))) ^ r.Uint32()<<31)
		yield(a, []float32{math.Float32frombits(r.Uint32()), near, fp.Nudge32(0x1p-126/a, r.Int32N(5)-2)}[r.IntN(3)])
	}
}

func emulated(u fp.Unit, a, b float32) [5]float32 {
	x, y := fp.Reg(a), fp.Reg(b)
	return [5]float32{u.Store(u.Add(x, y)), u.Store(u.Sub(x, y)), u.Store(u.Mul(x, y)), u.Store(u.Div(x, y)), u.Store(u.Sqrt(x))}
}

//go:noinline
func native(a, b float32) [5]float32 {
	return [5]float32{a + b, a - b, a * b, a / b, float32(math.Sqrt(float64(a)))}
}

func same(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) || a != a && b != b }

func TestUnitsAgainstTheHardware(t *testing.T) {
	controls := map[fp.Arith]fp.Control{fp.Strict: {}, fp.RoundUp: {Rounding: fp.Up}, fp.RoundDown: {Rounding: fp.Down}, fp.RoundZero: {Rounding: fp.TowardZero}}
	if runtime.GOARCH == "amd64" { // arm64 decides what is tiny before it rounds
		controls[fp.FTZ] = fp.Control{FlushInputs: true, FlushResults: true}
	} else if runtime.GOARCH != "arm64" {
		if _, err := fp.ReadControl(); !errors.Is(err, fp.ErrNoControl) || !errors.Is(fp.Guard(), fp.ErrNoControl) {
			t.Errorf("with no register to read: %v", err)
		}
		return
	}
	for arith, control := range controls {
		for a, b := range operands {
			var want [5]float32
			fp.WithControl(control, func() { want = native(a, b) })
			for op, got := range emulated(arith.Unit(), a, b) {
				if !same(got, want[op]) {
					t.Errorf("%s, operation %d of %x and %x: got %x, want %x", arith, op, a, b, got, want[op])
				}
			}
		}
	}
}

func exact(x float32) *big.Float { return new(big.Float).SetPrec(700).SetFloat64(float64(x)) }

func finite(xs ...float32) bool {
	for _, x := range xs {
		if x-x != 0 || x == 0 {
			return false
		}
	}
	return true
}

// Rounding down must give the greatest float32 that is not above the true
// value, and so on.
func TestDirectedRoundingAgainstMathBig(t *testing.T) {
	for a, b := range operands {
		if !finite(a, b) {
			continue
		}
		x, y := exact(a), exact(b)
		truths := []*big.Float{exact(0).Add(x, y), exact(0).Sub(x, y), exact(0).Mul(x, y), exact(0).Quo(x, y)}
		if a > 0 {
			// 700 bits of a root, rounded to 300, are exact if the root is.
			truths = append(truths, exact(0).Sqrt(x).SetPrec(300))
		}
		for op, truth := range truths {
			near, accuracy := truth.Float32()
			down, up := near, near
			if accuracy == big.Above {
				down = math.Nextafter32(near, float32(-inf))
			} else if accuracy == big.Below {
				up = math.Nextafter32(near, float32(inf))
			}
			zero, flushed := down, near
			if truth.Sign() < 0 {
				zero = up
			}
			for arith, want := range map[fp.Arith]float32{fp.Strict: near, fp.Wide: near, fp.RoundDown: down, fp.RoundUp: up, fp.RoundZero: zero} {
				if got := emulated(arith.Unit(), a, b)[op]; got != want {
					t.Errorf("%s, operation %d of %x and %x: got %x, want %x", arith, op, a, b, got, want)
				}
			}
			if unbounded := exact(0).Abs(truth).SetPrec(24); unbounded.Cmp(exact(0x1p-126)) < 0 {
				flushed = 0
			}
			if got := emulated(fp.FTZ.Unit(), a, b)[op]; min(max(a, -a), max(b, -b)) >= 0x1p-126 && got != flushed {
				t.Errorf("ftz, operation %d of %x and %x: got %x, want %x", op, a, b, got, flushed)
			}
		}
	}
}

func TestFMA32(t *testing.T) {
	for a, b := range operands {
		for _, c := range []float32{-(a * b), a, b * 0x1p24, a * b * 0x1p24, 0x1.000002p0} {
			got := fp.FMA32(a, b, c)
			if hostfp.HasFMA && !same(got, hostfp.FMA(a, b, c)) {
				t.Errorf("%x × %x + %x: got %x, but the processor gives %x", a, b, c, got, hostfp.FMA(a, b, c))
			}
			if !finite(a, b, c) {
				continue
			}
			if want, _ := exact(0).Add(exact(0).Mul(exact(a), exact(b)), exact(c)).Float32(); got != want {
				t.Errorf("%x × %x + %x: got %x, want %x", a, b, c, got, want)
			}
		}
	}
	// The true value is just under a tie, which a float64 cannot tell.
	if got := fp.FMA32(0x1.000002p-24, 0x1.fffffcp-1, 0x1.000002p0); got != 0x1.000002p0 {
		t.Errorf("got %x", got)
	}
}

func TestX87(t *testing.T) {
	p := fp.X87(64)
	if got := p.Add(p.Load(1), p.Load(0x1p-53+0x1p-78)); got.Float64() != 1 || got.String() != "1.00000000000000011102e+00" {
		t.Errorf("1 + 2^-53 + 2^-78 is %v, stored as %v", got, got.Float64())
	}
	p = 24
	if p.Div(p.Mul(p.Load(0x1p100), p.Load(0x1p100)), p.Load(0x1p99)).Float32() != 0x1p101 {
		t.Error("24 bits of precision narrowed the exponent")
	}
	if !hostfp.Available {
		return
	}
	r := rand.New(rand.NewPCG(17, 18))
	for a32, b32 := range operands {
		a, b := float64(a32), float64(b32)
		if r.IntN(2) == 0 {
			a, b = math.Ldexp(a*(1+r.Float64()), r.IntN(1800)-900), b*(1+r.Float64())
		}
		for _, p := range []fp.X87{24, 53, 64} {
			x, y := p.Load(a), p.Load(b)
			for op, got := range []fp.Extended{p.Add(x, y), p.Sub(x, y), p.Mul(x, y), p.Div(x, y), p.Sqrt(x)} {
				stored, register := hostfp.X87(hostfp.Op(op), uint(p), a, b)
				if math.Float64bits(got.Float64()) != math.Float64bits(stored) && (stored == stored || got.String() != "NaN") {
					t.Errorf("%d bits, operation %d of %x and %x: got %v, want %v", p, op, a, b, got.Float64(), stored)
				}
				if stored-stored != 0 || stored == 0 {
					continue
				}
				want := new(big.Float).SetUint64(binary.LittleEndian.Uint64(register[:]))
				want.SetMantExp(want, int(binary.LittleEndian.Uint16(register[8:])&0x7FFF)-16383-63)
				if strings.TrimPrefix(got.String(), "-") != want.Text('e', 20) {
					t.Errorf("%d bits, operation %d of %x and %x: the register has %v, want ±%v", p, op, a, b, got, want)
				}
			}
		}
	}
}

func TestTheGuardNamesEachFault(t *testing.T) {
	if _, err := fp.ReadControl(); err != nil {
		return // TestUnitsAgainstTheHardware checks that this is right
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	faults := map[fp.Control]string{{Rounding: fp.Up}: "rounds up", {Rounding: fp.Down}: "rounds down", {FlushInputs: true}: "reads subnormals", {FlushResults: true}: "flushes subnormal results"}
	if runtime.GOARCH == "amd64" { // most arm64 processors cannot trap
		faults[fp.Control{Traps: 4}] = "MXCSR has exceptions unmasked (0x4)"
	}
	for control, want := range faults {
		var got error
		func() {
			defer func() { recover() }()
			fp.WithControl(control, func() { got = fp.Guard(); panic("the register is restored all the same") })
		}()
		if !strings.Contains(fmt.Sprint(got), want) || fp.Guard() != nil {
			t.Errorf("%+v: the guard said %v, and afterwards %v", control, got, fp.Guard())
		}
	}
}

func TestConversions(t *testing.T) {
	for x, want := range map[float64]int32{3e10: math.MaxInt32, -inf: math.MinInt32, math.NaN(): 0, -2.9: -2, 2147483647.5: math.MaxInt32} {
		if got := fp.SaturateInt32(x); got != want {
			t.Errorf("SaturateInt32(%g) = %d", x, got)
		}
	}
	for bits, want := range map[uint32]uint32{0xFFC00001: 0x7FC00000, 0x80000000: 0, 0xBF800000: 0xBF800000} {
		if got := fp.CanonicalBits32(math.Float32frombits(bits)); got != want {
			t.Errorf("CanonicalBits32(%08X) = %08X", bits, got)
		}
	}
}

func TestCanonicalBits64(t *testing.T) {
	for bits, want := range map[uint64]uint64{1 << 63: 0, 0xFFF8000000000001: 0x7FF8000000000000, 0xBFF0000000000000: 0xBFF0000000000000} {
		if got := fp.CanonicalBits64(math.Float64frombits(bits)); got != want {
			t.Errorf("CanonicalBits64(%016X) = %016X", bits, got)
		}
	}
}
