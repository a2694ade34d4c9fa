package vocab

import (
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/numeral"
)

// Nature is what an incidental name suggests about its values.
type Nature uint8

const (
	Suspect     Nature = iota // a clock, a host or the like, or else state: the evidence decides
	Timestamp                 // the wall clock
	Performance               // how fast the machine or the network is
	Timing                    // a duration or a use of memory, unless an entity has it
	ProcessID                 // unless an entity has it
	Severity                  // a log level, if its value is one
	Message
	Unsure    // only its shape is that of a clock or an address: the evidence decides
	Duration  // by its unit alone, so it may be the simulation's: the evidence decides
	Counter   // of something other than the tick: state if an entity has it
	RowNumber // of a table, if it is a whole number
)

var natures = func() map[string]Nature {
	byName := map[string]Nature{}
	for n, list := range map[Nature]string{
		Timestamp:   "timestamp ts date datetime wall walltime wallclock realtime",
		Performance: "took uptime fps tps ping rtt eta cpuleft timeremaining mfu tflops",
		Timing:      "elapsed runtime cpu ms us ns msec millis latency dur mem rss kb mb",
		ProcessID:   "thread tid pid goroutine traceid spanid requestid",
		Severity:    "level lvl severity",
		Message:     "msg message",
	} {
		for name := range strings.FieldsSeq(list) {
			byName[name] = n
		}
	}
	return byName
}()

var LogLevels = WordSet("trace trc debug dbg verbose info inf information display notice log warn wrn warning error err fatal critical")

func IsLogLevel(text []byte) bool {
	return len(text) < 12 && LogLevels[strings.ToLower(numeral.View(text))]
}

// NetcodeWords mark a line as a peer's own business, though it names a tick.
var NetcodeWords = WordSet(`rollback rollbacks rolling rolled resim resimulate resimulating resimulated rewind rewinding
	restore restoring restored mispredicted misprediction autosave autosaved autosaving`)

// SimulatedTimes name a duration that is state, though no entity has it.
var SimulatedTimes = WordSet("dt timestep timer cooldown ttl lifetime")

// PointerNames stand before an address.
var PointerNames = WordSet("this self obj object handle")

// SessionWords mark a line about a player as one about the connection.
var SessionWords = WordSet("joined left connected disconnected reconnected connecting lag lagging timeout timed ping ready authenticated")
