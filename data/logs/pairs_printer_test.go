package logs_test

// This file puts a pair of logs together from its seed.

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

// A logPair is two logs of one world, and the truth about them.
type logPair struct {
	seed     uint64
	features []string
	plant    plant
	logs     [2]printedLog
}

type printedLog []printedLine

// A printedLine is a line of a log, with what a report needs to find it.
type printedLine struct {
	text   string
	state  string // the text without the logger's additions, or "" if it is noise or superseded
	tick   int
	entity int // or noEntity
}

func (l printedLog) String() string {
	var text strings.Builder
	for _, line := range l {
		text.WriteString(line.text)
		text.WriteByte('\n')
	}
	return text.String()
}

func newLogPair(seed uint64) logPair {
	d := newDice(seed)
	style := newLogStyle(d)
	world := newSimWorld(d, style)
	noise := newLogNoise(d, style.layout, world)
	schedules, commonTicks := newSchedules(d, world)
	pair := logPair{seed: seed, plant: newPlant(d, world, commonTicks)}
	pair.features = d.features
	for side, machine := range logMachines {
		p := &logPrinter{logStyle: style, world: world, noise: noise, machine: machine, random: d.Rand, clock: machine.started}
		p.printBanner()
		if style.layout.family == tableFamily {
			printTableHeader(p)
		}
		for _, logged := range schedules[side] {
			now := world.at(logged.tick, logged.mispredicted)
			now = pair.plant.apply(world, side, now)
			p.printTick(logged, now.sealed())
		}
		pair.logs[side] = p.log
	}
	return pair
}

// A logPrinter prints the log of one run.
type logPrinter struct {
	logStyle
	world   simWorld
	noise   logNoise
	machine logMachine
	random  *rand.Rand // for noise only
	clock   time.Time
	current loggedTick
	log     printedLog
}

func (p *logPrinter) printTick(logged loggedTick, now simTick) {
	p.current = logged
	if p.noise.shuffled {
		p.random.Shuffle(len(now.entities), func(i, j int) {
			now.entities[i], now.entities[j] = now.entities[j], now.entities[i]
		})
	}
	p.layout.print(p, now)
}

// record prints a line of state through the logger.
func (p *logPrinter) record(entity int, text string) {
	line := printedLine{text: p.throughLogger("INFO", text), tick: p.current.tick, entity: entity}
	if !p.current.mispredicted {
		line.state = text
	}
	p.log = append(p.log, line)
	p.maybeInterrupt()
}

// message prints a sentence through the logger.
func (p *logPrinter) message(level, text string) {
	switch p.layout.family {
	case tableFamily:
		p.rawLine("# " + text)
	case logfmtFamily:
		p.rawLine(p.throughLogger(level, "msg="+strconv.Quote(text)))
	case jsonFamily:
		p.rawLine(p.throughLogger(level, jsonObjectOf(logAttr{"msg", text, true})))
	default:
		p.rawLine(p.throughLogger(level, text))
	}
}

// rawLine prints a line that holds no state, just as it is.
func (p *logPrinter) rawLine(text string) {
	p.log = append(p.log, printedLine{text: text, tick: p.current.tick, entity: noEntity})
}

// throughLogger returns a line with the time, the level and so on in front.
func (p *logPrinter) throughLogger(level, text string) string {
	if p.layout.family == consoleFamily {
		return p.consolePrefix(level) + text
	}
	attrs := p.loggerAttrs(level)
	switch {
	case len(attrs) == 0:
		return text
	case p.layout.family == logfmtFamily:
		return logfmtLineOf(attrs...) + " " + text
	case p.layout.family == jsonFamily:
		return strings.TrimSuffix(jsonObjectOf(attrs...), "}") + "," + strings.TrimPrefix(text, "{")
	default:
		// A table's logger adds only the time, as the first column.
		return attrs[0].value + p.separator + text
	}
}

// worldAttrs returns what a tick has apart from its entities: checksum, globals and timing.
func (p *logPrinter) worldAttrs(now simTick) []logAttr {
	var attrs []logAttr
	if p.world.hasChecksum {
		attrs = append(attrs, logAttr{p.checksumName, p.checksumText(now.checksum), p.checksumFormat != "%d"})
	}
	for _, q := range now.globals {
		attrs = append(attrs, logAttr{name: q.name, value: p.texts(q)[0]})
	}
	return append(attrs, p.timing()...)
}

// fieldAttrs returns an entity's fields for a line of text, and its address.
func (p *logPrinter) fieldAttrs(e simEntity, vectorFormat string) []logAttr {
	var attrs []logAttr
	for _, q := range e.fields {
		attrs = append(attrs, logAttr{name: q.name, value: p.valueText(q, vectorFormat)})
	}
	return append(attrs, p.address(e)...)
}

func (p *logPrinter) tickAttr(now simTick) logAttr {
	return logAttr{name: p.tickName, value: strconv.Itoa(now.tick)}
}

func (p *logPrinter) idAttr(e simEntity) logAttr {
	return logAttr{name: p.entityKey, value: strconv.Itoa(e.id)}
}
