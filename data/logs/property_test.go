package logs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/internal/testenv"
)

// A printer writes a small run in one format, with all digits. In its templates, {tick}, {sum},
// {id}, {x}, {y} and {z} are the state, and {name} and {value} are one more column.
type printer struct {
	banner  string // rule 1 leaves it out
	header  string
	start   string // of each tick
	row     string // for each entity
	end     string // of each tick
	closing string
	strict  bool   // the format has no place for other lines
	pattern string // for logs.Options
}

var printers = map[string]printer{
	"checksums":     {banner: "Engine 4.2\n", start: "tick {tick} checksum {sum} {name}={value}\n", closing: "12 of 40 survived\n"},
	"console":       {row: "frame {tick} unit {id} x={x} y={y} {name}={value} mode=idle\n", end: "explosion at {tick},4\n"},
	"blocks":        {start: "--- Tick {tick} ---\n", row: "Entity {id}:\n  pos: ({x}, {y}, {z})\n  {name}: {value}\n", end: "hash {sum}\n"},
	"tick last":     {row: "body {id} x={x} {name}={value}\n", end: "end of step {tick}\n"},
	"solver":        {start: "Time = {tick}.5\nSolving for U, residual = {x}, No Iterations 3\n{name} = {value}\n", closing: "End\n"},
	"sentences":     {start: "turn {tick} crc {sum}\n", row: "turn {tick}: goblin hits ogre for {id} points\n", end: "turn {tick} {name}: {value}\n"},
	"without ticks": {row: "the pot is at {x} and rising\n{name} {value}\n", end: "stirred\n"},
	"CSV":           {header: "step,id,x,y,{name},kind\n", row: "{tick},{id},{x},{y},{value},orc\n"},
	"times":         {header: "t;x;{name}\n", start: "{tick}.25;{x};{value}\n"},
	"rows":          {header: "# x y {name}\n", start: "{x} {y} {value}\n"},
	"bare numbers":  {start: "{x} {y} {value}\n"},
	"long table":    {header: "tick,id,field,value\n", row: "{tick},{id},x,{x}\n{tick},{id},{name},{value}\n"},
	"thermo":        {banner: "units lj\n", header: "Step Temp {name}\n", start: "{tick} {x} {value}\n", closing: "Neighbor list builds = 9\n"},
	"JSON":          {row: `{"tick":{tick},"id":{id},"pos":[{x},{y}],"{name}":{value},"tag":"orc"}` + "\n", closing: `{"winner":"red"}` + "\n"},
	"JSON lists":    {start: `{"frame":{tick},"hash":"{sum}","units":[`, row: `{"id":{id},"x":{x},"{name}":{value}},`, end: "]}\n"},
	"Python":        {start: "{'step': {tick}, 'loss': {x}, '{name}': {value}, 'done': False}\n"},
	"LAMMPS dump": {
		start: "ITEM: TIMESTEP\n{tick}\nITEM: NUMBER OF ATOMS\n3\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n0 9\nITEM: ATOMS id x y {name}\n",
		row:   "{id} {x} {y} {value}\n", strict: true,
	},
	"XYZ":     {start: "3\nwater step={tick} {name}={value}\n", row: "O {x} {y} {z}\n"},
	"gro":     {start: "Water {name}= {value} step= {tick}\n    3\n", row: "    1SOL     OW    {id}{wide x}{wide y}{wide z}\n", end: "   9.5   9.5   9.5\n", strict: true},
	"xvg":     {banner: "@TYPE xy\n@ xaxis label \"Time (ps)\"\n@ s0 legend \"Potential\"\n@ s1 legend \"{name}\"\n", start: "{tick}.5 {x} {value}\n"},
	"NAMD":    {banner: "Info: TIMESTEP 1\nETITLE: TS BOND {name}\n", start: "ENERGY: {tick} {x} {value}\n", closing: "Program finished\n"},
	"pattern": {start: "@{tick} ~{sum} {name} {value}\n", pattern: `@(?P<tick>\d+) ~(?P<checksum>\w+)`},
}

const (
	printedTicks = 6
	plainName    = "fuel"
)

// extra is the column that a printer calls {name}.
type extra struct {
	name  string
	value func(tick, entity int) string
}

func double(tick, entity, field int) float64 {
	return 1 + 8*float64(sum(tick*1000+entity*10+field)>>11)/(1<<53)
}

var fuel = extra{plainName, func(tick, entity int) string { return fmt.Sprint(double(tick, entity, 3)) }}

// tick prints one tick.
func (p printer) tick(tick int, e extra) string {
	fill := func(template string, entity int) string {
		pairs := []string{"{tick}", fmt.Sprint(tick), "{sum}", fmt.Sprintf("%016x", sum(tick)), "{id}", fmt.Sprint(entity), "{name}", e.name, "{value}", e.value(tick, entity)}
		for field, axis := range []string{"x", "y", "z"} {
			x := double(tick, entity, field)
			pairs = append(pairs, "{"+axis+"}", fmt.Sprint(x), "{wide "+axis+"}", fmt.Sprintf("%20.16f", x))
		}
		return strings.NewReplacer(pairs...).Replace(template)
	}
	return fill(p.start, 0) + each(1, 4, func(entity int) string { return fill(p.row, entity) }) + fill(p.end, 0)
}

// print returns the run's banner, and the rest of it.
func (p printer) print(e extra) (banner, body string) {
	named := strings.NewReplacer("{name}", e.name)
	return named.Replace(p.banner), named.Replace(p.header) + each(0, printedTicks, func(tick int) string { return p.tick(tick, e) }) + p.closing
}

func (p printer) text(e extra) string {
	banner, body := p.print(e)
	return banner + body
}

func (p printer) answer(t *testing.T, a, b string) string {
	return answer(t, logs.Options{Pattern: p.pattern}, 0, write(t, a, b)...)
}

// forEachFormat runs a property with dice of its own for each format, once the run is the same as itself.
func forEachFormat(t *testing.T, property func(*testing.T, printer, *rand.Rand)) {
	for name, p := range printers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := p.answer(t, p.text(fuel), p.text(fuel)); !strings.Contains(got, same) {
				t.Fatalf("against itself: %s", gist(got))
			}
			property(t, p, rand.New(rand.NewPCG(23, uint64(len(name)))))
		})
	}
}

// some returns a few of a list in a quick run of the tests, and else all.
func some[T any](dice *rand.Rand, list []T) []T {
	dice.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list[:min(len(list), testenv.Pick(40, math.MaxInt))]
}

// neverSame checks a pair in both orders.
func (p printer) neverSame(t *testing.T, what, a, b string) {
	t.Helper()
	if strings.Contains(p.answer(t, a, b), same) || strings.Contains(p.answer(t, b, a), same) {
		t.Errorf("the runs are the same after %s", what)
	}
}

// The first characters of each word and number. The last digits of a float may round to the same bits.
var tokenStart = regexp.MustCompile(`(?:^|[^\w.])([\w.]{1,6})`)

func TestAChangedTokenIsNeverTheSame(t *testing.T) {
	forEachFormat(t, func(t *testing.T, p printer, dice *rand.Rand) {
		banner, body := p.print(fuel)
		for _, token := range some(dice, tokenStart.FindAllStringSubmatchIndex(body, -1)) {
			at, changed := token[2]+dice.IntN(token[3]-token[2]), []byte(body)
			switch c := body[at]; {
			case c == '.':
				continue
			case c <= '9':
				changed[at] = '0' + (c-'0'+1+byte(dice.IntN(9)))%10
			case c|0x20 == 'b':
				changed[at] = 'c'
			default:
				changed[at] = 'b'
			}
			p.neverSame(t, fmt.Sprintf("a change to %q", changed[max(at-40, 0):min(at+9, len(body))]), banner+body, banner+string(changed))
		}
	})
}

func TestADroppedLineIsNeverTheSame(t *testing.T) {
	forEachFormat(t, func(t *testing.T, p printer, dice *rand.Rand) {
		// A log without its first lines has only started late.
		text, first := p.text(fuel), p.tick(0, fuel)
		start := text[:strings.Index(text, first)+len(first)]
		lines := slices.Collect(strings.Lines(text[len(start):]))
		for _, i := range some(dice, dice.Perm(len(lines))) {
			p.neverSame(t, fmt.Sprintf("the loss of %q", lines[i]), text, start+strings.Join(slices.Delete(slices.Clone(lines), i, i+1), ""))
		}
	})
}

func TestSwappedLinesOfNoEntityAreNeverTheSame(t *testing.T) {
	events := []string{"explosion at 3,4\n", "explosion at 5,6\n", "heal amount=5\n", "damage = 7.5\n", "tick 4 goal\n", "tick 4 score=2\n"}
	for i, first := range events {
		for _, second := range events[:i] {
			printer{}.neverSame(t, fmt.Sprintf("a swap of %q and %q", first, second), withLine(4, first+second), withLine(4, second+first))
		}
	}
}

func TestACutEndIsNeverTheSame(t *testing.T) {
	forEachFormat(t, func(t *testing.T, p printer, dice *rand.Rand) {
		text := p.text(fuel)
		for _, end := range some(dice, dice.Perm(len(text)-1)) {
			p.neverSame(t, fmt.Sprintf("a cut after %q", text[max(end-40, 0):end]), text, text[:end])
		}
	})
}

func TestNoNameMakesDifferentRunsTheSame(t *testing.T) {
	names := strings.Fields(`time rss eta rtt latency elapsed fps pid thread date timestamp dt duration cpu mem ms host level msg
		id name index frame step epoch hash state seed size count addr Unnamed wall_time frameTime`)
	changes := map[string]func(x float64, tick int) string{
		"one bit at one tick": func(x float64, tick int) string {
			return fmt.Sprint(math.Float64frombits(math.Float64bits(x) ^ uint64(max(1-(tick-3)*(tick-3), 0))))
		},
		"far from the start": func(x float64, _ int) string { return fmt.Sprint(3 * x) },
	}
	forEachFormat(t, func(t *testing.T, p printer, dice *rand.Rand) {
		for _, name := range some(dice, slices.Clone(names)) {
			for what, change := range changes {
				other := extra{name, func(tick, entity int) string { return change(double(tick, entity, 3), tick) }}
				p.neverSame(t, what+" in "+name, p.text(extra{name, fuel.value}), p.text(other))
			}
		}
	})
}

func TestTheSuggestedNamesSettleRunsWithEqualState(t *testing.T) {
	chatter := []string{"Saved the game in 12 ms", "WARNING: the disk is slow", "peer 10.0.0.7 reconnected", "cache at 0x7f1234560010 was flushed"}
	forEachFormat(t, func(t *testing.T, p printer, dice *rand.Rand) {
		for name, format := range map[string]string{"rss": "%.0f", "latency": "%.3f", "wait": "%.1fms", "load": "%.2f"} {
			if name == "wait" && p.row == "" && strings.HasSuffix(p.start, "} {value}\n") || name != "load" && !strings.Contains(p.header+p.start+p.row+p.end+p.banner, "{name}") {
				continue // a table of numbers has no units, and one without a header no names
			}
			noisy := func() string {
				scale := 1000 * (1 + dice.Float64())
				text := p.text(extra{name, func(int, int) string { return fmt.Sprintf(format, scale*(1+dice.Float64())) }})
				if p.strict {
					return text
				}
				return text + chatter[dice.IntN(len(chatter))] + "\n"
			}
			paths, o := write(t, noisy(), noisy()), logs.Options{Pattern: p.pattern}
			expect(t, name, answer(t, o, 0, paths...), inconclusive)
			expect(t, name, settled(t, o, paths...), same)
		}
	})
}
