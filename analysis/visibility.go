package analysis

// visibility is when runs were first seen to be visibly apart, in the fields of one meter.
type visibility struct {
	anyPair  sighting
	followed sighting // of the pair that split first
}

// sighting is the first tick at which a pair is visibly apart.
type sighting struct {
	tick  Tick
	after Tick // the last tick before it at which the distance was known
	runs  [2]int
}

// see takes in what was measured of a pair.
func (v *visibility) see(s *TickStats, p *pair, followed bool, all []*pair) {
	if !s.shows() {
		return
	}
	if followed && !v.followed.tick.OK {
		v.followed = sighting{At(s.Tick), p.knownBefore, [2]int{p.a, p.b}}
	}
	if !v.anyPair.tick.OK {
		v.anyPair = sighting{At(s.Tick), knownOfAll(all), [2]int{p.a, p.b}}
	}
}

// knownOfAll returns the last earlier tick up to which the distance is known for every pair that has the current one.
func knownOfAll(pairs []*pair) (known Tick) {
	for _, p := range pairs {
		switch {
		case p.now == absent:
		case !p.knownBefore.OK:
			return Tick{}
		case !known.OK || p.knownBefore.N < known.N:
			known = p.knownBefore
		}
	}
	return known
}
