package logs_test

// This file is the model world that the generated logs describe.

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
)

type quantityKind int

const (
	floatQuantity quantityKind = iota
	vectorQuantity
	integerQuantity
	booleanQuantity
	enumQuantity
	stringQuantity
)

// wordsOfKind lists the values of the kinds that are not numbers.
var wordsOfKind = map[quantityKind][]string{
	booleanQuantity: {"true", "false"},
	enumQuantity:    {"Idle", "Attack", "Flee", "Patrol"},
	stringQuantity:  {"go north", "go south", "hold, then fire", "return to base"},
}

// A quantity is a named piece of state. Its kind says which field holds the value.
type quantity struct {
	name    string
	unit    string
	kind    quantityKind
	floats  []float64
	integer int
	word    string
}

type simEntity struct {
	id     int
	fields []quantity
	event  string // what it did in this tick, or ""
}

// A simTick is all the state of one tick.
type simTick struct {
	tick     int
	entities []simEntity
	globals  []quantity // the values of no entity
	checksum uint64
}

// A lifespan is the ticks from born up to gone in which an entity exists.
type lifespan struct {
	id, born, gone int
}

// A simWorld gives the state at any tick. Its first entity exists throughout.
type simWorld struct {
	seed        uint64
	first, last int // ticks
	floatBits   int // 32 or 64
	lifespans   []lifespan
	fields      []quantity // those of each entity, without values
	globals     []quantity // without values
	hasEvents   bool
	hasChecksum bool
}

var simEvents = []string{"fired", "jumped", "picked up ammo", "lost 5 hp", "lost 12 hp"}

func newSimWorld(d *dice, style logStyle) simWorld {
	w := simWorld{seed: d.Uint64(), floatBits: style.floatBits}
	w.first = oneOf(d.Rand, 0, 0, 1, 100, 12600)
	w.last = w.first + d.between(20, 32)
	checksumsOnly := d.has("checksums only", 12)
	w.hasChecksum = checksumsOnly || d.has("checksum", 50)
	if d.has("values of no entity", 35) {
		name := d.choose("global", "rng", "score", "seed", "gold")
		w.globals = append(w.globals, quantity{name: name, kind: integerQuantity})
		if d.has("global:energy", 30) {
			w.globals = append(w.globals, quantity{name: "energy", kind: floatQuantity})
		}
	}
	if checksumsOnly {
		return w
	}
	w.lifespans = chooseLifespans(d, w, style)
	w.fields = chooseEntityFields(d, style)
	w.hasEvents = d.has("events", 35)
	return w
}

func chooseLifespans(d *dice, w simWorld, style logStyle) []lifespan {
	// Where a tick without entities prints nothing, the loss of the last one
	// would look like the end of the log.
	fewest := 2
	if style.layout.showsEmptyTicks {
		fewest = 1
	}
	id := oneOf(d.Rand, 0, 1, 1, 4410)
	gap := oneOf(d.Rand, 1, 1, 7)
	var lifespans []lifespan
	for range d.between(fewest, 4) {
		lifespans = append(lifespans, lifespan{id: id, born: w.first, gone: never})
		id += gap
	}
	if d.has("entity comes and goes", 25) {
		born := d.between(w.first, w.last-5)
		lifespans = append(lifespans, lifespan{id: id, born: born, gone: born + d.between(2, 12)})
	}
	return lifespans
}

func chooseEntityFields(d *dice, style logStyle) []quantity {
	var fields []quantity
	add := func(kind quantityKind, name, unit string) {
		fields = append(fields, quantity{name: name, unit: unit, kind: kind})
	}
	if d.has("vector", 35) {
		add(vectorQuantity, oneOf(d.Rand, "pos", "position", "vel"), "")
	} else {
		names := oneOf(d.Rand, []string{"x", "y"}, []string{"x", "y", "z"}, []string{"px", "py"}, []string{"angle"})
		for _, name := range names {
			add(floatQuantity, name, "")
		}
	}
	if d.has("integer", 45) {
		add(integerQuantity, oneOf(d.Rand, "hp", "ammo", "kills"), "")
	}
	if d.has("boolean", 30) {
		add(booleanQuantity, oneOf(d.Rand, "alive", "grounded", "asleep"), "")
	}
	if d.has("enum", 40) {
		add(enumQuantity, oneOf(d.Rand, "mode", "state", "stance"), "")
	}
	if d.has("quoted string", 25) {
		add(stringQuantity, oneOf(d.Rand, "order", "goal"), "")
	}
	if d.has("unit:m/s", 15) {
		add(floatQuantity, "speed", "m/s")
	}
	if d.has("unit:ms", 10) {
		add(integerQuantity, "cooldown", "ms")
	}
	if d.has("state with a misleading name", 20) {
		names := []string{"duration", "source"}
		if !style.layout.hasLoggerKeys {
			names = append(names, "level")
		}
		if style.tickName == "tick" {
			names = append(names, "turn", "step")
		}
		add(integerQuantity, d.choose("field", names...), "")
	}
	return fields
}

// at returns the state at a tick, yet to be sealed. A mispredicted tick has
// the same entities and events as the right one, with other values.
func (w simWorld) at(tick int, mispredicted bool) simTick {
	events := rand.New(rand.NewPCG(w.seed, sum(3*tick)))
	values := rand.New(rand.NewPCG(w.seed, sum(3*tick+1)))
	if mispredicted {
		values = rand.New(rand.NewPCG(w.seed, sum(3*tick+2)))
	}
	now := simTick{tick: tick, checksum: values.Uint64()}
	now.globals = w.withValues(values, w.globals, 1<<31-1)
	for _, life := range w.lifespans {
		if tick < life.born || tick >= life.gone {
			continue
		}
		entity := simEntity{id: life.id, fields: w.withValues(values, w.fields, 200)}
		if w.hasEvents && events.IntN(6) == 0 {
			entity.event = oneOf(events, simEvents...)
		}
		now.entities = append(now.entities, entity)
	}
	return now
}

// withValues returns a copy of the quantities, filled in at random.
func (w simWorld) withValues(r *rand.Rand, blank []quantity, integerLimit int) []quantity {
	filled := slices.Clone(blank)
	for i := range filled {
		q := &filled[i]
		switch q.kind {
		case floatQuantity:
			q.floats = []float64{w.randomFloat(r)}
		case vectorQuantity:
			q.floats = []float64{w.randomFloat(r), w.randomFloat(r), w.randomFloat(r)}
		case integerQuantity:
			q.integer = r.IntN(integerLimit)
		default:
			q.word = oneOf(r, wordsOfKind[q.kind]...)
		}
	}
	return filled
}

func (w simWorld) randomFloat(r *rand.Rand) float64 {
	f := (r.Float64() - 0.5) * oneOf(r, 3.0, 20, 100, 1000)
	if w.floatBits == 32 {
		return float64(float32(f))
	}
	return f
}

// nextFloat returns the float that is one ULP above f.
func (w simWorld) nextFloat(f float64) float64 {
	if w.floatBits == 32 {
		return float64(math.Nextafter32(float32(f), math.MaxFloat32))
	}
	return math.Nextafter(f, math.MaxFloat64)
}

// sealed returns the tick with each entity's first field hashed into its checksum.
// Like many a real checksum, it misses the rest of the state.
func (s simTick) sealed() simTick {
	hash := fnv.New64a()
	fmt.Fprint(hash, s.checksum)
	for _, entity := range s.entities {
		fmt.Fprint(hash, entity.id, entity.fields[0].floats)
	}
	s.checksum = hash.Sum64()
	return s
}
