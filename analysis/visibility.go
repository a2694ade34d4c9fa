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
	cause visibleCause
}

// visibleCause is why a tick counts as visibly apart.
type visibleCause int

const (
	pastThreshold visibleCause = iota
	notFinite                  // no distance is past it, but a value has none
	loneEntity                 // only that one run lacks an entity
)

// see takes in what was measured of a pair.
func (v *visibility) see(s *TickStats, p *pair, followed bool, all []*pair) {
	if !s.shows() {
		return
	}
	if followed && !v.followed.tick.OK {
		v.followed = sighting{At(s.Tick), p.knownBefore, [2]int{p.a, p.b}, s.cause}
	}
	if !v.anyPair.tick.OK {
		v.anyPair = sighting{At(s.Tick), knownOfAll(all), [2]int{p.a, p.b}, s.cause}
	}
}

// knownOfAll returns the last earlier tick up to which the distance is known for every pair that has the current one, or has differed.
func knownOfAll(pairs []*pair) (known Tick) {
	for _, p := range pairs {
		own := p.knownBefore
		if p.now == absent {
			own = p.known
		}
		switch {
		case p.now == absent && !p.differed:
		case !own.OK:
			return Tick{}
		case !known.OK || own.N < known.N:
			known = own
		}
	}
	return known
}
