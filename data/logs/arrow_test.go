package logs_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/internal/testenv"
)

// recorded returns a trace of the run that dump prints.
func recorded(t testing.TB) string {
	dir := filepath.Join(t.TempDir(), "trace")
	r, err := trace.Create(dir, trace.Options{})
	for tick := 0; tick < 12 && err == nil; tick++ {
		var x, y, z [4]float32
		for e := range 4 {
			x[e], y[e], z[e] = state(tick, e, never)
		}
		columns := []data.Column{data.NewColumn("x", x[:]), data.NewColumn("Y", y[:]), data.NewColumn("z", z[:])}
		err = r.Record(data.Frame{Tick: int64(tick), Checksum: data.NewDigest(sum(tick)), Columns: columns})
	}
	if err != nil || r.Close() != nil {
		t.Fatal(err)
	}
	return dir
}

func TestLogsAgainstATrace(t *testing.T) {
	dir := recorded(t)
	for want, text := range map[string]string{
		same + `|"checksums_only":false`: dump("tick,id,x,y,z\n", "", "%d,%d,%v,%.9g,%.17g\n", "", never),
		splitAt(7) + `|"ulps":1,"kind"`:  plainDump(7),
		same + `|"checksums_only":true`:  sums(plainSums, 0, 12, never),
		splitAt(5):                       sums(plainSums, 0, 12, 5),
		inconclusive + "|too few digits": dump("tick,id,x,y,z\n", "", "%d,%d,%.3f,%.3f,%.3f\n", "", never),
	} {
		expect(t, text[:30], answer(t, logs.Options{}, 0, dir, write(t, text)[0]), want)
	}
	expect(t, "ignored", answer(t, logs.Options{Ignore: []string{"y"}}, 0, dir, write(t, plainDump(7))[0]), same)
	expect(t, "its own state", answer(t, logs.Options{}, 0, dir, filepath.Join(dir, "state.arrow")), same)
}

// An imported log must give the answers that the log gave.
func TestImportKeepsWhatALogProves(t *testing.T) {
	wide := func(off int) string { return sums("tick %d hash %x00000000000000000000\n", 0, 9, off) }
	short := dump("tick,id,x\n", "", "%d,%d,%.2f\n", "", never)
	mixed := func(state string) string {
		return sums(plainSums, 0, 3, never) + "tick 2 entity=Hero mode=wait\ntick 3 entity=Hero mode=" + state + "\ntick 3 entity 2 hp=5\n" + sums(plainSums, 4, 9, never)
	}
	for want, pair := range map[string][2]string{
		splitAt(4):                                           {wide(4), wide(never)},
		same + "|" + compared(9):                             {wide(never), wide(never)},
		splitAt(7) + `|"ulps":1,"kind"`:                      {plainDump(7), plainDump(never)},
		inconclusive + "|too few digits":                     {short, short},
		splitAt(4) + `|"a":"12","b":"31"`:                    {withLine(4, "tick 4 saw 12 of 40"), withLine(4, "tick 4 saw 31 of 40")},
		inconclusive + "|" + suggests("@lines:explosion at"): {withLine(4, "explosion at 3,4"), sums(plainSums, 0, 9, never)},
		inconclusive + "|" + suggests("took"):                {sums("tick %d hash %x took=3ms\n", 0, 9, never), sums("tick %d hash %x took=4ms\n", 0, 9, never)},
		same + "|set up differently":                         {"4 threads\n" + wide(never), "8 threads\n" + wide(never)},
		`"first_divergent_time":0.75,`:                       {timedRows("t,hash\n", "%g,%016x\n", 1, 3), timedRows("t,hash\n", "%g,%016x\n", 1, never)},
		splitAt(2) + `|"counting":"line"`:                    {"hp 1\nhp 2\n", "hp 1\nhp 3\n"},
		splitAt(3) + `|{"entity":"Hero","field":"mode","a":"run","b":"idle"|"difference_count":1,`: {mixed("run"), mixed("idle")},
	} {
		paths := write(t, pair[0], pair[1])
		expect(t, "logs", answer(t, logs.Options{}, 0, paths...), want)
		for i, path := range paths {
			set, err := logs.Open(t.Context(), logs.Options{}, path)
			if err == nil {
				paths[i] += ".trace"
				_, err = trace.Import(t.Context(), paths[i], set.Runs[0])
				set.Close()
			}
			if err != nil {
				t.Fatal(err)
			}
			expect(t, fmt.Sprint(i+1, " imported"), answer(t, logs.Options{}, 0, paths...), want)
		}
	}
}

func TestOtherToolsArrowFiles(t *testing.T) {
	python, paths := testenv.Python(t, "pyarrow", "pandas", "polars"), write(t, plainDump(never), plainDump(7))
	dir := t.TempDir()
	if out, err := exec.Command(python, "testdata/write_arrow.py", paths[0], dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	written, _ := filepath.Glob(filepath.Join(dir, "*"))
	if len(written) < 8 {
		t.Fatal(written)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range written {
		o, other := logs.Options{}, paths[1]
		if strings.Contains(path, "nested") {
			other = write(t, strings.Replace(plainDump(7), "x,y,z", "pos.x,pos.y,pos.z", 1))[0]
		}
		raw, _ := os.ReadFile(path)
		reconverged := "8"
		if slices.Contains([]string{"pandas-by-entity", "pandas-lz4", "polars-text"}, filepath.Base(path)) {
			reconverged = "null" // these have a column that the other log lacks, so not all state is seen to agree
		}
		expect(t, path, answer(t, o, 0, path, other), splitAt(7)+`|"entity":"2"|"ulps":1,"kind"|"difference_count":1,|"reconverged_tick":`+reconverged)
		expect(t, path, answer(t, logs.Options{Stdin: strings.NewReader(gzipped(string(raw)))}, 0, other, "-"), splitAt(7))
		expect(t, path, answer(t, o, 0, write(t, string(raw[:len(raw)*3/4]))[0], other), "may be damaged")
		for range 150 {
			damaged := bytes.Clone(raw)
			for range 1 + random.IntN(3) {
				damaged[random.IntN(len(raw))] = byte(random.Uint32())
			}
			readsSoundly(t, logs.Options{}, damaged)
		}
	}
}
