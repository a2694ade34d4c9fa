package logs_test

// This file plants a difference between the two runs of a world.

import (
	"slices"
)

type plantKind string

const (
	plantNothing      plantKind = "none"
	plantULP          plantKind = "one ULP"
	plantInteger      plantKind = "integer"
	plantWord         plantKind = "word"
	plantGlobal       plantKind = "value of no entity"
	plantAddedEvent   plantKind = "event added"
	plantChangedEvent plantKind = "event changed"
	plantSpawn        plantKind = "spawn"
	plantDespawn      plantKind = "despawn"
	plantChecksum     plantKind = "checksum"
)

// A plant is the one difference between two runs.
type plant struct {
	kind    plantKind
	tick    int  // the first that differs, which both logs have
	lasting bool // whether the later ticks differ too
	side    int  // the run that is changed: 0 or 1
	entity  int  // the id of the entity that differs, or noEntity
	field   int  // the index of the field or global that differs
}

const noEntity = -1

func newPlant(d *dice, w simWorld, commonTicks []int) plant {
	if d.has("plant:none", 30) {
		return plant{kind: plantNothing, tick: never, entity: noEntity}
	}
	p := plant{kind: oneOf(d.Rand, possiblePlants(w)...), side: d.IntN(2), entity: noEntity}
	d.note("plant:" + string(p.kind))
	p.lasting = p.kind == plantDespawn || d.has("from then on", 50)

	// The ends are where a difference is most easily taken for something else.
	last := len(commonTicks) - 1
	switch d.choose("planted at", "first tick", "last tick", "any tick", "any tick", "any tick", "any tick") {
	case "first tick":
		p.tick = commonTicks[0]
	case "last tick":
		p.tick = commonTicks[last]
	default:
		p.tick = oneOf(d.Rand, commonTicks...)
	}

	switch p.kind {
	case plantChecksum:
	case plantGlobal:
		p.field = d.IntN(len(w.globals))
	case plantSpawn:
		p.entity = w.lifespans[len(w.lifespans)-1].id + 1
	default:
		lasting := slices.DeleteFunc(slices.Clone(w.lifespans), func(l lifespan) bool { return l.gone != never })
		p.entity = oneOf(d.Rand, lasting...).id
	}
	fields := fieldsToPlant(w, p.kind)
	if len(fields) > 0 {
		p.field = oneOf(d.Rand, fields...)
	}
	return p
}

// possiblePlants lists the differences that a log of the world would show.
func possiblePlants(w simWorld) []plantKind {
	var kinds []plantKind
	if w.hasChecksum {
		kinds = append(kinds, plantChecksum)
	}
	if len(w.globals) > 0 {
		kinds = append(kinds, plantGlobal)
	}
	if len(w.lifespans) > 0 {
		kinds = append(kinds, plantSpawn, plantDespawn)
	}
	if w.hasEvents {
		kinds = append(kinds, plantAddedEvent, plantChangedEvent)
	}
	for _, kind := range []plantKind{plantULP, plantInteger, plantWord} {
		if len(fieldsToPlant(w, kind)) > 0 {
			kinds = append(kinds, kind, kind) // twice, as the commonest in practice
		}
	}
	return kinds
}

var plantOfKind = map[quantityKind]plantKind{
	floatQuantity:   plantULP,
	vectorQuantity:  plantULP,
	integerQuantity: plantInteger,
	booleanQuantity: plantWord,
	enumQuantity:    plantWord,
	stringQuantity:  plantWord,
}

// fieldsToPlant returns the indexes of the fields that can differ in the given way.
func fieldsToPlant(w simWorld, kind plantKind) []int {
	var indexes []int
	for i, field := range w.fields {
		if plantOfKind[field.kind] == kind {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// apply returns a tick as the run on the given side has it. It may change now's slices.
func (p plant) apply(w simWorld, side int, now simTick) simTick {
	affected := now.tick == p.tick || p.lasting && now.tick > p.tick
	if !affected {
		return now
	}
	changed := side == p.side
	target := slices.IndexFunc(now.entities, func(e simEntity) bool { return e.id == p.entity })
	switch {
	case p.kind == plantAddedEvent && !changed:
		now.entities[target].event = ""
	case p.kind == plantChangedEvent && !changed:
		now.entities[target].event = simEvents[(now.tick+1)%len(simEvents)]
	case !changed:
	case p.kind == plantAddedEvent || p.kind == plantChangedEvent:
		now.entities[target].event = simEvents[now.tick%len(simEvents)]
	case p.kind == plantChecksum:
		now.checksum++
	case p.kind == plantGlobal:
		now.globals[p.field].nudge(w)
	case p.kind == plantSpawn:
		now.entities = append(now.entities, simEntity{id: p.entity, fields: now.entities[0].fields})
	case p.kind == plantDespawn:
		now.entities = slices.Delete(now.entities, target, target+1)
	default:
		now.entities[target].fields[p.field].nudge(w)
	}
	return now
}

// nudge changes a quantity by the least that its kind allows.
func (q *quantity) nudge(w simWorld) {
	switch q.kind {
	case floatQuantity, vectorQuantity:
		i := w.seed % uint64(len(q.floats))
		q.floats[i] = w.nextFloat(q.floats[i])
	case integerQuantity:
		q.integer++
	default:
		words := wordsOfKind[q.kind]
		next := slices.Index(words, q.word) + 1
		q.word = words[next%len(words)]
	}
}
