package sum

// Kahan is a compensated sum (W. Kahan, 1965): the rounding error of each
// addition is taken off the next term. The zero value is an empty sum.
type Kahan[F Float] struct {
	sum, excess F
}

// Add adds the terms in order.
func (k *Kahan[F]) Add(xs ...F) {
	sum, excess := k.sum, k.excess
	for _, x := range xs {
		y := x - excess
		t := sum + y
		sum, excess = t, (t-sum)-y
		if excess-excess != 0 {
			excess = 0 // an infinite sum has no error to carry
		}
	}
	k.sum, k.excess = sum, excess
}

// Sum returns the sum so far.
func (k *Kahan[F]) Sum() F { return k.sum }

// Merge adds the sum that other holds, and keeps the compensation of both. The
// result is about as accurate as one Kahan sum of all the terms, but its bits
// depend on where the terms were split and on the order of the merges. Merging
// with an empty sum, on either side, leaves the other as it was.
func (k *Kahan[F]) Merge(other *Kahan[F]) {
	switch empty := (Kahan[F]{}); {
	case *other == empty:
	case *k == empty:
		*k = *other
	default:
		// Add(other.sum) would round k.excess away against so large a term.
		sum, excess := addWithExcess(k.sum, other.sum)
		k.sum, k.excess = addWithExcess(sum, -(excess + (k.excess + other.excess)))
	}
}

// addWithExcess returns a + b rounded, and by exactly how much that is too
// large. A sum that is not finite has no excess.
func addWithExcess[F Float](a, b F) (sum, excess F) {
	sum = a + b
	if sum-sum != 0 {
		return sum, 0
	}
	if max(a, -a) < max(b, -b) {
		a, b = b, a
	}
	return sum, (sum - a) - b
}
