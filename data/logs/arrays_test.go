package logs_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/golden"
	"github.com/ulplab/ulplab/data/logs"
	_ "github.com/ulplab/ulplab/data/logs/parquet"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/internal/testenv"
)

// writtenArrays has the files that testdata/write_arrays.py writes.
type writtenArrays string

func (w writtenArrays) path(name string) string { return filepath.Join(string(w), name) }

func (w writtenArrays) answer(t *testing.T, o logs.Options, a, b string) string {
	return answer(t, o, 0, w.path(a), w.path(b))
}

func TestArraysThatLibrariesWrite(t *testing.T) {
	testenv.Program(t, "h5dump")
	script, err := filepath.Abs("testdata/write_arrays.py")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(testenv.Python(t, "numpy", "netCDF4", "h5py", "pyarrow"), script)
	cmd.Dir = t.TempDir()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	w := writtenArrays(cmd.Dir)
	t.Run("values", w.testValues)
	t.Run("verdicts", w.testVerdicts)
	t.Run("ticks", w.testTicks)
	t.Run("parquet", w.testParquet)
	t.Run("recordings", w.testRecordings)
	t.Run("cut", w.testCutFiles)
}

// Each value is read as the library that wrote it gives it.
func (w writtenArrays) testValues(t *testing.T) {
	var expected map[string]struct {
		Ticks  []int64
		Fields map[string][][]float64
	}
	text, err := os.ReadFile(w.path("expected.json"))
	if err != nil || json.Unmarshal(text, &expected) != nil || len(expected) < 60 {
		t.Fatal("expected.json:", err)
	}
	for name, want := range expected {
		set, err := logs.Open(t.Context(), logs.Options{}, w.path(name))
		if err != nil {
			t.Error(err)
			continue
		}
		var ticks []int64
		got := map[string][][]float64{}
		for f, err := range data.Frames(set.Runs[0]) {
			if err != nil {
				t.Fatal(err)
			}
			ticks = append(ticks, f.Tick)
			for _, c := range f.Columns {
				values := make([]float64, c.Len())
				for i := range values {
					values[i] = c.At(i).Float()
				}
				got[c.Name] = append(got[c.Name], values)
			}
		}
		set.Close()
		if !slices.Equal(ticks, want.Ticks) {
			t.Errorf("%s has the ticks %v, want %v", name, ticks, want.Ticks)
		}
		for field, values := range want.Fields {
			if !slices.EqualFunc(got[field], values, slices.Equal) {
				t.Errorf("%s: %s is %.200s, want %.200s", name, field, fmt.Sprint(got[field]), fmt.Sprint(values))
			}
		}
	}
}

func (w writtenArrays) testVerdicts(t *testing.T) {
	const classic, packed = "NETCDF3_CLASSIC.nc", "NETCDF3_CLASSIC-packed.nc"
	for _, c := range []struct{ a, b, want string }{
		{classic, "NETCDF3_64BIT_OFFSET.nc", same + "|history"},
		{classic, "NETCDF3_64BIT_DATA.nc", same},
		{classic, "NETCDF4_CLASSIC.nc", same},
		{classic, "NETCDF4.nc", same},
		{classic, "packed.nc.gz", same},
		{packed, "NETCDF4-packed.nc", same},
		{"NETCDF4.nc", "nudged.nc", splitAt(30) + `|"entity":"dens[y=1, x=2]"|"ulps":1,|"position":"y 20, x 1"|"measured_fields":["dens"]`},
		{classic, "other-grid.nc", splitAt(0) + `|"entity":"y[y=1]"`},
		{packed, "other-scale.nc", diverged + "|3×4, scale_factor 0.2"},
		{packed, "no-scale.nc", diverged},
		{packed, "other-units.nc", diverged + `|"field":"dens.units"`},
		{classic, "shorter.nc", inconclusive + `|"suggested_until":30`},
		{classic, "later.nc", inconclusive + "|lacks time 0"},
		{"tenths.nc", "tenths-nudged.nc", `"first_divergent_time":0.3,`},
		{"adaptive.nc", "adaptive-nudged.nc", splitAt(4) + `|"field":"time"|"counting":"frame"`},
		{"still.nc", "still.nc", inconclusive + "|never changes"},
		{"masked.nc", "masked.nc", same},
		{"masked.nc", "more-masked.nc", splitAt(20) + `|"b":"null"|"first_visible_tick":null`},
		{"unwritten.nc", "unwritten.nc", inconclusive + "|From time 30 on"},
		{"names-a.npz", "names-b.npz", splitAt(3) + `|"a":"é","b":"e"`},
		{"long-double.npz", "long-double.npz", inconclusive + "|" + suggests("exact")},
		{"ragged.h5", "ragged.h5", inconclusive + "|" + suggests("neighbours")},
		{"appended.npy", "appended.npy", inconclusive + "|after its arrays"},
		{"pickle.npz", "pickle.npz", "error: |never loaded"},
		{"hollow.h5", "hollow.h5", "error: |2000 times its size"},
		{"lzf.h5", "lzf.h5", "error: |filter"},
		{classic, "segments", same + "|" + compared(6)},
		{"rows-2", "rows-3", same},
		{classic, "rows-3", same},
		{"nudged.nc", "rows-2", splitAt(30) + "|dens[y=1, x=2]"},
		{"ids-2", "ids-3", same},
		{"ids-1", "ids-3", same},
	} {
		expect(t, c.a+" "+c.b, w.answer(t, logs.Options{}, c.a, c.b), c.want)
	}
	expect(t, "ignored", w.answer(t, logs.Options{Ignore: []string{"neighbours"}}, "ragged.h5", "ragged.h5"), same)
	expect(t, "ignored", w.answer(t, logs.Options{Ignore: []string{"y"}}, classic, "other-grid.nc"), same)
}

func (w writtenArrays) testTicks(t *testing.T) {
	for tick, want := range map[string]string{
		"none":  compared(1) + "|dens[time=3, y=1, x=2]",
		"Y":     compared(3) + "|" + splitAt(20) + "|dens[time=3, x=2]",
		"-1":    compared(4) + `|"first_divergent_time":1,|dens[time=3, y=1]`,
		"0":     splitAt(30),
		"depth": "error: --tick: no file has",
	} {
		expect(t, tick, w.answer(t, logs.Options{Tick: []string{tick}}, "NETCDF3_CLASSIC.nc", "nudged.nc"), want)
	}
}

func (w writtenArrays) testParquet(t *testing.T) {
	paths, _ := filepath.Glob(w.path("table-*.parquet"))
	if len(paths) != 12 {
		t.Fatal(paths)
	}
	for _, path := range paths {
		want := same + "|" + compared(6)
		if strings.Contains(path, "table-lz4") {
			want = "error: |LZ4"
		}
		expect(t, path, answer(t, logs.Options{}, 0, w.path("table.arrow"), path), want)
	}
}

// A trace or a golden file of arrays gives the answers that those did.
func (w writtenArrays) testRecordings(t *testing.T) {
	for original, others := range map[string]map[string]string{
		"NETCDF3_CLASSIC.nc":        {"NETCDF4.nc": same, "rows-2": same, "nudged.nc": splitAt(30), "other-grid.nc": splitAt(0), "shorter.nc": inconclusive},
		"NETCDF3_CLASSIC-packed.nc": {"NETCDF4-packed.nc": same, "other-scale.nc": diverged},
		"adaptive.nc":               {"adaptive.nc": same, "adaptive-nudged.nc": splitAt(4)},
		"masked.nc":                 {"masked.nc": same, "more-masked.nc": splitAt(20)},
	} {
		set, err := logs.Open(t.Context(), logs.Options{}, w.path(original), w.path(original))
		if err != nil {
			t.Fatal(err)
		}
		ticks, err := trace.Import(t.Context(), w.path(original+".trace"), set.Runs[0])
		if err == nil {
			err = golden.Write(t.Context(), w.path(original+".golden"), golden.Counted{Stream: set.Runs[1], Ticks: ticks})
		}
		if set.Close(); err != nil {
			t.Fatal(err)
		}
		for other, want := range others {
			expect(t, "trace of "+original+" "+other, w.answer(t, logs.Options{}, original+".trace", other), want)
			expect(t, "golden of "+original+" "+other, w.answer(t, logs.Options{}, original+".golden", other), want)
		}
	}
}

// A file that lacks its end is never the same, even as itself.
func (w writtenArrays) testCutFiles(t *testing.T) {
	for name, cuts := range map[string]int{
		"NETCDF3_CLASSIC.nc": 200, "NETCDF3_64BIT_DATA.nc": 200, "unpadded.nc": 30, "structured.npy": 100, "run.npz": 100,
		"table-snappy-1.0.parquet": 10, "NETCDF4.nc": 5, "groups.h5": 5,
	} {
		whole, err := os.ReadFile(w.path(name))
		if err != nil {
			t.Fatal(err)
		}
		const padding = 4
		for i := range cuts {
			size := 12 + (len(whole)-padding-12)*i/(cuts-1)
			paths := write(t, string(whole[:size]))
			if got := answer(t, logs.Options{}, 0, paths[0], paths[0]); strings.Contains(got, same) {
				t.Errorf("the first %d bytes of %s: %s", size, name, gist(got))
			}
		}
	}
}

func TestWithoutH5dumpThePackageIsNamed(t *testing.T) {
	t.Setenv("PATH", "")
	expect(t, "hdf5", answer(t, logs.Options{}, 0, "testdata/arrays/hdf5/a.h5", "testdata/arrays/hdf5/b.h5"), "error: |install hdf5-tools")
}

// npy returns a NumPy file, as its specification describes one.
func npy(values []float64, shape ...int) string {
	header := fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%s), }\n", each(0, len(shape), func(i int) string { return fmt.Sprint(shape[i], ", ") }))
	raw, _ := binary.Append(nil, binary.LittleEndian, values) // floats always encode
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + string(raw)
}

// Large ticks are read ahead, on another goroutine.
func TestLargeTicks(t *testing.T) {
	const ticks, side = 5, 128
	a := make([]float64, ticks*side*side)
	for i := range a {
		a[i] = float64(i)
	}
	b := slices.Clone(a)
	b[3*side*side+7*side+9]++
	paths := write(t, npy(a, ticks, side, side), npy(b, ticks, side, side))
	expect(t, "npy", answer(t, logs.Options{}, 0, paths...), splitAt(3)+`|"entity":"value[7, 9]"|"reconverged_tick":4`)
}

func TestAHugeShapeIsRefusedBeforeItIsAllocated(t *testing.T) {
	for _, shape := range [][]int{{1 << 30, 1 << 30}, {1 << 30, 1 << 30, 1 << 4}} {
		paths := write(t, npy([]float64{1}, shape...))
		expect(t, fmt.Sprint(shape), answer(t, logs.Options{}, 0, paths[0], paths[0]), "error: |cut off")
	}
	paths := write(t, npy(nil, 1<<30, 0))
	expect(t, "no cells", answer(t, logs.Options{}, 0, paths[0], paths[0]), inconclusive+"|no values")
}
