package sim

// shuffle stands in for a scheduler: it returns the chunks 0 to n-1, in buffer's memory,
// in the order of the step that leaves tick. That depends on the seed and the tick
// alone, so it is the same on every machine and a restored run needs no generator
// state. It is a Fisher-Yates shuffle, from the last chunk down.
func shuffle(buffer []int32, n int, seed uint32, tick int64) []int32 {
	order := buffer[:0]
	for chunk := range int32(n) {
		order = append(order, chunk)
	}
	r := splitMix64(uint64(seed)<<32 + uint64(tick))
	for i := n - 1; i > 0; i-- {
		j := r.draw() % uint64(i+1)
		order[i], order[j] = order[j], order[i]
	}
	return order
}

// ReplicateSeed hashes a count to a seed. Small seeds are poor samples: 1 to 200
// all start body 0 against a wall. It is the top half of SplitMix64's first draw
// from n, or of the next if that is 0.
func ReplicateSeed(n uint64) (seed uint32) {
	for r := splitMix64(n); seed == 0; {
		seed = uint32(r.draw() >> 32)
	}
	return seed
}

// splitMix64 is the generator of Steele, Lea and Flood (2014).
type splitMix64 uint64

func (r *splitMix64) draw() uint64 {
	*r += 0x9E3779B97F4A7C15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}
