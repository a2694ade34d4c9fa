package logs_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data/logs"
)

// folder has texts, by name.
type folder map[string]string

func (f folder) write(t *testing.T) string {
	dir := t.TempDir()
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// with returns a copy with a file changed, or removed if it has no text.
func (f folder) with(name, text string) folder {
	changed := maps.Clone(f)
	changed[name] = text
	if text == "" {
		delete(changed, name)
	}
	return changed
}

// inPieces splits the run of [state] into files. name gets the step, which is 5 times the tick, and the rank.
// head gets the step and the number of rows, and row the step, the entity, x, y and z.
type inPieces struct{ name, head, row string }

func (p inPieces) files(ranks, off int) folder {
	const entities = 6
	all := folder{}
	for tick := range 12 {
		for rank := range ranks {
			name := fmt.Sprintf(p.name+"%.0[3]s", 5*tick, rank, "")
			if all[name] == "" || strings.Contains(p.head, "TIMESTEP") {
				all[name] += fmt.Sprintf(p.head+"%.0[3]s", 5*tick, entities/ranks, "")
			}
			all[name] += each(rank*entities/ranks, (rank+1)*entities/ranks, func(entity int) string {
				x, y, z := state(tick, entity, off)
				return fmt.Sprintf(p.row+"%.0[6]s", 5*tick, entity, x, y, z, "")
			})
		}
	}
	return all
}

const (
	untimedRow = "%[2]d,%.9g,%.9g,%.9g\n"
	dumpHead   = "ITEM: TIMESTEP\n%d\nITEM: NUMBER OF ATOMS\n%d\nITEM: BOX BOUNDS pp pp pp\n-50 50\n-50 50\n-50 50\nITEM: ATOMS id x y z\n"
	dumpRow    = "%[2]d %.9g %.9g %.9g\n"
)

var layouts = []inPieces{
	{"step%d_rank%d.csv", "id,x,y,z\n", untimedRow},
	{"p%[2]d_out%[1]d.csv", "id,x,y,z\n", untimedRow},
	{"out.%[2]d.%04[1]d.csv", "id,x,y,z\n", untimedRow},
	{"processor%[2]d/%[1]d/state.csv", "id,x,y,z\n", untimedRow},
	{"rank%[2]d.csv", "step,id,x,y,z\n", "%d,%d,%.9g,%.9g,%.9g\n"},
	{"log.%[2]d", "", "step %d body %d x=%.9g y=%.9g z=%.9g\n"},
	{"state-%[2]d.jsonl", "", `{"tick":%d,"id":%d,"x":%.9g,"y":%.9g,"z":%.9g}` + "\n"},
	{"dump.%[2]d", dumpHead, dumpRow},
	{"dump.%d.%d", dumpHead, dumpRow},
}

func TestAFolderIsOneRunHoweverItIsSplit(t *testing.T) {
	for _, l := range layouts {
		two := l.files(2, never).write(t)
		expect(t, l.name, answer(t, logs.Options{}, 0, two, l.files(3, never).write(t)), same+"|"+compared(12))
		expect(t, l.name, answer(t, logs.Options{}, 0, two, l.files(1, never).write(t)), same)
		expect(t, l.name, answer(t, logs.Options{}, 0, two, l.files(3, 7).write(t)), splitAt(35)+`|"entity":"2","field":"y"|"ulps":1,`)
	}
	whole := inPieces{"all.csv", "step,id,x,y,z\n", "%d,%d,%.9g,%.9g,%.9g\n"}.files(1, never).write(t)
	expect(t, "one file", answer(t, logs.Options{}, 0, filepath.Join(whole, "all.csv"), layouts[0].files(3, never).write(t)), same)
}

func TestRowsWithoutIDsGoByTheirPlaceInTheStep(t *testing.T) {
	l := inPieces{"u_%d_%d.txt", "", "%.9[3]g %.9g %.9g\n"}
	expect(t, "equal", answer(t, logs.Options{}, 0, l.files(2, never).write(t), l.files(3, never).write(t)), same)
	expect(t, "not", answer(t, logs.Options{}, 0, l.files(2, never).write(t), l.files(3, 7).write(t)), splitAt(35)+`|"entity":"2"`)
}

func TestNothingInAFolderIsPassedOver(t *testing.T) {
	a := layouts[0].files(1, never)
	const middle = "step20_rank0.csv"
	sparser := maps.Clone(a)
	for step := 5; step < 55; step += 10 {
		delete(sparser, fmt.Sprintf("step%d_rank0.csv", step))
	}
	ranks := layouts[0].files(2, never).with("step20_rank1.csv", "")
	for name, c := range map[string]struct {
		a, b folder
		want string
	}{
		"the first step":      {a, a.with("step0_rank0.csv", ""), inconclusive + "|lacks tick 0"},
		"a step":              {a, a.with(middle, ""), inconclusive + "|lacks tick 20"},
		"every other step":    {a, sparser, inconclusive},
		"a rank, in both":     {ranks, ranks, inconclusive + "|may be missing"},
		"an equal input":      {a.with("in.lj", "run 5"), a.with("in.lj", "run 5"), same + "|byte for byte"},
		"another input":       {a.with("in.lj", "run 5"), a.with("in.lj", "run 6"), inconclusive + "|" + suggests("in.lj")},
		"one more file":       {a, a.with("core", "\x00\x01"), inconclusive + "|" + suggests("core")},
		"a hidden file":       {a, a.with(".DS_Store", "\x00\x01"), same},
		"a heading":           {a.with(middle, "# energy 1.5\n"+a[middle]), a.with(middle, "# energy 2.5\n"+a[middle]), inconclusive + "|" + suggests("@lines:energy")},
		"a difference's file": {a, layouts[0].files(2, 4), `step20_rank0.csv","line":4}`},
		"no line end":         {a, a.with(middle, a[middle][:len(a[middle])-1]), same},
	} {
		expect(t, name, answer(t, logs.Options{}, 0, c.a.write(t), c.b.write(t)), c.want)
	}
	expect(t, "ignored", settled(t, logs.Options{}, a.with("in.lj", "5").write(t), a.with("in.lj", "6").write(t)), same)
}

func TestSeriesOfAFolderAreFieldsOfTheirOwn(t *testing.T) {
	series := func(prefix string, off float64) folder {
		all := folder{}
		for step := range 4 {
			all[fmt.Sprintf("%s_dens_t%.2f.npy", prefix, float64(step)/4)] = npy([]float64{1, float64(step)}, 2)
			all[fmt.Sprintf("%s_velo_t%.2f.npy", prefix, float64(step)/4)] = npy([]float64{2, 3, off * float64(step/2)}, 3)
		}
		return all
	}
	dir := series("old", 0)
	maps.Copy(dir, series("new", 1))
	path := dir.write(t)
	got := answer(t, logs.Options{}, 0, filepath.Join(path, "old_*"), filepath.Join(path, "new_*"))
	expect(t, "patterns", got, `"first_divergent_time":0.5,|"entity":"velo[2]"`)
	lacking := series("old", 0).with("old_velo_t0.50.npy", "")
	expect(t, "a file is missing", answer(t, logs.Options{}, 0, series("old", 0).write(t), lacking.write(t)), inconclusive)
	expect(t, "no match", answer(t, logs.Options{}, 0, filepath.Join(path, "x*"), path), "error: |matches it as a pattern")
}
