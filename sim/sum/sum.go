// Package sum adds floating-point numbers by methods whose rounding is known.
//
// [Ordered] and [Kahan] depend on the order of the terms. [Tree] does too, but
// can be split among workers without changing its result. [Exact] depends on
// neither order nor split.
package sum

import "math/bits"

// Float is a type that can be summed.
type Float interface{ ~float32 | ~float64 }

// Ordered returns ((0 + xs[0]) + xs[1]) + …, rounding after each addition.
func Ordered[F Float](xs []F) F {
	var s F
	for _, x := range xs {
		s += x
	}
	return s
}

// Tree adds xs pairwise: the first k terms plus the rest, where k is the
// largest power of two below len(xs). The sum of no terms is 0.
//
// Every aligned block whose length is a power of two is a subtree. So workers
// may take the Tree of such blocks, and the Tree of their results, in block
// order, has the same bits as the Tree of all terms.
func Tree[F Float](xs []F) F {
	switch len(xs) {
	case 0:
		return 0
	case 1:
		return xs[0]
	case 8:
		return ((xs[0] + xs[1]) + (xs[2] + xs[3])) + ((xs[4] + xs[5]) + (xs[6] + xs[7]))
	}
	k := 1 << (bits.Len(uint(len(xs)-1)) - 1)
	return Tree(xs[:k]) + Tree(xs[k:])
}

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
