package logs_test

// This file makes all that differs between two logs without being state.

import (
	"fmt"
	"time"
)

// logNoise says which kinds of noise a pair has.
type logNoise struct {
	timestamp   string // a layout for time.Format, or ""
	level       string // a format for the level's name, or ""
	pid         bool
	thread      bool
	peer        bool
	banner      bool
	chatter     bool
	timing      string // "took", "fps", "data_time" or ""
	addresses   bool
	stackTraces bool
	shuffled    bool
}

func newLogNoise(d *dice, layout logLayout, w simWorld) logNoise {
	var n logNoise
	hasEntities := len(w.lifespans) > 0
	n.banner = d.has("banner", 35)
	n.shuffled = hasEntities && !layout.fixedOrder && d.has("rows in any order", 20)

	// In a table of entities, a timing would stand in each entity's row, where it could be state.
	canTime := layout.family != tableFamily || !hasEntities
	if canTime && d.has("timings", 25) {
		n.timing = d.choose("timing", "took", "fps", "data_time")
	}
	if layout.family == tableFamily {
		if d.has("timestamps", 20) {
			n.timestamp = oneOf(d.Rand, time.RFC3339, "2006-01-02 15:04:05")
		}
		return n
	}

	n.chatter = d.has("chatter", 30)
	n.addresses = hasEntities && d.has("addresses", 8)
	n.stackTraces = d.has("stack traces", 10)
	if !layout.alwaysPrefixed && d.IntN(3) == 0 {
		return n
	}
	if d.has("timestamps", 75) {
		n.timestamp = time.RFC3339Nano
		if layout.family == consoleFamily {
			n.timestamp = oneOf(d.Rand, "15:04:05.000", "[15:04:05]", "2006/01/02 15:04:05",
				"2006-01-02 15:04:05,000", "2006-01-02T15:04:05.000000Z", "Jan _2 15:04:05")
		}
	}
	if d.has("log levels", 60) || layout.alwaysPrefixed {
		n.level = oneOf(d.Rand, "%s", "[%s]", "%s sim:")
	}
	n.pid = d.has("pids", 20)
	n.thread = d.has("threads", 20)
	n.peer = layout.family == consoleFamily && d.has("peer's name", 20)
	return n
}

// A logMachine is where one of the two runs took place.
type logMachine struct {
	host, peer, player, version string
	threads                     int
	pid                         int
	heap                        uint64 // the address of entity 0
	started                     time.Time
}

var logMachines = [2]logMachine{
	{
		host: "build-01", peer: "host", player: "alice", version: "1.4.2", threads: 8,
		pid: 4182, heap: 0x55d0c8a41e10, started: time.Date(2026, 3, 1, 11, 59, 58, 0, time.UTC),
	},
	{
		host: "laptop", peer: "client", player: "bob", version: "1.4.3", threads: 12,
		pid: 20977, heap: 0x7f3a9c2072a0, started: time.Date(2026, 3, 2, 9, 14, 31, 0, time.UTC),
	},
}

// A logAttr is a named value as text. JSON puts quotes around it if isText is set.
type logAttr struct {
	name, value string
	isText      bool
}

// loggerAttrs returns what the logger adds to the next line, and advances the clock.
func (p *logPrinter) loggerAttrs(level string) []logAttr {
	p.clock = p.clock.Add(time.Duration(p.random.IntN(40_000)) * time.Microsecond)
	var attrs []logAttr
	if p.noise.timestamp != "" {
		attrs = append(attrs, logAttr{"time", p.clock.Format(p.noise.timestamp), true})
	}
	if p.noise.level != "" {
		attrs = append(attrs, logAttr{"level", level, true})
	}
	if p.noise.pid {
		attrs = append(attrs, logAttr{"pid", fmt.Sprint(p.machine.pid), false})
	}
	if p.noise.thread {
		attrs = append(attrs, logAttr{"thread", fmt.Sprint("worker-", 1+p.random.IntN(p.machine.threads)), true})
	}
	return attrs
}

// consolePrefix returns what the logger puts before the next line of a console log.
func (p *logPrinter) consolePrefix(level string) string {
	prefix := ""
	for _, attr := range p.loggerAttrs(level) {
		switch attr.name {
		case "time":
			prefix += attr.value + " "
		case "level":
			prefix += fmt.Sprintf(p.noise.level, attr.value) + " "
		default:
			prefix += "[" + attr.value + "] "
		}
	}
	if p.noise.peer {
		prefix += "[" + p.machine.peer + "] "
	}
	return prefix
}

// timing returns how fast the tick went, as a list of one attribute or none.
func (p *logPrinter) timing() []logAttr {
	switch p.noise.timing {
	case "took":
		return []logAttr{{"took", p.withDecimalMark(fmt.Sprintf("%.1fms", 1+20*p.random.Float64())), true}}
	case "fps":
		return []logAttr{{"fps", fmt.Sprint(55 + p.random.IntN(10)), false}}
	case "data_time":
		return []logAttr{{"data_time", p.withDecimalMark(fmt.Sprintf("%.4f", p.random.Float64()/50)), false}}
	default:
		return nil
	}
}

// address returns where an entity is in memory, as a list of one attribute or none.
func (p *logPrinter) address(e simEntity) []logAttr {
	if !p.noise.addresses {
		return nil
	}
	return []logAttr{{"ptr", fmt.Sprintf("%#x", p.machine.heap+uint64(e.id)*0x60), true}}
}

func (p *logPrinter) printBanner() {
	if !p.noise.banner {
		return
	}
	m := p.machine
	p.message("INFO", fmt.Sprintf("Pebble %s starting on %s", m.version, m.host))
	p.message("INFO", fmt.Sprintf("Using %d threads", m.threads))
	p.message("INFO", "Signed in as "+m.player)
}

var logStackTraces = [][]string{
	{
		"NullReferenceException: Object reference not set to an instance of an object",
		"  at Hud.Draw () [0x0001c] in Hud.cs:71",
		"  at Game.Render () [0x00042] in Game.cs:203",
	},
	{
		"Traceback (most recent call last):",
		`  File "overlay.py", line 48, in draw`,
		"    surface.blit(icon, corner)",
		"TypeError: invalid destination position for blit",
	},
}

// maybeInterrupt now and then prints what another part of the program has to say.
func (p *logPrinter) maybeInterrupt() {
	if p.noise.chatter && p.random.IntN(20) == 0 {
		level := oneOf(p.random, "INFO", "WARN")
		p.message(level, oneOf(p.random, "Autosave done", "Window lost focus", "Audio buffer underrun", "Shader cache flushed"))
	}
	if p.noise.stackTraces && p.random.IntN(40) == 0 {
		for _, line := range logStackTraces[p.world.seed%uint64(len(logStackTraces))] {
			p.rawLine(line)
		}
	}
}
