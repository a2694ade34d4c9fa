package logs_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
)

// readsSoundly checks that any input gives an error, or else runs whose ticks
// ascend, whose frames are well-formed, and which do not differ from themselves.
func readsSoundly(t *testing.T, o logs.Options, raw []byte) {
	var runs [2][]data.Stream
	for i := range runs {
		o.Stdin = bytes.NewReader(raw)
		set, err := logs.Open(t.Context(), o, "-")
		if err != nil {
			return
		}
		defer set.Close()
		runs[i] = set.Runs
	}
	for i := range runs[0] {
		c, err := analysis.Compare(t.Context(), analysis.Options{}, runs[0][i], runs[1][i])
		if err != nil {
			t.Fatal(err)
		} else if c.Verdict == analysis.Diverged || len(c.Doubtful) > 0 {
			t.Fatalf("it differs from itself at tick %v, or in %v", c.FirstDivergentTick, c.Doubtful)
		}
	}
}

func fuzz(f *testing.F, o logs.Options, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed), false)
	}
	f.Fuzz(func(t *testing.T, raw []byte, syncTest bool) {
		o.SyncTest = syncTest
		readsSoundly(t, o, raw)
	})
}

func FuzzConsole(f *testing.F) {
	fuzz(f, logs.Options{Window: 4},
		"\x1b[1mtick 1,000\x1b[0m checksum = 0xAB12\r\nframe 2\nhash AB-CD\ntick 1 local crc: -5 remote crc 7\ntick 3 hash 1",
		"tick 1 entity0.x = 9,65\nEntity(3:1) pos=(X=1.5 Y=-nan) v: Vec3(1,2,3)\n  hp: 0x1.8p1 (0x3FC00000)\nstep 2 ships[1].a[2]=1.#INF m=Idle",
		"[5] checksum=ab\n[6] checksum=cd\n", "hash ab\ntick 1\nhash cd\ntick 2\n", "t=1 e=1.5\nt=2 e=2.5\n", "[client 1] tick 1 hash a1\n[client 2] tick 1 hash a2\n")
}

func FuzzTable(f *testing.F) {
	fuzz(f, logs.Options{Window: 4},
		"Title;;\n\nTick;ID;X;hash\n0;1;1,5;-7\n0;a;\"1.234,5\";8\n1;1;n/a;9\n0;2;3;1", "# step id x_bits\n0 1 3f800000\n1 1 0x0\n",
		"tick,id,field,value\n2,1,x,1e3\n1,1,\"y\nz\",true\ntick,id,x\n3,1,2\n")
}

func FuzzJSON(f *testing.F) {
	fuzz(f, logs.Options{},
		`{"tick":1,"hash":"ab","bodies":[{"id":1,"pos":[1.5,NaN]},{"x":null}]}`+"\n"+`{'tick':2,'entities':{'a':{'s':'\u0041'}},}`+"\n"+`{"tick":3,"ha`,
		"[\n{\n \"frame\": 1,\n \"x\": {\"y\": 2}\n},\n{\"frame\":2,\"x\":{\"y\":3}}]")
}

func FuzzLAMMPS(f *testing.F) {
	block := "ITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 1\n0 1\n0 1\nITEM: ATOMS id element x\n2 H 1.5\n1 O 2e-1"
	fuzz(f, logs.Options{}, "ITEM: TIMESTEP\n0\n"+block+"\nITEM: TIMESTEP\n5\n"+block)
}

func FuzzPattern(f *testing.F) {
	fuzz(f, logs.Options{Pattern: `@(?P<tick>\S+)|~(?P<checksum>\S+)|(?P<entity>\w+)\.(?P<field>\w+)=(?P<value>\S+)`}, "@1 ~ab\na.x=1.5 2.y=3\n@2\n~cd")
}

func FuzzArrow(f *testing.F) {
	raw, err := os.ReadFile(filepath.Join(recorded(f), "checksums.arrow"))
	if err != nil {
		f.Fatal(err)
	}
	fuzz(f, logs.Options{}, string(raw), string(raw[8:]), gzipped(string(raw)))
}

// Whichever of two logs comes first, one is never the same as the other and different from it.
func FuzzPair(f *testing.F) {
	for _, p := range printers {
		text := p.text(fuel)
		f.Add(text[:len(text)/2], uint16(70), uint8(3), "7 ms\n")
	}
	f.Fuzz(func(t *testing.T, text string, at uint16, size uint8, inserted string) {
		start := min(int(at), len(text))
		paths := write(t, text, text[:start]+inserted+text[min(start+int(size), len(text)):])
		forth, back := answer(t, logs.Options{}, 0, paths...), answer(t, logs.Options{}, 0, paths[1], paths[0])
		if strings.Contains(forth, same) && strings.Contains(back, diverged) || strings.Contains(forth, diverged) && strings.Contains(back, same) {
			t.Fatalf("%s\nbut the other way round: %s", gist(forth), gist(back))
		}
	})
}

// fuzzFiles starts from files in testdata. Their checksums are met only as the values are read, so an error may come late.
func fuzzFiles(f *testing.F, paths ...string) {
	for _, path := range paths {
		raw, err := os.ReadFile(filepath.Join("testdata", path))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(raw)
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		paths := write(t, string(raw), string(raw))
		if got := answer(t, logs.Options{}, 0, paths...); strings.Contains(got, diverged) {
			t.Fatalf("it differs from itself: %s", gist(got))
		}
	})
}

func FuzzNumPy(f *testing.F) {
	structured := "{'descr': [('a', '|u1'), ('', '|V1'), ('b', [('c', '>c8', (2,))]), ('s', '<U1')], 'fortran_order': True, 'shape': (2, 1), }"
	f.Add([]byte("\x93NUMPY\x01\x00" + string([]byte{byte(len(structured)), 0}) + structured + strings.Repeat("1", 44)))
	fuzzFiles(f, "arrays/npy/a.npy", "arrays/npy-order/b.npy", "arrays/npz/a.npz", "arrays/npz/b.npz")
}

func FuzzNetCDF(f *testing.F) { fuzzFiles(f, "arrays/netcdf-classic/a.nc", "arrays/netcdf-cdf5/a.nc") }

func FuzzParquet(f *testing.F) { fuzzFiles(f, "arrays/parquet/a.parquet", "arrays/parquet/b.parquet") }

func FuzzTRR(f *testing.F) { fuzzFiles(f, "argon.trr") }
