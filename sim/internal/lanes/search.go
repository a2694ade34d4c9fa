package lanes

// Contacts is one worker's list of touching pairs, as slots of a Grid.
type Contacts struct {
	self, other []int32
}

// NewContacts returns a list with room for n pairs. It grows if bodies crowd
// together more than that.
func NewContacts(n int) *Contacts {
	return &Contacts{make([]int32, n+Width), make([]int32, n+Width)}
}

// setLanes lists the set bits of each byte, lowest first. The assembly uses it
// to pack the lanes that matched.
//
//lint:ignore U1000 staticcheck does not read assembly
var setLanes = func() (table [256][Width]uint8) {
	for mask := range table {
		n := 0
		for lane := range uint8(Width) {
			if mask>>lane&1 == 1 {
				table[mask][n] = lane
				n++
			}
		}
	}
	return table
}()

// searchAll is search, with c grown until it is long enough.
func (p Path) searchAll(g *Grid, c *Contacts, lo, hi int) int {
	for {
		if n := p.search(g, c, lo, hi); n >= 0 {
			return n
		}
		*c = *NewContacts(2 * len(c.self))
	}
}

// search lists the contacts of slots lo to hi-1 in c, grouped by self. It
// returns their number, or -1 if c is too short.
func (p Path) search(g *Grid, c *Contacts, lo, hi int) int {
	if p != Portable {
		return searchAVX2(g, c, lo, hi)
	}
	n := 0
	for s := lo; s < hi; s++ {
		x, y, z := g.x[s], g.y[s], g.z[s]
		for _, row := range [...]int32{0, g.row, g.plane, g.plane + g.row} {
			cell := g.from[s] + row
			for o, end := g.first[cell], g.first[cell+cellsSearched]; o < end; o++ {
				if l := squaredLength(x-g.x[o], y-g.y[o], z-g.z[o]); l < g.reach2 && l > g.least2 {
					if n == len(c.self) {
						return -1
					}
					c.self[n], c.other[n] = int32(s), o
					n++
				}
			}
		}
	}
	return n
}
