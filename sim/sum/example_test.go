package sum_test

import (
	"fmt"
	"slices"
	"sync"

	"github.com/ulplab/ulplab/sim/sum"
)

// Each worker sums one block, and the results are combined in block order.
func Example_workers() {
	xs := make([]float32, 1024)
	for i := range xs {
		xs[i] = 1 / float32(i+1)
	}
	xs[0], xs[700] = 1e4, -1e4

	fmt.Println("workers ordered   tree      Kahan     exact")
	for _, workers := range []int{1, 2, 8} {
		ordered, tree := make([]float32, workers), make([]float32, workers)
		kahan, exact := make([]sum.Kahan[float32], workers), make([]sum.Exact[float32], workers)
		var wg sync.WaitGroup
		for w, block := range slices.Collect(slices.Chunk(xs, len(xs)/workers)) {
			wg.Go(func() {
				ordered[w] = sum.Ordered(block)
				tree[w] = sum.Tree(block) // the length is a power of two
				kahan[w].Add(block...)
				exact[w].Add(block...)
			})
		}
		wg.Wait()
		for w := 1; w < workers; w++ {
			kahan[0].Merge(&kahan[w])
			exact[0].Merge(&exact[w])
		}
		fmt.Printf("%-7d %.7f %.7f %.7f %.7f\n", workers,
			sum.Ordered(ordered), sum.Tree(tree), kahan[0].Sum(), exact[0].Sum())
	}
	// Output:
	// workers ordered   tree      Kahan     exact
	// 1       6.5340176 6.5078125 6.5076451 6.5077491
	// 2       6.4335938 6.5078125 6.5077558 6.5077491
	// 8       6.4808788 6.5078125 6.5080476 6.5077491
}
