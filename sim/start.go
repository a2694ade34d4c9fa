package sim

import (
	"math"

	"github.com/ulplab/ulplab/sim/internal/lanes"
)

// start draws the state of tick 0: for each body in turn its position in
// [-10, 10) and its velocity in [-1, 1).
func start(seed uint32, n int) *lanes.Bodies {
	b := lanes.NewBodies(n)
	r := xorshift32(seed)
	r.draw()
	for i := range n {
		b.X[i], b.Y[i], b.Z[i] = r.around(lanes.Wall), r.around(lanes.Wall), r.around(lanes.Wall)
		b.VX[i], b.VY[i], b.VZ[i] = r.around(1), r.around(1), r.around(1)
	}
	return b
}

// xorshift32 is Marsaglia's generator with the shifts 13, 17 and 5.
type xorshift32 uint32

func (r *xorshift32) draw() uint32 {
	out := *r
	*r ^= *r << 13
	*r ^= *r >> 17
	*r ^= *r << 5
	return uint32(out)
}

// around draws from [-half, half).
func (r *xorshift32) around(half float32) float32 {
	u := math.Float32frombits(0x3F800000|r.draw()>>9) - 1
	return float32(u*(half+half)) - half
}
