package logs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data/logs"
)

type scenario struct {
	name  string
	o     logs.Options
	files []string
	want  string
}

func play(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		expect(t, s.name, answer(t, s.o, 0, write(t, s.files...)...), s.want)
	}
}

func files(texts ...string) []string { return texts }

// rearranged returns a table with its rows in another order.
func rearranged(table string, order func(rows []string)) string {
	rows := slices.Collect(strings.Lines(table))
	order(rows[1:])
	return strings.Join(rows, "")
}

func without(text, prefix string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(l string) bool { return strings.HasPrefix(l, prefix) }), "")
}

func TestAlignment(t *testing.T) {
	var none logs.Options
	good := func(first, end int) string { return sums(plainSums, first, end, never) }
	bad := func(first, end int) string { return sums(plainSums, first, end, 0) }
	byEntity := func(rows []string) {
		slices.SortStableFunc(rows, func(a, b string) int { return strings.Compare(strings.Split(a, ",")[1], strings.Split(b, ",")[1]) })
	}
	shuffle := func(rows []string) {
		for i := range rows {
			j := int(sum(i) % uint64(i+1))
			rows[i], rows[j] = rows[j], rows[i]
		}
	}
	oneLate := each(0, 30, func(tick int) string { return fmt.Sprintf(plainSums, tick+1, sum(tick)) })
	table := "tick,hash\n" + sums("%d,%x\n", 0, 400, never)
	rows := func(first, end int) string {
		return strings.Join(slices.Collect(strings.Lines(plainDump(never)))[1+4*first:1+4*end], "")
	}
	const header = "tick,entity,x,y,z\n"
	play(t, []scenario{
		{"rollback", none, files(good(0, 40), good(0, 10)+bad(10, 18)+good(10, 40)), same + "|8 ticks more than once, 8 with other"},
		{"rollback gone wrong", none, files(good(0, 40), good(0, 18)+bad(12, 13)+good(13, 40)), splitAt(12) + `|"b_at":{"file":"b","line":19}`},
		{"past the window", logs.Options{Window: 7}, files(good(0, 40), good(0, 10)+bad(10, 18)+good(10, 40)), "line 19|from tick 17 to 10|--window"},
		{"just in the window", logs.Options{Window: 8}, files(good(0, 40), good(0, 10)+bad(10, 18)+good(10, 40)), same},
		{"mispredicted spawn", none, files(plainDump(never), header+rows(0, 6)+"5,9,1.5,1.5,1.5\n"+rows(6, 8)+rows(5, 12)), same},
		{"one entity corrected", none, files(plainDump(never), header+rows(0, 8)+strings.SplitAfter(rows(5, 6), "\n")[1]+rows(8, 12)), same},
		{"sync test", logs.Options{SyncTest: true}, files(good(0, 9) + good(0, 14) + bad(12, 13) + good(12, 20)), splitAt(12) + "|a (repeats)"},
		{"sync test passes", logs.Options{SyncTest: true}, files(good(0, 9) + good(5, 20)), same + "|" + compared(4)},
		{"sync test of nothing", logs.Options{SyncTest: true}, files(good(0, 9)), inconclusive + "|repeats no tick"},
		{"sync test of two", logs.Options{SyncTest: true}, files(good(0, 40), good(0, 10)+bad(10, 18)+good(10, 40)), splitAt(10)},
		{"restarts", none, files(good(1, 9) + good(1, 20) + good(1, 5) + bad(5, 9)), splitAt(5) + `|"groups":[[0,1],[2]]|a#3`},
		{"restart from earlier", none, files(good(25, 40) + good(0, 40)), same + "|" + compared(15)},
		{"restart of a table", none, files(plainDump(never) + plainDump(7)), splitAt(7)},
		{"peers in one log", none, files(each(0, 9, func(i int) string { return "[client 1] " + good(i, i+1) + "[client 2] " + sums(plainSums, i, i+1, 4) })), splitAt(4) + "|a (client 2)"},
		{"each peer names itself", none, files(sums("player 1 "+plainSums, 0, 9, never), sums("player 2 "+plainSums, 0, 9, never)), inconclusive + "|" + suggests("@text:entity checksum")},
		{"by entity", none, files(plainDump(7), rearranged(plainDump(never), byEntity)), splitAt(7) + `|"difference_count":1,|were sorted`},
		{"by entity, small window", logs.Options{Window: 2}, files(plainDump(never), rearranged(plainDump(never), byEntity)), same + "|" + compared(12)},
		{"by entity, twice", none, files(rearranged(plainDump(7), byEntity) + rearranged(plainDump(never), byEntity)), splitAt(7) + "|" + compared(12)},
		{"shuffled", none, files(plainDump(never), rearranged(plainDump(never), shuffle)), same + "|" + compared(12)},
		{"shuffled checksums", none, files(table, rearranged(table, shuffle)), same + "|" + compared(400)},
		{"newest first", none, files(table, rearranged(table, slices.Reverse)), same + "|" + compared(400)},
		{"offset", none, files(good(0, 30), oneLate), splitAt(1) + `|"suggested_offset":-1`},
		{"offset applied", logs.Options{Offset: -1}, files(good(0, 30), oneLate), same + "|" + compared(30) + "|moved by -1"},
		{"no offset", none, files(good(0, 30), good(0, 9)+bad(9, 30)), `"suggested_offset":null|"dump_ticks":[8,9]`},
		{"spawn", none, files(plainDump(never), header+rows(0, 6)+"5,9,1.5,1.5,1.5\n"+rows(6, 12)), splitAt(5) + `|"entity":"9"|"spawn","a_at":null,"b_at":{"file":"b","line":26}`},
		{"despawn at the end", none, files(plainDump(never), without(plainDump(never), "11,3,")), splitAt(11) + `|"despawn"`},
		{"dump at one tick", none, files(good(0, 9)+"tick 4 entity 1 x=1.25\n", good(0, 9)), inconclusive + "|" + suggests("@gaps", "x")},
		{"dump after the split", none, files(good(0, 9)+"tick 4 entity 1 x=1.25\n", good(0, 4)+bad(4, 9)+"tick 4 entity 1 x=1.5\n"), splitAt(4) + `|"a":"1.25","b":"1.5"`},
	})
	paths := write(t, good(0, 9)+bad(0, 9), good(0, 9))
	expect(t, "first run", answer(t, none, 0, paths[0]+"#1", paths[1]), same)
	expect(t, "second run", answer(t, none, 0, paths[0]+"#2", paths[1]), splitAt(0))
	expect(t, "third run", answer(t, none, 0, paths[0]+"#3", paths[1]), "holds 2 runs")
}

func TestWhatTheValuesProve(t *testing.T) {
	var none logs.Options
	printed := func(verb string, off int) string {
		return dump("tick,entity,x,y,z\n", "", "%d,%d,"+verb+","+verb+","+verb+"\n", "", off)
	}
	column := func(values ...string) string {
		return "tick,id,v\n" + each(0, len(values), func(i int) string { return fmt.Sprintf("%d,0,%s\n", i, values[i]) })
	}
	doubles := func(verb string) string {
		return "step,energy\n" + each(0, 40, func(i int) string { return fmt.Sprintf("%d,"+verb+"\n", i, float64(sum(i))/(1<<62)+1) })
	}
	both := dump("", "tick %[1]d hash 1%[1]d2ab4\n", "entity %[2]d x=%.2[3]f\n", "", never)
	play(t, []scenario{
		{"%g", none, files(printed("%.6g", never), printed("%.6g", 7)), inconclusive + "|too few digits"},
		{"%.7g", none, files(printed("%.7g", never), printed("%.7g", never)), inconclusive},
		{"%f", none, files(printed("%f", never), printed("%f", never)), inconclusive},
		{"short against full", none, files(printed("%.3f", never), printed("%v", never)), inconclusive},
		{"short against shorter", none, files(printed("%.3f", never), printed("%.6g", never)), inconclusive},
		{"short, and apart", none, files(printed("%.3f", never), strings.Replace(printed("%v", never), "\n5,1,", "\n5,1,0.25,0.25,0.25\n4,1,", 1)), `"diverged"|"exact":false`},
		{"one float32, by %f and by its shortest digits", none, files(column("0.100000", "1234.567749", "4321.123535"), column("0.1", "1234.5677", "4321.1235")), inconclusive},
		{"doubles, and their float32s by %f", none, files(column("0.100000", "1234.567749", "4321.123535"), column("0.10000000000000002", "1234.5677600000001", "4321.1235000000015")), inconclusive},
		{"doubles in full", none, files(doubles("%v"), doubles("%.17g")), same},
		{"doubles to 15 digits", none, files(doubles("%.15g"), doubles("%.15g")), inconclusive},
		{"doubles to 9 digits", none, files(doubles("%.9g"), doubles("%.9g")), inconclusive},
		{"short, but a checksum vouches", none, files(both, both), same + "|too few digits"},
		{"exact fractions", none, files(column("1.5", "2.25", "3"), column("1.5", "2.25", "3.0")), same},
		{"one long value", none, files(column("0.1", "0.2", "0.3", "0.4"), column("0.1", "0.2", "0.30000000000000004", "0.4")), splitAt(2) + `|"ulps":1,`},
		{"a float comes late", none, files(column("0", "1", "2", "2.5"), column("0", "1", "2", "2")), splitAt(3)},
		{"wide integers", none, files(column("1", "9007199254740993"), column("1", "9007199254740992")), splitAt(1) + `|"ulps":1,`},
		{"wider than 64 bits", none, files(column("123456789012345678901234", "123456789012345678901235"), column("123456789012345678901234", "123456789012345678901236")), splitAt(1)},
		{"sign of zero", none, files(column("1.5", "0"), column("1.5", "-0")), `"sign-of-zero"`},
		{"subnormal", none, files(column("1.5", "1e-40"), column("1.5", "0")), `"subnormal-vs-zero"`},
		{"saturated", none, files(column("5", "2147483647"), column("5", "-2147483648")), `"saturated-integer"`},
		{"NaN payload", none, files(column("0x3F800000", "0x7FC00000"), column("0x3F800000", "0x7FC00001")), `"nan-payload"`},
		{"spellings", none, files(column("nan", "inf", "-Infinity", "−1.5", "1.5D+00"), column("NaN", "∞", "-1.#INF00", "-0x1.8p0", "1.5f")), same + "|" + compared(5)},
		{"an empty cell", none, files(column("1.5", "2.5", "3.5"), column("1.5", "", "3.5")), inconclusive + "|" + suggests("@gaps")},
		{"no value", none, files(column("1.5", "2.5", "3.5"), column("1.5", "n/a", "3.5")), splitAt(1) + `|"a":"2.5","b":"null"`},
		{"a word among numbers", none, files(column("1.5", "2.5"), column("1.5", "oops")), splitAt(1) + `|"a":"2.5","b":"oops"`},
		{"Fortran", none, files(column("1.0D+00", "1.2340000000000000-105", "2.5d0"), column("1", "1.234e-105", "2.25")), splitAt(2)},
		{"all NaN", none, files(column("1.5", "2.5", "nan", "nan"), column("1.5", "2.5", "nan", "nan")), inconclusive + "|From tick 2 on"},
		{"text", none, files(column("idle", "run", "True"), column("idle", "jump", "true")), splitAt(1) + `|"a":"run","b":"jump","a_bits":null|"reconverged_tick":2`},
		{"named entities", none, files("tick 1 entity=Hero hp=3\ntick 2 entity=Hero hp=2\n", "tick 1 entity=Hero hp=3\ntick 2 entity=Hero hp=1\n"), `"entity":"Hero","field":"hp"`},
		{"two kinds of entity", none, files(each(0, 5, func(i int) string { return fmt.Sprintf("tick %d unit 1 hp=%d\ntick %d body 1 hp=7\n", i, i, i) }), each(0, 5, func(i int) string { return fmt.Sprintf("tick %d unit 1 hp=%d\ntick %d body 1 hp=7\n", i, min(i, 2), i) })), splitAt(3)},
		{"a second checksum", none, files(sums("tick %[1]d physics hash %[1]dabc rng hash %[2]x\n", 0, 9, 5), sums("tick %[1]d physics hash %[1]dabc rng hash %[2]x\n", 0, 9, never)), splitAt(5) + `|"field":"rng hash"`},
		{"one label twice", none, files(sums("tick %[1]d\nhash %[2]x\nhash %[1]dabc\n", 0, 9, 5), sums("tick %[1]d\nhash %[2]x\nhash %[1]dabc\n", 0, 9, never)), splitAt(5)},
		{"checksums from pandas", none, files("tick,crc\n1,4123456789.0\n2,\n3,77.0\n4,5.0\n", "tick,crc\n1,F5C6F515\n3,4D\n4,6\n"), splitAt(4) + `|"last_equal_tick":3`},
		{"a dead checksum and a counter", none, files("tick,hash,n\n1,0,1\n2,0,2\n", "tick,hash,n\n1,0,1\n2,0,2\n"), inconclusive + "|never changes"},
		{"a field in one file", none, files(plainDump(never), dump("tick,id,x,y\n", "", "%d,%d,%v,%[4]v\n", "", never)), inconclusive + "|--ignore"},
		{"ignored", logs.Options{Ignore: []string{"Y"}}, files(plainDump(never), plainDump(7)), same},
		{"ignored by mistake", logs.Options{Ignore: []string{"yy"}}, files(plainDump(never), plainDump(7)), "no run has a field|nearest is y"},
		{"thermo output", none, files(sums("Step %d Temp = 1.5 E = %d\n", 0, 9, 4), sums("Step %d Temp = 1.5 E = %d\n", 0, 9, never)), splitAt(4) + `|"entity":null,"field":"e"`},
	})
	paths := write(t, plainDump(never), plainDump(7), strings.Replace(plainDump(7), "\n9,1,", "\n9,1,0,0,0\n8,9,", 1))
	expect(t, "tolerance", answer(t, none, 1e-5, paths[:2]...), same+`|"first_divergent_tick":null|"first_bit_difference_tick":7,"bit_differences":[{"entity":"2"`)
	expect(t, "past it", answer(t, none, 1e-5, paths[0], paths[2]), splitAt(8)+`|"first_bit_difference_tick":7`)
	expect(t, "too small", answer(t, none, 1e-9, paths[:2]...), splitAt(7))
}

// Each refusal or doubt names a flag, and that flag settles it.
func TestAmbiguityNamesItsFlag(t *testing.T) {
	good := sums(plainSums, 0, 9, never)
	digits := each(0, 100_001, func(i int) string { return fmt.Sprintf("tick %d hash %d\n", i, i+1000) }) + "tick 100001 hash 12ab\n"
	for _, c := range []struct {
		files []string
		cause string
		flags logs.Options
		want  string
	}{
		{files(good, "n,h2\n"+sums("%d,%x\n", 0, 9, 4)), inconclusive + "|--tick", logs.Options{Tick: []string{"N"}, Checksum: []string{"h2"}}, splitAt(4)},
		{files(good, sums("7;%d;%x\n", 0, 9, 4)), inconclusive + "|--tick and --checksum", logs.Options{Tick: []string{"2"}, Checksum: []string{"3"}, Ignore: []string{"1"}}, splitAt(4)},
		{files(good, sums("beat %d of 9 gave %x\n", 0, 9, 4)), inconclusive + "|--tick", logs.Options{Tick: []string{"beat"}, Checksum: []string{"gave"}}, splitAt(4)},
		{files(sums("@%d 1\n~%x~ 2\n", 0, 9, never), sums("@%d 1\n~%x~ 2\n", 0, 9, 4)), "--ignore '@lines:#'", logs.Options{Pattern: `@(?P<tick>\d+)|~(?P<checksum>\w+)`}, splitAt(4)},
		{files("tick,v\n1,\"1,234\"\n2,5\n", "tick,v\n1,1234\n2,5\n"), `error: |"1,234" of v|--decimal`, logs.Options{Decimal: "point"}, same},
		{files(plainDump(7), dump("tick,x,y,z\n", "", "%d,%[3]v,%[4]v,%[5]v\n", "", never)), inconclusive + "|--entity", logs.Options{Entity: []string{"row"}}, splitAt(7)},
		{files("tick,hash\n1,a1\n2,b2\n", "tick,hash\n1,11\n2,12\n"), "error: |--radix", logs.Options{Radix: 16}, splitAt(1)},
		{files(digits, digits), "error: |line 100002|--radix 16", logs.Options{Radix: 16}, same},
		{files("tick,hash\n1,1.44594E+19\n2,5\n", "tick,hash\n1,1.44594E+19\n2,6\n"), "error: |passed through a float|--values hash", logs.Options{Values: []string{"hash"}}, splitAt(2)},
		{files("tick,hash\n1,14459362690229631520.0\n2,5.0\n", "tick,hash\n1,14459362690229631520.0\n2,6.0\n"), "error: |passed through a float|--values hash", logs.Options{Values: []string{"hash"}}, splitAt(2)},
	} {
		paths := write(t, c.files...)
		expect(t, c.cause, answer(t, logs.Options{}, 0, paths...), c.cause)
		expect(t, c.cause, answer(t, c.flags, 0, paths...), c.want)
	}
}

func TestLimitsAndDamage(t *testing.T) {
	packed := []byte(gzipped(sums(plainSums, 0, 500, never)))
	packed[len(packed)-6]++
	for want, text := range map[string]string{
		"it is empty":                       "",
		"line 2 is longer than the limit":   "tick 1 hash ab\n" + strings.Repeat("x", 33<<20),
		"limit of 16384 columns":            "tick" + each(0, 17000, func(i int) string { return fmt.Sprint(",c", i) }) + "\n1" + strings.Repeat(",2", 17000) + "\n",
		"atoms within the limit":            "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n99999999999\n",
		"has 1 atoms, but says that it has": "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS id x\n1 2\nITEM: TIMESTEP\n",
		"limit of 256 bits":                 "tick 1 hash 1" + strings.Repeat("a", 64) + "\n",
		"times its size":                    strings.Repeat(gzipped(strings.Repeat(strings.Repeat(" ", 1<<16)+"\n", 64)), 100),
		"gzip data is damaged":              string(packed),
		"nested 32 deep":                    `{"tick":1,"a":` + strings.Repeat("[", 99) + "\n",
		"starts again more than":            strings.Repeat("tick 0 hash ab\ntick 1 hash cd\n", 300),
		"it has 2 cells, but the header":    "tick,id,x\n1,1,1\n2,1\n3,1,1\n",
		"never closed":                      "tick,id,x\n1,1,1\n2,1,\"a\n3,1,1\n",
		`tick "1.5x" is not a number`:       "tick,x\n1,1\n1.5x,1\n",
		"save it as CSV":                    "PK\x03\x04 and so on",
	} {
		expect(t, want, answer(t, logs.Options{}, 0, write(t, text, sums(plainSums, 0, 9, never))...), "error: |"+want)
	}
}
