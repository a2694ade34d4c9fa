// Package lanes holds the inner loops of the models, each as AVX2 assembly
// beside a portable twin that gives the same bits.
//
// Every product that feeds a sum is written float32(a*b). Without the
// conversion the compiler may fuse the two on arm64 or with GOAMD64=v3.
package lanes

// The constants of the models. The assembly repeats their bits.
const (
	// Dt is the length of a tick in seconds.
	Dt = float32(1.0 / 60)
	// Wall is the half-width of the box.
	Wall = float32(10)

	gravity     = -9.81 * Dt // the float32 product, bits 0xBE276C8C
	restitution = float32(0.8)
	stiffness   = float32(200)
	minNormal   = float32(0x1p-126)
)

// Width is the number of bodies in one vector.
const Width = 8

// Path selects the assembly or the portable code.
type Path bool

// Portable is the path that runs everywhere, and vectors the one that needs AVX2.
const Portable, vectors Path = false, true

// Best returns the fastest path that this processor has.
func Best() Path { return Path(hasAVX2) }

func (p Path) String() string {
	if p == Portable {
		return "portable"
	}
	return "avx2"
}

// Kernels are the models' inner loops in one arithmetic. A [Path] is strict, or
// whatever the control register makes of that.
type Kernels interface {
	Bounce(b *Bodies, lo, hi int)
	Pull(b *Bodies, lo, hi int, c Vec)
	Push(g *Grid, c *Contacts, lo, hi int)
	Move(g *Grid, b *Bodies, lo, hi int)
}

// split returns where the vector code stops in [lo, hi), leaving the rest to
// the portable code.
func (p Path) split(lo, hi int) int {
	if p == Portable {
		return lo
	}
	return hi - (hi-lo)%Width
}

// Bodies is a world's state, one column a field, all of one length.
type Bodies struct {
	X, Y, Z, VX, VY, VZ []float32
}

// NewBodies returns n bodies at rest at the origin.
func NewBodies(n int) *Bodies {
	// The gap keeps columns from lying a multiple of 4096 bytes apart, where
	// they would compete for the same cache sets.
	stride := (n+1023)&^1023 + 144
	if n < 512 {
		stride = (n + 15) &^ 15
	}
	all := make([]float32, 6*stride)
	column := func(i int) []float32 { return all[i*stride:][:n:n] }
	return &Bodies{column(0), column(1), column(2), column(3), column(4), column(5)}
}

// Columns returns x, y, z, vx, vy and vz.
func (b *Bodies) Columns() [6][]float32 {
	return [6][]float32{b.X, b.Y, b.Z, b.VX, b.VY, b.VZ}
}

func squaredLength(dx, dy, dz float32) float32 {
	return (float32(dx*dx) + float32(dy*dy)) + float32(dz*dz)
}
