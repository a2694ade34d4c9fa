package lanes

import "math/bits"

// The bodies are sorted by cell in two rounds, so that workers can share each and
// what each touches stays in the cache. Pieces of the bodies are dealt into bands
// of cells, and then each band is sorted by itself. The steps are Count for each
// piece, Plan, Deal for each piece, and Sort for each band.

const (
	mostBands   = 256
	leastShift  = 13 // a band has at least 2^13 cells
	mostPieces  = 64
	leastInside = 4096 // bodies of a piece
)

// dealt is a body on its way to its slot.
type dealt struct {
	Vec
	cell, corner, body int32
}

// sorter is the part of a Grid that only the sort uses.
type sorter struct {
	shift     int                // from a cell to its band
	pieceSize int                // a multiple of Width
	next      [][mostBands]int32 // by piece and band: a count, then the next place to deal to
	start     []int32            // by band: its first place, which is also its first slot
	dealt     []dealt            // by place
}

func newSorter(bodies, cells int) sorter {
	s := sorter{shift: max(leastShift, bits.Len(uint(cells/mostBands))), pieceSize: max(leastInside, (bodies/mostPieces+Width)&^(Width-1))}
	s.next, s.start, s.dealt = make([][mostBands]int32, (bodies+s.pieceSize-1)/s.pieceSize), make([]int32, (cells-1)>>s.shift+2), make([]dealt, bodies)
	return s
}

// Pieces returns the number of pieces.
func (s *sorter) Pieces() int { return len(s.next) }

// Bands returns the number of bands.
func (s *sorter) Bands() int { return len(s.start) - 1 }

func (s *sorter) piece(i int) (lo, hi int) {
	return i * s.pieceSize, min((i+1)*s.pieceSize, len(s.dealt))
}

// Count finds the cells of a piece's bodies, and counts them by band.
func (p Path) Count(g *Grid, b *Bodies, piece int) {
	lo, hi := g.piece(piece)
	p.locate(g, b, lo, hi)
	// Neighbours in one band would wait for each other's count, so they take turns.
	var counts [4][mostBands]int32
	shift := g.shift & 31
	for i, c := range g.cell[lo:hi] {
		counts[i&3][uint8(c>>shift)]++
	}
	for band := range g.Bands() {
		g.next[piece][band] = counts[0][band] + counts[1][band] + counts[2][band] + counts[3][band]
	}
}

// Plan gives each piece its places in each band.
func (s *sorter) Plan() {
	var place int32
	for band := range s.Bands() {
		for piece := range s.next {
			next := &s.next[piece][band]
			*next, place = place, place+*next
		}
		s.start[band+1] = place
	}
}

// Deal copies a piece's bodies to their places.
func (g *Grid) Deal(b *Bodies, piece int) {
	lo, hi := g.piece(piece)
	cells, next, shift, all := g.cell[lo:hi], &g.next[piece], g.shift&31, g.dealt
	n := len(cells)
	x, y, z, corners, places := b.X[lo:][:n], b.Y[lo:][:n], b.Z[lo:][:n], g.corner[lo:][:n], g.place[lo:][:n]
	for i, c := range cells {
		band := uint8(c >> shift)
		at := next[band]
		next[band], places[i] = at+1, at
		d := &all[at]
		d.X, d.Y, d.Z, d.cell, d.corner, d.body = x[i], y[i], z[i], c, corners[i], int32(lo+i)
	}
}

// Sort gives a band's bodies their slots, with a counting sort, and no acceleration.
func (g *Grid) Sort(band int) {
	lo, hi := g.start[band], g.start[band+1]
	bodies, first, home := g.dealt[lo:hi], g.first, g.home
	cells := first[band<<g.shift : min((band+1)<<g.shift, len(first))]
	clear(cells)
	clear(g.push[lo:hi])
	for i := range bodies {
		first[bodies[i].cell]++
	}
	end := lo
	for c, n := range cells {
		end += n
		cells[c] = end
	}
	for i := range bodies {
		slot := &first[bodies[i].cell]
		*slot--
		home[*slot] = lo + int32(i)
	}
	home, all := home[lo:hi], g.dealt
	n := len(home)
	x, y, z, from, body := g.x[lo:][:n], g.y[lo:][:n], g.z[lo:][:n], g.from[lo:][:n], g.body[lo:][:n]
	for s, place := range home {
		d := &all[place]
		x[s], y[s], z[s], from[s], body[s] = d.X, d.Y, d.Z, d.corner, d.body
	}
}
