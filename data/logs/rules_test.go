package logs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data/logs"
)

// withLine returns nine ticks of checksums, with a line after that of one tick.
func withLine(after int, line string) string {
	return sums(plainSums, 0, after+1, never) + line + "\n" + sums(plainSums, after+1, 9, never)
}

func TestEachDoubtNamesFlagsThatSettleItEitherWay(t *testing.T) {
	durations := func(from int) string {
		return "tick,id,x,duration\n" + each(0, 9, func(i int) string {
			if i >= from {
				return fmt.Sprintf("%d,1,%[1]d,7\n", i)
			}
			return fmt.Sprintf("%d,1,%[1]d,5\n", i)
		})
	}
	plain := sums(plainSums, 0, 9, never)
	for name, c := range map[string]struct{ a, b, ignore, values string }{
		"a closing value":         {withLine(4, "energy = 1.5"), withLine(4, "energy = 2.5"), "energy", "energy"},
		"a line of one log":       {withLine(4, "explosion at 3,4"), plain, "@lines:explosion at", "@lines"},
		"a slow tick":             {withLine(4, "tick 4 took too long"), plain, "@text:took too long", "@text"},
		"another order":           {withLine(4, "tick 4 hit\ntick 4 heal"), withLine(4, "tick 4 heal\ntick 4 hit"), "@order", "@order"},
		"values in another order": {withLine(4, "hit damage=5\nboom at 3,4"), withLine(4, "boom at 3,4\nhit damage=5"), "@order", "@order"},
		"a doubtful name":         {durations(9), durations(1), "duration", "duration"},
		"a checksum repeats":      {withLine(3, "tick 4 checksum 0xABCDEF0123456789"), plain, "@repeats", "@repeats"},
	} {
		paths, names := write(t, c.a, c.b), strings.Split(c.ignore, ",")
		expect(t, name, answer(t, logs.Options{}, 0, paths...), inconclusive+"|"+suggests(names...)+"|--values "+c.values)
		expect(t, name, answer(t, logs.Options{Ignore: names}, 0, paths...), same+`|"left_out":["`+names[0])
		expect(t, name, answer(t, logs.Options{Values: []string{c.values}}, 0, paths...), diverged)
	}
}

func TestATimingInARepeatedRowIsIgnoredByItsName(t *testing.T) {
	log := func(cpu string) string {
		return "Step Temp CPU\n0 1.5 0\n5 2.5 " + cpu + "\nStep Temp CPU\n5 2.25 0\n9 3.5 " + cpu + "\n"
	}
	paths := write(t, log("0.5"), log("0.75"))
	expect(t, "doubt", answer(t, logs.Options{}, 0, paths...), suggests("cpu"))
	expect(t, "settled", settled(t, logs.Options{}, paths...), same)
}

func TestOneKindOfLineIsIgnoredAlone(t *testing.T) {
	log := func(saved, survivors string) string {
		return withLine(4, "saved game "+saved) + survivors + " of 40 survived\n"
	}
	o := logs.Options{Ignore: []string{"@lines:saved game"}}
	expect(t, "that kind", answer(t, o, 0, write(t, log("1", "12"), log("2", "12"))...), same)
	expect(t, "another", answer(t, o, 0, write(t, log("1", "12"), log("2", "31"))...), inconclusive+"|"+suggests("@lines:of survived"))
}

func TestAllLinesWithoutATickTakeInTheirValues(t *testing.T) {
	paths, all := write(t, withLine(4, "energy = 1.5"), withLine(4, "energy = 2.5")), []string{"@lines"}
	expect(t, "ignored", answer(t, logs.Options{Ignore: all}, 0, paths...), same)
	expect(t, "as state", answer(t, logs.Options{Values: all}, 0, paths...), splitAt(4))
}

func TestADoubtfulDifferenceNeverSetsTheFirstTick(t *testing.T) {
	log := func(format string, off int) string { return sums(format, 0, 9, off) }
	for _, c := range [][2]string{{"rss=5", "rss=6"}, {"wait=3ms", "wait=4ms"}, {"load=0.5", "load=0.9"}, {"\nsaved", ""}} {
		const line = "tick %[1]d checksum %016[2]x n=%[1]d "
		got := answer(t, logs.Options{}, 0, write(t, log(line+c[0]+"\n", never), log(line+c[1]+"\n", 6))...)
		expect(t, c[0], got, splitAt(6)+`|"first_tick":0,"ticks":9`)
	}
}

func TestLinesAboutTheMachineThatOneLogHasAreDoubtful(t *testing.T) {
	for _, line := range []string{"ping player 2 rtt=31", "tick 7 slow: dur=34", "tick 7 GC pause 3ms", "tick 7 freed 0x7f1234560010"} {
		world := dump("", "", "tick %d entity %d x=%v y=%v z=%v\n", "", never)
		paths := write(t, world, strings.Replace(world, "tick 8 entity 0", line+"\ntick 8 entity 0", 1))
		expect(t, line, answer(t, logs.Options{}, 0, paths...), inconclusive)
		expect(t, line, settled(t, logs.Options{}, paths...), same)
	}
}

func TestTextThatDiffersIsShownWithItsPlaceMarked(t *testing.T) {
	log := func(clock, verb string) string {
		return fmt.Sprintf("%[1]s tick 0 unit 7 x=0.5 rests\n%[1]s tick 1 unit 7 x=1.5 %[2]s\n", clock, verb)
	}
	got := answer(t, logs.Options{}, 0, write(t, log("12:00:01", "rests"), log("13:30:59", "jumps"))...)
	expect(t, "verb", got, splitAt(1)+`|"field":"@text","a":"rests","b":"jumps"|"b":"13:30:59 tick 1 unit 7 x=1.5 »jumps«"|"left_out":["the logger's preamble`)
}

func TestTheBannerIsListedAndDecidesNothing(t *testing.T) {
	plain := sums(plainSums, 0, 9, never)
	got := answer(t, logs.Options{}, 0, write(t, "Using 4 threads\n"+plain, "Using 8 threads\n"+plain)...)
	expect(t, "threads", got, same+"|set up differently|Using »8« threads")
	got = answer(t, logs.Options{}, 0, write(t, "map checksum 0xAB12CD34\n"+plain, "map checksum 0xAB12CD35\n"+plain)...)
	expect(t, "a checksum", got, inconclusive+"|»0xAB12CD35«")
}

func TestAToleranceAlsoHoldsInText(t *testing.T) {
	log := func(energy string) string {
		return "tick 0 unit 1 x=1\ntick 0 energy=1.5\ntick 1 unit 1 x=2\ntick 1 energy=" + energy + "\n"
	}
	paths := write(t, log("1.5"), log("1.5001"))
	expect(t, "within", answer(t, logs.Options{}, 0.001, paths...), same)
	expect(t, "beyond", answer(t, logs.Options{}, 0.00001, paths...), splitAt(1))
}

func TestAnOffsetMovesTheTextToo(t *testing.T) {
	log := func(first, diedAt int) string {
		return each(0, 9, func(i int) string {
			event := map[bool]string{true: "died", false: "moved"}[i == diedAt]
			return fmt.Sprintf("tick %d unit 1 x=%d\ntick %[1]d unit 1 %[3]s\n", first+i, i, event)
		})
	}
	expect(t, "equal", answer(t, logs.Options{Offset: -2}, 0, write(t, log(0, 5), log(2, 5))...), same)
	expect(t, "unequal", answer(t, logs.Options{Offset: -2}, 0, write(t, log(0, 5), log(2, 6))...), splitAt(5))
}

func TestALabelMayHaveSeveralWords(t *testing.T) {
	const format = "Block No %d has State Root %016x\n"
	o := logs.Options{Tick: []string{"block no"}, Checksum: []string{"state root"}}
	expect(t, format, answer(t, o, 0, write(t, sums(format, 0, 9, never), sums(format, 0, 9, 4))...), splitAt(4)+`|"checksums":{`)
}

func TestATableWithoutTicksGoesByPosition(t *testing.T) {
	got := answer(t, logs.Options{}, 0, write(t, "a,b\n1,2\n3,4\n5,6\n", "a,b\n1,2\n3,4\n5,7\n")...)
	expect(t, "table", got, splitAt(3)+`|"field":"b"|go by position`)
}

func BenchmarkItemsOnOneLine(b *testing.B) {
	for _, items := range []int{100, 1000} {
		log := each(0, 20, func(i int) string { return fmt.Sprintf("tick %d%s\n", i, strings.Repeat(" {x=1.5 y=2.5}", items/2)) })
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			for b.Loop() {
				set, err := logs.Open(b.Context(), logs.Options{Stdin: strings.NewReader(log)}, "-")
				if err != nil {
					b.Fatal(err)
				}
				set.Close()
			}
		})
	}
}

// Each line is printed at six ticks, with %s as "usual", and in the second log as "other" from a tick on.
func TestWhatIsCertainAndWhatIsDoubtful(t *testing.T) {
	for _, c := range []struct {
		line, usual, other string
		from               int
		want               string
	}{
		{"orc has %s arrows", "5", "7", 3, splitAt(3)},
		{"x\u00A0=\u00A0%s", "1.5", "2.5", 3, splitAt(3)},
		{"load=%s", "0.5", "0.9", 3, splitAt(3)},
		{"load=%s", "0.5", "0.50000000000000011", 0, splitAt(0)},
		{"\nenergy %s", "1.5", "2", 3, splitAt(3)},
		{"\n%s wins", "Red", "Blue", 5, inconclusive},
		{"\n%s", "", "damage=5 target=orc", 5, inconclusive},
		{"\n%s", "", "Player 3 joined", 5, inconclusive},
		{"load=%s", "0.5", "0.9", 0, suggests("load")},
		{"date=%s", "1444-11-02", "1444-11-03", 3, suggests("date")},
		{"game clock %s", "00:10:12", "00:10:13", 3, suggests("@text:game clock")},
		{"fuse=%s", "300ms", "250ms", 3, suggests("fuse")},
		{"elapsed=%s", "0.12345678912", "0.12345678913", 3, suggests("elapsed")},
		{"rng=%s", "0x7f1234560010", "0x7f1234560011", 3, suggests("rng")},
		{"pid=%s", "4182", "20977", 0, suggests("pid")},
		{"entity 1 x=1.5 eta=%s", "0.1", "0.05", 3, suggests("eta")},
		{"tok/sec: %s", "41822", "52992", 0, suggests("sec")},
		{"%s tokens/s", "418.5", "399.1", 0, suggests("@text:#")},
		{"took %s", "4ms", "5ms", 3, suggests("@text:took")},
		{"[00:01<00:00, %s]", "16.97it/s", "19.34it/s", 0, suggests("@text:#")},
		{"by com.game.World@%s", "41822ab", "7adf9f5f", 0, suggests("@text:by com game world")},
		{"\nreal\t%s", "0m1.203s", "0m1.377s", 0, suggests("real")},
		{"\nJob ended %s", "Fri Mar 1 10:00:00", "Sat Mar 2 11:00:00", 0, same + "|the dates or times of day in @lines:job ended"},
	} {
		log := func(from int) string {
			return each(0, 6, func(i int) string {
				part := c.usual
				if i >= from {
					part = c.other
				}
				return fmt.Sprintf("tick %d checksum 0xAB%02d "+c.line+"\n", i, i, part)
			})
		}
		expect(t, c.line+" "+c.other, answer(t, logs.Options{}, 0, write(t, log(6), log(c.from))...), c.want)
	}
}

func TestALogWithTicksAndOnlyTextIsStillCompared(t *testing.T) {
	log := func(last string) string {
		return "--- Turn 1 ---\nGoblin uses Idle\nturn 2: Hero has 99 HP left\nturn 3: Hero has " + last + " HP left\n"
	}
	expect(t, "unequal", answer(t, logs.Options{}, 0, write(t, log("98"), log("97"))...), splitAt(3))
	expect(t, "equal", answer(t, logs.Options{}, 0, write(t, log("98"), log("98"))...), inconclusive+"|only text was compared")
}

func TestValuesAreShownAsTheyStandInTheFile(t *testing.T) {
	for _, c := range [][3]string{
		{"tick,id,x\n0,1,1.0\n1,1,%s\n", "2.500000e+01", "2.512500e+01"},
		{"tick;id;x\n0;1;1,5\n1;1;%s\n", "2,50", "2,75"},
		{"tick 0 unit 1 x=0x3F800000\ntick 1 unit 1 x=%s\n", "0x40400000", "0x40400001"},
		{"tick 0 unit 1 y=7.0 x=1.0\ntick 1 unit 1 y=7.0 x=%s\n", "-0.100", "-0.200"},
	} {
		got := answer(t, logs.Options{}, 0, write(t, fmt.Sprintf(c[0], c[1]), fmt.Sprintf(c[0], c[2]))...)
		expect(t, c[0], got, fmt.Sprintf(`"a":%q,"b":%q`, c[1], c[2]))
	}
}

// The answer names a flag for a split in text. Given that flag, the split must be gone.
func TestTheFlagThatASplitNamesLeavesItOut(t *testing.T) {
	every := func(format string) func(last string) string {
		return func(last string) string {
			return each(0, 5, func(i int) string { return fmt.Sprintf(format, i, "1") }) + fmt.Sprintf(format, 5, last)
		}
	}
	for flag, log := range map[string]func(string) string{
		"@text:orc":     every("tick %d checksum 0xAB0%[1]d orc, %s\n"),
		"@lines:energy": every("tick %d checksum 0xAB0%[1]d\nenergy: %s\n"),
		"@repeats":      every("tick %d unit 1 x=%s\ntick %[1]d unit 1 x=10%[1]d\n"),
	} {
		paths := write(t, log("1"), log("2"))
		expect(t, flag, answer(t, logs.Options{}, 0, paths...), splitAt(5)+"|--ignore "+flag+" leaves")
		expect(t, flag, answer(t, logs.Options{Ignore: []string{flag}}, 0, paths...), same)
	}
}

func TestALoggersClockIsNoValue(t *testing.T) {
	for _, format := range []string{
		"time=2025-03-01T1%d:00:00.137Z level=INFO msg=step tick=%d x=%[2]d.5\n",
		"time=\"2025-03-01T1%d:00:00Z\" level=info msg=step x=%d.5 tick=%[2]d\n",
		"[sim-1] [INFO] [17000%d0000.844421851] [node]: step %d x=%[2]d.5\n",
		"4%d [main] INFO  Sim - tick %d x=%[2]d.5\n",
	} {
		log := func(clock int) string { return each(0, 9, func(i int) string { return fmt.Sprintf(format, clock, i) }) }
		expect(t, format, answer(t, logs.Options{}, 0, write(t, log(1), log(2))...), same+`|"left_out":["the `)
	}
}

func TestAColumnWithoutANameIsCompared(t *testing.T) {
	for _, c := range [][3]string{
		{"tick,,x\n0,1,1\n1,%s,1\n", "5", splitAt(1) + `|"field":"column 2"`},
		{",x\n1,1\n%s,1\n", "5", splitAt(2)},
		{",tick,x\n0.5,0,1\n%s.5,1,1\n", "5", splitAt(1)},
		{",tick,x\n0,0,1\n%s,1,3\n", "5", splitAt(1) + `|"field":"column 1"`},
	} {
		expect(t, c[0], answer(t, logs.Options{}, 0, write(t, fmt.Sprintf(c[0], "2"), fmt.Sprintf(c[0], c[1]))...), c[2])
	}
}

func TestValuesBeforeTheLineThatSaysTheirTickIsDone(t *testing.T) {
	log := func(off int) string {
		return each(0, 6, func(i int) string { return fmt.Sprintf("entity 1 x=%d\ntick %d done\n", i+max(i-off+1, 0), i) })
	}
	energies := func(last string) string {
		return "e = 1.5\nstep 0 done\ne = 2.5\nstep 1 done\ne = " + last + "\nstep 2 done\n"
	}
	expect(t, "of no entity", answer(t, logs.Options{}, 0, write(t, energies("3.5"), energies("4.5"))...), splitAt(2))
	expect(t, "done", answer(t, logs.Options{}, 0, write(t, log(9), log(3))...), splitAt(3))
}

func TestTheSpeedReportOfLAMMPSIsLeftOut(t *testing.T) {
	log := func(seconds, builds string) string {
		return "Step Temp\n0 1.5\n50 1.25\n100 1.125\n" + strings.ReplaceAll("Loop time of T on 1 procs for 100 steps with 256 atoms\n\n"+
			"Performance: T tau/day, T timesteps/s\nPair    | T   | T   | T   |   0.0 | T\n", "T", seconds) + "Neighbor list builds = " + builds + "\n"
	}
	expect(t, "timings", answer(t, logs.Options{}, 0, write(t, log("0.17", "9"), log("0.08", "9"))...), same+"|report on its speed")
	expect(t, "a count", answer(t, logs.Options{}, 0, write(t, log("0.17", "9"), log("0.08", "8"))...), inconclusive)
}

func TestWhatOnlyLooksEqual(t *testing.T) {
	plain := sums(plainSums, 0, 3, never)
	for name, c := range map[string]struct{ format, a, b, want string }{
		"a race's time":      {plain + "won the race in %s\n", "00:01:20.500", "00:01:27.250", inconclusive},
		"a day":              {plain + "the peak was on %s\n", "2020-03-10", "2020-03-11", inconclusive},
		"a simulated date":   {"2020-01-01 00:00:00 n=5\n2020-01-01 00:%s n=7\n", "10:00", "17:30", inconclusive},
		"a table of dates":   {"Date Time Flow\n2020-01-01 00:00:00 1.5\n2020-01-01 00:%s 2.5\n", "10:00", "17:30", inconclusive},
		"a closing checksum": {plain + "final checksum %s\n", "92a3b3a4", "30db2d55", splitAt(2)},
		"whose checksum":     {"tick=0 player=1 hash=a1b2c3d4\ntick=1 player=%s hash=b2c3d4e5\n", "1", "2", splitAt(1)},
		"hexadecimal":        {"tick 0 input=00a1\ntick 1 input=%s\n", "0e12", "0e34", splitAt(1)},
		"64 bits beside NaN": {"step,seed\n0,nan\n1,1152921504606848%s\n", "976", "977", splitAt(1)},
		"a long double":      {"step 0 x 1.00000000000000000011\nstep 1 x 2.234567890123456789%s\n", "01", "23", splitAt(1)},
		"empty cells":        {"step,x\n0,1.5\n1,2.5\n2,%s\n", "", "", inconclusive + "|--until 1"},
		"infinities":         {"step,x\n0,1.5\n1,2.5\n2,%s\n", "inf", "inf", inconclusive},
		"an adaptive step":   {"time,n\n0.0000,1\n0.0127,4\n0.0254,9\n0.0319,3\n0.0%s,2\n", "501", "501", inconclusive + "|" + suggests("time")},
	} {
		expect(t, name, answer(t, logs.Options{}, 0, write(t, fmt.Sprintf(c.format, c.a), fmt.Sprintf(c.format, c.b))...), c.want)
	}
}

func TestWhatOnlyLooksDifferent(t *testing.T) {
	for _, format := range []string{
		"2031-03-04 10:00:00,123 - %d - sim - INFO - step %d x=%[2]d.5\n",
		"2031-03-04 10:00:00.123  INFO %d --- [main] step %d x=%[2]d.5\n",
		"[node01:%d] step %d x=%[2]d.5\n",
		"step %[2]d loss %[2]d.5 tok/s %[1]d\n",
		"---- Step %[2]d ----\nTemp = %[2]d.5\nLoop time of 0.%[1]d on 1 procs for 9 steps\n7.%[1]d%% CPU use with 1 MPI tasks\n",
	} {
		log := func(noise int) string { return each(0, 6, func(i int) string { return fmt.Sprintf(format, noise, i) }) }
		expect(t, format, settled(t, logs.Options{}, write(t, log(4000), log(4001))...), same)
	}
}
