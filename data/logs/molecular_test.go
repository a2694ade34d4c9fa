package logs_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/internal/testenv"
)

// The samples follow the layouts that CP2K, ASE, GROMACS and NAMD write.
const (
	cp2kSample = `       2
 i =        0, time =        0.000, E =       -34.4056967185
 Na         0.0163859301        0.8336774808        0.2263497716
 Cl         1.3898446408        1.0454614606        1.9174947991
       2
 i =       20, time =       10.000, E =       -34.4050819414
 Na         0.8826170344        0.2548775413        0.8654414792
 Cl         1.8625182630        1.8102754090        1.2908214581
`
	extendedSample = `2
Lattice="5.5 0.0 0.0 0.0 5.5 0.0 0.0 0.0 5.5" Properties=species:S:1:pos:R:3:forces:R:3 Time=0.0 energy=-1.25 pbc="T T T"
Si 0.11 0.21 0.31 1.1 1.2 1.3
Si 1.41 1.51 1.61 2.1 2.2 2.3
2
Lattice="5.5 0.0 0.0 0.0 5.5 0.0 0.0 0.0 5.5" Properties=species:S:1:pos:R:3:forces:R:3 Time=0.5 energy=-1.75 pbc="T T F"
Si 0.12 0.22 0.32 3.1 3.2 3.3
Si 1.42 1.52 1.62 4.1 4.2 4.3
`
	plainXYZSample = "1\nrelaxed water 7.5\nO 0.1 0.2 0.3 9.5\n1\n\nO 0.4 0.5 0.6 8.5\n"
	groSample      = `Water t=   0.00000 step= 0
    2
    1SOL     OW    1   0.230   0.628   0.113  0.6162  0.0924 -0.2584
    2NA      NA    2   0.137   0.626   0.150  0.8178 -0.5795  0.2240
   2.00000   2.00000   2.00000
Water t=   0.30000 step= 300
    2
    1SOL     OW    1   0.352-100.859   0.069  0.9537-10.7025 -0.2989
    2NA      NA    2   0.411   0.877   0.148 -0.9989 -0.0823  1.0567
   2.10000   2.20000   2.30000
`
	xvgHeader = "# gmx energy\n@    xaxis  label \"Time (ps)\"\n@TYPE xy\n@ s0 legend \"Potential\"\n@ s1 legend \"Level\"\n"
	xvgSample = xvgHeader + "0.000000  -50413.934369  300.885749\n0.200000  -50331.869551  301.878970\n" +
		"&\n0.000000  1.5  2.5\n0.200000  3.5  4.5\n"
	namdHeader = "Info: TIMESTEP 1\nETITLE:      TS           BOND          ELECT\n\n"
	namdSample = namdHeader + "ENERGY:       0      1828.4836    -22012.1400\n\nENERGY:      10      1807.9674    -22080.1681\n"
)

// changed compares a text with a copy in which the last old is replaced.
func changed(t *testing.T, o logs.Options, text, old, replacement string) string {
	t.Helper()
	i := strings.LastIndex(text, old)
	if i < 0 {
		t.Fatalf("no %q in the sample", old)
	}
	return answer(t, o, 0, write(t, text, text[:i]+replacement+text[i+len(old):])...)
}

func TestMolecularFormats(t *testing.T) {
	for _, c := range []struct {
		text, old, replacement string
		tick                   int
		entity, field          string
	}{
		{cp2kSample, "1.8102754090", "1.8102754091", 20, "2", "y"},
		{cp2kSample, "-34.4050819414", "-34.4050819415", 20, "", "e"},
		{cp2kSample, "Na", "K ", 20, "1", "species"},
		{extendedSample, "4.2", "4.7", 5, "2", "forces.y"},
		{extendedSample, `5.5"`, `5.6"`, 5, "", "lattice.8"},
		{extendedSample, "T T F", "T F F", 5, "", "pbc"},
		{plainXYZSample, "relaxed", "strained", 0, "", "comment"},
		{plainXYZSample, "8.5", "8.6", 1, "1", "column5"},
		{groSample, "-100.859", "-100.858", 300, "1", "y"},
		{groSample, "-10.7025", "-10.7026", 300, "1", "vy"},
		{groSample, "2.20000", "2.20001", 300, "", "box.y"},
		{groSample, "  NA", "  CL", 300, "2", "name"},
		{xvgSample, "301.878970", "301.878971", 2, "", "level"},
		{xvgSample, "3.5", "3.6", 2, "2", "potential"},
		{namdSample, "-22080.1681", "-22080.1682", 10, "", "elect"},
	} {
		got := changed(t, logs.Options{}, c.text, c.old, c.replacement)
		want := splitAt(c.tick) + fmt.Sprintf(`|"field":%q`, c.field)
		if c.entity != "" {
			want += fmt.Sprintf(`|"entity":%q`, c.entity)
		}
		expect(t, c.old, got, want)
	}
	expect(t, "the time", changed(t, logs.Options{}, cp2kSample, "10.000", "10.001"), inconclusive+`|"doubtful":[{"name":"time"`)
}

// No change to a word or number of a frame may pass for agreement.
func TestEveryPartOfAFrameCounts(t *testing.T) {
	for _, text := range []string{cp2kSample, extendedSample, plainXYZSample, groSample} {
		// Rounded values are inconclusive at best, so the verdict alone would show nothing.
		unchanged := answer(t, logs.Options{}, 0, write(t, text, text)...)
		for _, word := range regexp.MustCompile(`[\w.]+`).FindAllStringIndex(text, -1) {
			if text[max(word[0]-1, 0)] == ':' && strings.Contains("SR", text[word[0]:word[1]]) {
				continue // a type in Properties is a header: it says how the values are read
			}
			mutant := []byte(text)
			mutant[word[1]-1] ^= 1
			got := answer(t, logs.Options{}, 0, write(t, text, string(mutant))...)
			if got == unchanged || strings.Contains(got, same) {
				t.Errorf("a change to %q at byte %d is not noticed", text[word[0]:word[1]], word[0])
			}
		}
	}
}

func TestCutOffFramesDoNotDiverge(t *testing.T) {
	for _, text := range []string{cp2kSample, extendedSample, groSample, namdSample} {
		for end := len(text) * 3 / 4; end < len(text); end++ {
			got := answer(t, logs.Options{}, 0, write(t, text, text[:end])...)
			if strings.Contains(got, diverged) {
				t.Errorf("cut after %q, it diverges", text[end-30:end])
			}
		}
	}
}

func TestFramesWithOneStepAreCounted(t *testing.T) {
	text := strings.Repeat("1\nstep=0\nH 1.5 2.5 3.5\n", 2)
	other := strings.Replace(text, "2.5", "2.6", 1)
	expect(t, "one step", answer(t, logs.Options{}, 0, write(t, text, other)...), splitAt(0)+"|"+compared(2))
}

func TestPythonDicts(t *testing.T) {
	const text = "{'step': 1, 'pos': (1.5, 2.5), 'done': False, 'goal': None, 'loss': np.float64(0.5), 'v': Vec(x=1, y=')')}\n" +
		"{'step': 2, 'pos': (3.5, 4.5), 'done': True, 'goal': (7,), 'loss': np.float64(0.25), 'v': Vec(x=2, y=')')}\n"
	for _, c := range [][3]string{
		{"4.5", "4.75", "pos.y"}, {"True", "False", "done"}, {"0.25", "0.75", "loss"}, {"x=2", "x=3", "v"},
	} {
		expect(t, c[0], changed(t, logs.Options{}, text, c[0], c[1]), splitAt(2)+fmt.Sprintf(`|"field":%q`, c[2]))
	}
	expect(t, "a tuple of one", changed(t, logs.Options{}, text, "(7,)", "(8,)"), inconclusive+"|"+suggests("goal.x"))
}

func FuzzXYZ(f *testing.F)  { fuzz(f, logs.Options{}, cp2kSample, extendedSample, plainXYZSample) }
func FuzzGro(f *testing.F)  { fuzz(f, logs.Options{}, groSample) }
func FuzzXVG(f *testing.F)  { fuzz(f, logs.Options{}, xvgSample) }
func FuzzNAMD(f *testing.F) { fuzz(f, logs.Options{}, namdSample) }

func FuzzPython(f *testing.F) {
	fuzz(f, logs.Options{}, "{'epoch': 0.5, 'a': (1, None), 'b': array([1.5, 2]), 'c': T('x', (1,))}\n{'epoch': 1.0, 'a': (True,)}\n")
}

// In a box of 5, an atom at 4.99 is 0.02 from one at 0.01.
func TestTrajectoriesTakeTheNearestImage(t *testing.T) {
	const lattice = "1\nLattice=\"5 0 0 0 5 0 0 0 5\" step=%d"
	for frame, want := range map[string]float64{
		"water step= %d\n1\n    1SOL     OW    1%8.3f   1.000   1.000\n   5.00000   5.00000   5.00000\n": 0.02,
		lattice + "\nAr %.3f 1.0 1.0\n":               0.02,
		lattice + " pbc=\"F T T\"\nAr %.3f 1.0 1.0\n": 4.98,
	} {
		first := fmt.Sprintf(frame, 0, 4.9)
		c, err := diffLogs(t.Context(), logs.Options{}, write(t, first+fmt.Sprintf(frame, 1, 4.99), first+fmt.Sprintf(frame, 1, 0.01))...)
		if err != nil {
			t.Fatal(err)
		}
		got := float64(c.Final.MaxAbs)
		if math.Abs(got-want) > 1e-6 {
			t.Errorf("%q: the atoms are %v apart, want %v", frame, got, want)
		}
	}
}

// GROMACS writes a trajectory, and prints its numbers to six digits.
func TestTRRHasWhatGROMACSPrintsOfIt(t *testing.T) {
	for _, gmx := range []string{"gmx", "gmx_d"} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS("testdata/argon")); err != nil {
			t.Fatal(err)
		}
		var printed []byte
		for _, args := range [][]string{{"grompp"}, {"mdrun", "-nt", "1"}, {"dump", "-f", "traj.trr"}} {
			cmd := exec.Command(testenv.Program(t, gmx), args...)
			cmd.Dir = dir
			var err error
			if printed, err = cmd.Output(); err != nil {
				t.Fatal(args, err)
			}
		}
		var want, got []string
		for _, m := range regexp.MustCompile(`(?m)^\s+[xvf]\[ *\d+\]=\{ *(\S+), +(\S+), +(\S+)\}`).FindAllStringSubmatch(string(printed), -1) {
			want = append(want, m[1:]...)
		}
		set, err := logs.Open(t.Context(), logs.Options{}, filepath.Join(dir, "traj.trr"))
		if err != nil {
			t.Fatal(err)
		}
		defer set.Close()
		for f, err := range data.Frames(set.Runs[0]) {
			if err != nil {
				t.Fatal(err)
			}
			for vector := range slices.Chunk(f.Columns[len(f.Columns)-9:], 3) {
				for i := 0; i < 8*3 && vector[0].At(1) != data.Absent(vector[0].Type); i++ {
					got = append(got, fmt.Sprintf("%.5e", vector[i%3].At(1+i/3).Float()))
				}
			}
		}
		if len(want) != (3+3+2)*8*3 || !slices.Equal(got, want) {
			t.Errorf("%s: read %v\nwant %v", gmx, got, want)
		}
	}
}

func TestTRRVerdicts(t *testing.T) {
	whole, err := os.ReadFile("testdata/argon.trr")
	if err != nil {
		t.Fatal(err)
	}
	nudged := slices.Clone(whole)
	nudged[len(nudged)-1] ^= 1
	paths := write(t, string(whole), string(nudged), string(whole[:len(whole)-1]))
	expect(t, "equal", answer(t, logs.Options{}, 0, paths[0], paths[0]), same+"|"+compared(3))
	expect(t, "the last force", answer(t, logs.Options{}, 0, paths[0], paths[1]), splitAt(20)+`|"entity":"8","field":"fz"|"ulps":1,`)
	expect(t, "cut", answer(t, logs.Options{}, 0, paths[2], paths[2]), inconclusive+"|cut off within frame 3")
}
