package logs_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
)

// write puts texts in files called a, b, … and returns their paths.
func write(t testing.TB, texts ...string) (paths []string) {
	dir := t.TempDir()
	for i, text := range texts {
		paths = append(paths, filepath.Join(dir, string(rune('a'+i))))
		if err := os.WriteFile(paths[i], []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

// answer returns the comparison of some files as JSON, or the error.
func answer(t testing.TB, o logs.Options, tolerance float64, paths ...string) string {
	set, err := logs.Open(t.Context(), o, paths...)
	if err != nil {
		return "error: " + err.Error()
	}
	defer set.Close()
	c, err := analysis.Compare(t.Context(), analysis.Options{Tolerance: tolerance}, set.Runs...)
	if err != nil {
		return "error: " + err.Error()
	}
	text, err := json.Marshal(c)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), strings.Trim(fmt.Sprintf("%q", filepath.Dir(paths[0])+string(filepath.Separator)), `"`), "")
}

// expect checks that got has each of the pieces in want, which | separates.
func expect(t *testing.T, name, got, want string) {
	t.Helper()
	for piece := range strings.SplitSeq(want, "|") {
		if !strings.Contains(got, piece) {
			t.Errorf("%q: no %s in %s", name, piece, gist(got))
			return
		}
	}
}

// gist shortens an answer to what tells most about a failure.
func gist(answer string) string {
	var c struct {
		Verdict     string
		Tick        json.RawMessage `json:"first_divergent_tick"`
		Differences []struct{ Entity, Field, A, B string }
		Doubtful    []struct{ Name, Reason string }
		Notes       []string
	}
	if json.Unmarshal([]byte(answer), &c) != nil {
		return answer
	}
	return fmt.Sprintf("%s %s %v %v %q", c.Verdict, c.Tick, c.Differences[:min(len(c.Differences), 2)], c.Doubtful, c.Notes)
}

const (
	same         = `"verdict":"same"`
	inconclusive = `"verdict":"inconclusive"`
	diverged     = `"verdict":"diverged"`
)

func splitAt(tick int) string   { return fmt.Sprintf(`"first_divergent_tick":%d,`, tick) }
func compared(ticks int) string { return fmt.Sprintf(`"ticks_compared":%d,`, ticks) }

// suggests returns the piece of an answer that suggests to ignore just these names.
func suggests(names ...string) string {
	return `"suggested_ignore":["` + strings.Join(names, `","`) + `"]`
}

// settled is answer, asked again with the names that an inconclusive one suggests to ignore.
func settled(t testing.TB, o logs.Options, paths ...string) string {
	c, err := diffLogs(t.Context(), o, paths...)
	if err == nil && c.Verdict == analysis.Inconclusive {
		o.Ignore = append(o.Ignore, c.SuggestedIgnore...)
	}
	return answer(t, o, 0, paths...)
}

// sum is the checksum of a tick in the tests' made-up run: SplitMix64.
func sum(tick int) uint64 {
	z := uint64(tick+1) * 0x9E3779B97F4A7C15
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

// value is a field of an entity in that run, from 1 to 9 in size.
func value(tick, entity, field int) float32 {
	z := sum(tick*1000 + entity*10 + field)
	return float32(math.Copysign(1+8*float64(z>>11)/(1<<53), float64(int64(z<<63|1))))
}

// each joins what line returns for the numbers from first up to end.
func each(first, end int, line func(int) string) string {
	var out strings.Builder
	for i := first; i < end; i++ {
		out.WriteString(line(i))
	}
	return out.String()
}

// sums prints the checksums of ticks first to end-1. From tick off on they are wrong.
func sums(format string, first, end, off int) string {
	return each(first, end, func(tick int) string {
		s := sum(tick)
		if tick >= off {
			s ^= 1 << 9
		}
		return fmt.Sprintf(format+"%.0[3]s", tick, s, "")
	})
}

const (
	never     = math.MaxInt
	plainSums = "tick %d checksum %016x\n"
)

// state returns x, y and z. At tick off, entity 2's y is one ULP out.
func state(tick, entity, off int) (x, y, z float32) {
	y = value(tick, entity, 1)
	if tick == off && entity == 2 {
		y = math.Float32frombits(math.Float32bits(y) + 1)
	}
	return value(tick, entity, 0), y, value(tick, entity, 2)
}

// dump prints 12 ticks of 4 entities. row gets the tick, the entity, x, y and z,
// and start gets the tick.
func dump(header, start, row, end string, off int) string {
	return header + each(0, 12, func(tick int) string {
		return fmt.Sprintf(start+"%.0[2]s", tick, "") + each(0, 4, func(entity int) string {
			x, y, z := state(tick, entity, off)
			return fmt.Sprintf(row+"%.0[6]s", tick, entity, x, y, z, "")
		}) + end
	})
}

func plainDump(off int) string {
	return dump("tick,entity,x,y,z\n", "", "%d,%d,%.9g,%.9g,%.9g\n", "", off)
}
