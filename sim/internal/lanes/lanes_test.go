package lanes

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ulplab/ulplab/sim/fp"
)

func TestConstantsHaveTheirSpecifiedBits(t *testing.T) {
	if dt, g := math.Float32bits(Dt), math.Float32bits(gravity); dt != 0x3C888889 || g != 0xBE276C8C {
		t.Errorf("dt is %08X and gravity %08X", dt, g)
	}
}

// hostile returns states that the seeded start never reaches: crowds, bodies
// on top of each other, on the walls and outside the box, and not numbers.
func hostile(seed uint64) *Bodies {
	r := rand.New(rand.NewPCG(seed, 0))
	b := NewBodies(1 + r.IntN(300))
	spread := []float32{0.01, 1, 10, 14}[r.IntN(4)]
	special := []float32{0, float32(math.Copysign(0, -1)), 1e-20, 1e-40, -10, 10, -3e38, float32(math.Inf(1)), float32(math.NaN())}
	for _, column := range b.Columns() {
		for i := range column {
			column[i] = spread * float32(r.Float64()*2-1)
			if r.IntN(12) == 0 {
				column[i] = special[r.IntN(len(special))]
			}
		}
	}
	last := len(b.X) - 1
	b.X[last], b.Y[last], b.Z[last] = b.X[0], b.Y[0], b.Z[0]
	return b
}

func requireSameBits(t *testing.T, seed uint64, got, want *Bodies) {
	t.Helper()
	for c, column := range want.Columns() {
		for i, w := range column {
			g := got.Columns()[c][i]
			if math.Float32bits(g) != math.Float32bits(w) && (g == g || w == w) {
				t.Fatalf("seed %d, column %d, body %d: got %v, want %v", seed, c, i, g, w)
			}
		}
	}
}

func TestBothPathsAgreeOnHostileStates(t *testing.T) {
	for seed := range uint64(100) {
		got, want := hostile(seed), hostile(seed)
		lo, hi := len(got.X)/7, len(got.X)
		for _, step := range []func(Path, *Bodies){
			func(p Path, b *Bodies) { p.Pull(b, lo, hi, Vec{b.X[lo], b.Y[lo], b.Z[lo]}) },
			func(p Path, b *Bodies) { p.Bounce(b, lo, hi) },
		} {
			step(Best(), got)
			step(Portable, want)
			requireSameBits(t, seed, got, want)
		}
	}
}

// collideAllPairs is the model as docs/models.md words it.
func collideAllPairs(b *Bodies, reach float32) {
	for i := range b.X {
		var a Vec
		for j := range b.X {
			dx, dy, dz := b.X[i]-b.X[j], b.Y[i]-b.Y[j], b.Z[i]-b.Z[j]
			l := (float32(dx*dx) + float32(dy*dy)) + float32(dz*dz)
			if l < reach*reach && l > 0x1p-126 {
				s := float32(math.Sqrt(float64(l)))
				f := 200 * (reach - s) / s
				a = Vec{a.X + float32(dx*f), a.Y + float32(dy*f), a.Z + float32(dz*f)}
			}
		}
		b.VX[i] += float32(a.X * Dt)
		b.VY[i] += float32(a.Y * Dt)
		b.VZ[i] += float32(a.Z * Dt)
	}
	for axis := range 3 {
		p, v := b.Columns()[axis], b.Columns()[axis+3]
		for i := range p {
			p[i] += float32(v[i] * Dt)
			if p[i] > 10 || p[i] < -10 {
				p[i], v[i] = float32(math.Copysign(10, float64(p[i]))), -v[i]
			}
		}
	}
}

func TestGridFindsWhatAllPairsFinds(t *testing.T) {
	for seed := range uint64(60) {
		for _, p := range []Path{Portable, Best()} {
			got, want := hostile(seed), hostile(seed)
			n := len(got.X)
			g, c := NewGrid(n), NewContacts(1)
			for range 2 {
				p.Count(g, got, 0) // so few bodies make one piece and one band
				g.Plan()
				g.Deal(got, 0)
				g.Sort(0)
				p.Push(g, c, 0, n)
				p.Move(g, got, 0, n)
				collideAllPairs(want, 16/float32(math.Ceil(math.Cbrt(float64(n))-1e-9)))
				requireSameBits(t, seed, got, want)
			}
		}
	}
}

func TestChecksumIsHornersRule(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	b := NewBodies(3*block + 5)
	for _, column := range b.Columns() {
		for i := range column {
			column[i] = math.Float32frombits(r.Uint32() | r.Uint32())
		}
	}
	const lo, from = 3, 0xFEDCBA9876543210
	want := uint64(from)
	for hi := lo; hi < len(b.X); hi++ {
		for _, p := range []Path{Portable, Best()} {
			if got := p.Checksum(from, b, lo, hi); got != want {
				t.Fatalf("%v, %d bodies: got %X, want %X", p, hi-lo, got, want)
			}
		}
		for _, v := range []float32{b.X[hi], b.Y[hi], b.Z[hi]} {
			want = want*31 + uint64(math.Float32bits(v))
		}
	}
}

func TestASumTakenAheadIsThePlainOne(t *testing.T) {
	tried := 0
	for seed := range uint64(100) {
		got, want := hostile(seed), hostile(seed)
		n := len(got.X)
		a := Best().NewAhead(n)
		for step := 0; a != nil && step < 6; step++ {
			for axis := range 3 {
				for i, x := range want.Columns()[axis] {
					if step%3 == 0 && !(-20 < x && x < 20) || step == 2+axis && i == int(seed)%n { // as a user may
						got.Columns()[axis][i], want.Columns()[axis][i] = 0.7, 0.7
					}
				}
			}
			sum, plain := a.Sum(got), AddPositions(Vec{}, want, 0, n)
			if sum != plain {
				t.Fatalf("seed %d, step %d: got %v, want %v", seed, step, sum, plain)
			}
			for _, b := range []*Bodies{got, want} {
				for _, v := range [][]float32{b.VX, b.VY, b.VZ} { // so that the sums stay numbers
					clear(v)
				}
			}
			a.Pull(got, Vec{1, 2, 3})
			Portable.Pull(want, 0, n, Vec{1, 2, 3})
			requireSameBits(t, seed, got, want)
			tried++
		}
	}
	if tried == 0 {
		t.Skip("there is no assembly here")
	}
}

// everyModel takes a step of each model in turn.
func everyModel(k Kernels, b *Bodies) {
	n := len(b.X)
	g := NewGrid(n)
	g.Loosen()
	Best().Count(g, b, 0)
	g.Plan()
	g.Deal(b, 0)
	g.Sort(0)
	k.Push(g, NewContacts(1), 0, n)
	k.Move(g, b, 0, n)
	k.Pull(b, n/7, n, Vec{b.X[0], b.Y[0], b.Z[0]})
	k.Bounce(b, n/7, n)
}

func TestTheProcessorsFusedAndWideLoopsAreTheEmulatedOnes(t *testing.T) {
	for _, arith := range []fp.Arith{fp.FMA, fp.Wide, fp.WideDot} {
		hard := Best().NewHard(arith)
		if hard == nil {
			t.Skip("there is no assembly here")
		}
		for seed := range uint64(100) {
			got, want := hostile(seed), hostile(seed)
			everyModel(hard, got)
			everyModel(Soft{arith.Unit()}, want)
			requireSameBits(t, seed, got, want)
		}
	}
}
