package logs_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data/logs"
)

var numberLike = regexp.MustCompile(`[0-9a-fA-F]*[0-9][0-9a-fA-F]*`)

// varied repeats some lines with other numbers in them, so that later lines are
// read through what was learnt from earlier ones. A 7 becomes the tick.
func varied(lines string, seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 1))
	return each(0, 12, func(tick int) string {
		return numberLike.ReplaceAllStringFunc(lines, func(old string) string {
			switch choice := r.IntN(12); {
			case old == "7":
				return fmt.Sprint(tick)
			case len(old) == 1 || choice > 5:
				return old
			case strings.ContainsAny(old, "abcdefABCDEF"):
				return fmt.Sprintf("%x", r.Uint64()>>r.IntN(60))
			}
			return fmt.Sprint(r.Uint32() >> r.IntN(32))
		}) + "\n"
	})
}

func FuzzTemplatesChangeNothing(f *testing.F) {
	for i, lines := range []string{
		"tick 7 checksum 9f3a11c0", "[2024.05.11-10.22.31:123][ 7]LogSim: Frame=7 Hash=0x9F3A11C0", "frame 7\ncrc: -123456",
		"tick 7 entity0.x = 9.659794807\ntick 7 entity1.x = -1.25e-07", "Step 7\nEntity 3:\n  pos=(10.25, -20.5, 30.125) hp: 100",
		"12:30:45.120 tick=7 id=4 x=10,25 n=1,000 hash=12ab 34cd", "t 7 body[2] v=0x1.8p1 (0x3FC00000) 16.5 ms",
	} {
		f.Add(lines, uint64(i))
	}
	f.Add("frame 7\ncrc: -1 0000", uint64(39))
	f.Add("tick 7 hash=12ab.34", uint64(19))
	f.Add("tick 7 hash=12ab.34", uint64(12))
	f.Add("frame 7\ncrc -1 00", uint64(66))
	f.Add("Frame=7 Hash=0x9F3A+1C0", uint64(318))
	f.Add("tisk 7 entoty0.x = 9.659794[07\ntick 7 ntity1 -1.25e-07", uint64(37))
	f.Add("tick 7 entity0.xtick 7 = 9.6597948 entity07 {ntity1.x = -1.25e-07", uint64(152))
	f.Fuzz(func(t *testing.T, lines string, seed uint64) {
		paths := write(t, varied(lines, seed), varied(lines, seed+1))
		if fast, full := answer(t, logs.Options{}, 0, paths...), answer(t, logs.WithoutTemplates(logs.Options{}), 0, paths...); fast != full {
			t.Errorf("with templates:\n%s\nwithout:\n%s", fast, full)
		}
	})
}
