package logs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data/logs"
)

// Each style gets a tick, a checksum and a float. It hides the last two where a
// careless reader would lose them, among things that never differ.
func TestNoStyleHidesADifference(t *testing.T) {
	for name, style := range map[string]string{
		"subsystems":      "[Physics] tick %[1]d hash %016[2]x\n[AI] tick %[1]d hash %[1]dabcdef\n",
		"phases":          "tick %[1]d pre-physics hash %016[2]x\ntick %[1]d post-physics hash %[1]dabcdef\n",
		"named things":    "[Tick %[1]d] Enemy(Clone) pos: (%.9[3]g, 0.5)\n[Tick %[1]d] Player pos: (0.25, 0.5)\n",
		"kinds of id":     "tick %[1]d ship id=0 y=%.9[3]g\ntick %[1]d rock id=0 y=0.5\n",
		"actor names":     "Frame %[1]d Actor BP_Ball_C_0 Location X=%.9[3]g\nFrame %[1]d Actor BP_Ball_C_1 Location X=0.5\n",
		"units":           "tick %[1]d unit 0 x=%[1]d.5 pos=(0.5m, %.9[3]gm)\n",
		"beside position": "tick %[1]d x=%[1]d.5 seed=%016[2]x\n",
		"a kind of hash":  "turn %[1]d 200\nend\nhash-quick %016[2]x\n",
		"matrix":          "tick %[1]d entity 0 x=%[1]d.5 m=[[1, 0], [%.9[3]g, 1]]\n",
		"wrapped list":    "step %[1]d state: [%[1]d.5 0.25\n 0.5 %.9[3]g]\n",
		"list of bytes":   "step %[1]d hash: [241, %[1]d, 67, 146, %[4]d]\n",
		"spaced bytes":    "tick %[1]d hash: 07 %02[1]x f5 be 0f %02[4]x\n",
		"numbered fields": "tick %[1]d body 0 f0=%.9[3]g\ntick %[1]d body 0 f1=0.5\n",
		"ggpo":            "sync | Saved frame info %[1]d (checksum: %016[2]x).\ninput | adding input frame number 9%[1]d to queue.\n",
		"rich text":       "<color=#00ff00>Frame</color> <b>%[1]d</b> checksum: <color=yellow>%016[2]x</color>\n",
		"gromacs":         "   Step   Time\n%7[1]d    0.5\n\n Energies\n    Angle     Proper Dih.\n      0.5 %15.8[3]e\n\n",
	} {
		log := func(off int) string {
			return each(0, 20, func(tick int) string {
				s, y := sum(tick), value(tick, 2, 1)
				if tick == off {
					_, y, _ = state(tick, 2, off)
					s++
				}
				return fmt.Sprintf(style+"%.0[5]s", tick, s, y, uint8(s), "")
			})
		}
		expect(t, name, answer(t, logs.Options{}, 0, write(t, log(never), log(13))...), splitAt(13))
		expect(t, name, answer(t, logs.Options{}, 0, write(t, log(never), log(never))...), same)
	}
}

func TestWhatIsNoCertainDifference(t *testing.T) {
	good := func(first, end int) string { return sums(plainSums, first, end, never) }
	narrow := func(format string, as func(uint64) uint64) string {
		return each(0, 20, func(tick int) string { return fmt.Sprintf(format, tick, as(sum(tick))) })
	}
	timed := func(ms int) string {
		return "step,crc,mem_kb,dur,Speed (ns/day)\n" + sums(fmt.Sprintf("%%d,%%016x,%d,%[1]d,%[1]d\n", ms), 0, 9, never)
	}
	twice := sums("tick %[1]d hash %016[2]x\ntick %[1]d hash %[1]dabcdef\n", 0, 9, never)
	clock := each(0, 9, func(i int) string { return fmt.Sprintf("%d,%[1]d.5\n", i) })
	_, tail, _ := strings.Cut(plainDump(never), "\n5,1,")
	for name, c := range map[string]struct{ a, b, want string }{
		"an extended sign":      {narrow("tick %d hash %x\n", func(s uint64) uint64 { return uint64(int32(s)) }), narrow("tick %d hash %x\n", func(s uint64) uint64 { return uint64(uint32(s)) }), same},
		"stale predictions":     {good(0, 20), good(0, 17) + sums(plainSums, 17, 20, 0) + good(17, 18), inconclusive + "|--until 17"},
		"a start within a tick": {plainDump(never), "tick,entity,x,y,z\n5,1," + tail, same + "|start within tick 5"},
		"timings":               {timed(3), timed(4), inconclusive + "|" + suggests("mem_kb", "dur", "speed (ns/day)")},
		"a value passed over":   {sums("tick %d hash=%016x rng=1\n", 0, 9, never), good(0, 9), inconclusive + "|" + suggests("rng")},
		"an entity's time":      {sums("tick %[1]d unit 1 hp=%[1]d wait=3ms\n", 0, 9, never), sums("tick %[1]d unit 1 hp=%[1]d wait=4ms\n", 0, 9, never), inconclusive + `|"field":"wait","a":"3ms","b":"4ms"`},
		"two checksums a tick":  {twice, twice, same},
		"only a clock":          {"step,time\n" + clock, "step,time\n" + clock, inconclusive},
	} {
		expect(t, name, answer(t, logs.Options{}, 0, write(t, c.a, c.b)...), c.want)
	}
}
