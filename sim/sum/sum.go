// Package sum adds floating-point numbers by methods whose rounding is known.
//
// Each method can be split among workers:
//
//	method   each worker takes     combine with         the split changes the result
//	Ordered  a run of terms        Ordered, in order    yes
//	Tree     blocks of 2^k terms   Tree, in order       no, if all use the same k
//	Kahan    a run of terms        Merge, in order      yes, usually by far less
//	Exact    any terms             Merge, in any order  no
//
// [Ordered], [Tree] and [Kahan] also depend on the order of the terms. [Exact]
// does not. To make Ordered or Kahan repeat for any number of workers, cut the
// terms at fixed places and combine the parts by position, not as they finish.
//
// Start with [Exact], which needs no care about order. A call of under 1024 terms (8192 for float64)
// takes about ten times as long as an ordered sum, so give it long slices.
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
