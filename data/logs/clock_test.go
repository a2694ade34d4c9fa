package logs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data/logs"
)

// timedRows prints every so many of 24 quarter seconds. From quarter off on, the checksums are wrong.
func timedRows(header, row string, every, off int) string {
	return header + each(0, 24/every, func(i int) string {
		quarter := i * every
		s := sum(quarter)
		if quarter >= off {
			s++
		}
		return fmt.Sprintf(row, float64(quarter)/4, s)
	})
}

func TestFractionalTicks(t *testing.T) {
	csv := func(every, off int) string { return timedRows("Time (ps),hash\n", "%g,%016x\n", every, off) }
	for name, c := range map[string]struct{ a, b, want string }{
		"CSV":                      {csv(1, never), csv(1, 9), splitAt(225) + `|"tick_seconds":0.01,"time_unit":"ps"|"first_divergent_time":2.25,|"last_equal_time":2,`},
		"other sampling":           {csv(2, never), csv(3, 7), splitAt(300) + `|"last_equal_tick":150,`},
		"other sampling and equal": {csv(2, never), csv(3, never), inconclusive + "|" + compared(4) + `|"suggested_until":4.5,`},
		"one has only whole times": {csv(4, never), csv(1, 5), splitAt(200)},
		"spaces":                   {csv(1, never), timedRows("time hash\n", "%.6f %016x\n", 1, 9), splitAt(225)},
		"JSON":                     {csv(1, never), timedRows("", `{"t":%g,"hash":"%016x"}`+"\n", 1, 9), splitAt(225)},
		"decimal commas":           {csv(1, never), strings.ReplaceAll(timedRows("time;hash\n", "%.3f;%016x\n", 1, 9), ".", ","), splitAt(225)},
		"summed time":              {"t,n\n0.1,1\n0.30000000000000004,2\n", "t,n\n0.1,1\n0.3,5\n", splitAt(3)},
		"only the time differs":    {"t,n\n0.1,1\n0.30000000000000004,2\n", "t,n\n0.1,1\n0.3,2\n", inconclusive + "|" + suggests("@text:time")},
		"negative time":            {"t,n\n-1.5,1\n-0.5,2\n0.5,3\n", "t,n\n-1.5,1\n-0.5,4\n0.5,3\n", splitAt(-5)},
		"adaptive step":            {"t,n\n0,1\n0.1,2\n0.2013,3\n", "t,n\n0,1\n0.1,2\n0.2014,3\n", inconclusive + "|0.2013|0.2014"},
		"steps against times":      {csv(1, never), "step,hash\n0,ab\n1,cd\n", "error: |counts its ticks by step"},
		"a note gives the time":    {"t,id,n\n0.5,1,1\n0.5,2,1\n1.5,1,2\n1.5,2,2\n", "t,id,n\n0.5,1,1\n0.5,2,1\n1.5,1,2\n", "last tick, 1.5,"},
	} {
		expect(t, name, answer(t, logs.Options{}, 0, write(t, c.a, c.b)...), c.want)
	}
}

func TestFractionalTicksFromAPipe(t *testing.T) {
	rows := func(off int) string { return timedRows("t,hash\n", "%g,%016x\n", 1, off) }
	o := logs.Options{Stdin: strings.NewReader(rows(9))}
	expect(t, "stdin", answer(t, o, 0, write(t, rows(never))[0], "-"), splitAt(225))
}

func TestHexadecimalTicks(t *testing.T) {
	for name, c := range map[string]struct {
		radix       int
		header, row string
		want        string
	}{
		"letters":            {16, "tick,hash\n", "%x,%016x\n", splitAt(17)},
		"spaces":             {16, "tick hash\n", "%04x %016x\n", splitAt(17)},
		"JSON":               {16, "", `{"tick":"%x","hash":"%016x"}` + "\n", splitAt(17)},
		"0x":                 {0, "tick,hash\n", "%#x,%016x\n", splitAt(17)},
		"decimal stays so":   {16, "tick,hash\n", "%d,%016x\n", splitAt(17)},
		"the radix is asked": {0, "tick,hash\n", "%04x,%016x\n", "--radix 16"},
	} {
		paths := write(t, c.header+sums(c.row, 0, 30, never), c.header+sums(c.row, 0, 30, 17))
		expect(t, name, answer(t, logs.Options{Radix: c.radix}, 0, paths...), c.want)
	}
}

func TestTicksInParts(t *testing.T) {
	// Three epochs of 12 iterations, wrong from iteration 5 of epoch 1 on.
	epochs := func(header, row string, off int) string {
		return header + each(0, 36, func(i int) string {
			s := sum(i)
			if i >= off {
				s++
			}
			return fmt.Sprintf(row, i/12, i%12, s)
		})
	}
	for name, c := range map[string]struct {
		o                 logs.Options
		header, row, note string
	}{
		"columns":  {logs.Options{}, "epoch,iter,hash\n", "%d,%d,%016x\n", "tick 211 is epoch 2, iter 11"},
		"batches":  {logs.Options{}, "", `{"epoch":%d,"batch":%d,"hash":"%016x"}` + "\n", "epoch 2, batch 11"},
		"named":    {logs.Options{Tick: []string{"day", "slot"}}, "slot,day,hash\n", "%[2]d,%[1]d,%016[3]x\n", "day 2, slot 11"},
		"one cell": {logs.Options{}, "step,hash\n", "%d:%d,%016x\n", "tick 211 is 2:11"},
		"pattern":  {logs.Options{Pattern: `E(?P<tick>\d+) I(?P<tick>\d+) (?P<checksum>\w+)`}, "", "E%d I%d %016x\n", "2:11"},
	} {
		paths := write(t, epochs(c.header, c.row, never), epochs(c.header, c.row, 17))
		expect(t, name, answer(t, c.o, 0, paths...), splitAt(105)+"|"+compared(36)+"|"+c.note)
	}
	const runsOn = "epoch,step,n\n0,1,1\n0,2,2\n1,3,3\n1,4,4\n"
	expect(t, "a step that runs on", changed(t, logs.Options{}, runsOn, "3,3", "3,9"), splitAt(3))
}

func FuzzTicks(f *testing.F) {
	fuzz(f, logs.Options{Radix: 16, Window: 4},
		"time,x\n0,1\n0.5,2\n0.25,3\n1e1,4\n", "epoch,step,x\n0,1,1\n0,2,2\n1,1,3\n", "tick,x\n1:2:3,1\n1:3:0,2\n", "tick x\n9 1\na 2\n10 3\n")
}
