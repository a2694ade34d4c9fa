package logs_test

import "math/rand/v2"

// dice makes the seeded choices of one pair of logs, and lists them as its features.
type dice struct {
	*rand.Rand
	features []string
}

func newDice(seed uint64) *dice {
	return &dice{Rand: rand.New(rand.NewPCG(sum(int(seed)), seed))}
}

func (d *dice) note(feature string) {
	d.features = append(d.features, feature)
}

// has gives a feature to so many percent of pairs.
func (d *dice) has(feature string, percent int) bool {
	chosen := d.IntN(100) < percent
	if chosen {
		d.note(feature)
	}
	return chosen
}

// choose picks one of the options, and notes it as a feature.
func (d *dice) choose(topic string, options ...string) string {
	option := oneOf(d.Rand, options...)
	d.note(topic + ":" + option)
	return option
}

// between returns a number from low to high, both included.
func (d *dice) between(low, high int) int {
	return low + d.IntN(high-low+1)
}

func oneOf[T any](r *rand.Rand, options ...T) T {
	return options[r.IntN(len(options))]
}
