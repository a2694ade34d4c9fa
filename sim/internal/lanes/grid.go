package lanes

// Grid finds the bodies that touch, in time linear in their number.
//
// Space is cut into strips a little wider than the reach, so that a contact is
// at most one strip away on each axis. A row of cells runs along x and is two
// strips wide in y and in z, so four rows hold all contacts of a body. Along x
// a cell is a quarter of a strip, so nine cells of each row do. Bodies are
// sorted by cell, which makes those nine cells one short run of memory:
// usually one vector. A body's slot is its position in that order.
type Grid struct {
	reach          float32
	least2, reach2 float32 // a squared length between these is a contact
	perStrip       float32 // strips in a unit of length
	lastStrip      float32
	row, plane     int32 // from a cell to its neighbour in y, and in z

	cell   []int32 // by body: its cell
	corner []int32 // by body: the first cell to search
	place  []int32 // by body: where the sort dealt it to
	first  []int32 // by cell: its first slot

	x, y, z []float32 // by slot, with a vector of padding
	body    []int32   // by slot
	from    []int32   // by slot: the corner
	home    []int32   // by slot: the place
	push    []Vec     // by place: the acceleration

	sorter
}

const (
	cellsPerStrip = 4
	cellsSearched = 2*cellsPerStrip + 1
	// slack widens the strips by far more than the rounding in locate.
	slack = 1.01
)

// NewGrid returns a grid for n bodies. Their reach is 16/m, where m is the
// least integer whose cube is at least n.
func NewGrid(n int) *Grid {
	m := 1
	for m*m*m < n {
		m++
	}
	g := &Grid{reach: 16 / float32(m)}
	g.least2, g.reach2 = minNormal, g.reach*g.reach
	g.perStrip = 1 / (slack * g.reach)
	strips := int32(2*Wall*g.perStrip) + 1
	rows := (strips-1)/2 + 2
	g.lastStrip = float32(strips) - 0.125 // inside the last cell
	g.row = (strips + 2) * cellsPerStrip
	g.plane = rows * g.row
	g.first = make([]int32, rows*g.plane+2)
	for _, s := range []*[]int32{&g.cell, &g.corner, &g.place, &g.body, &g.from, &g.home} {
		*s = make([]int32, n)
	}
	for _, s := range []*[]float32{&g.x, &g.y, &g.z} {
		*s = make([]float32, n+Width)
	}
	g.push, g.sorter = make([]Vec, n), newSorter(n, len(g.first))
	return g
}

// Loosen makes the search also find pairs that are nearly contacts, since in
// another arithmetic they may be.
func (g *Grid) Loosen() { g.least2, g.reach2 = g.least2/2, g.reach2*1.001 }

// locate finds the cells of bodies lo to hi-1.
func (p Path) locate(g *Grid, b *Bodies, lo, hi int) {
	mid := p.split(lo, hi)
	if mid > lo {
		locateAVX2(g, b, lo, mid)
	}
	for i := mid; i < hi; i++ {
		x := int32(g.strip(b.X[i]) * cellsPerStrip)
		y, z := int32(g.strip(b.Y[i])), int32(g.strip(b.Z[i]))
		g.cell[i] = (z+1)>>1*g.plane + (y+1)>>1*g.row + x + cellsPerStrip
		g.corner[i] = z>>1*g.plane + y>>1*g.row + x
	}
}

// strip measures a coordinate in strips. Clamping never moves two bodies
// apart, so those outside the box still find their contacts. NaN goes to 0.
func (g *Grid) strip(x float32) float32 {
	s := (x + Wall) * g.perStrip
	if s > g.lastStrip {
		return g.lastStrip
	}
	if s > 0 {
		return s
	}
	return 0
}
