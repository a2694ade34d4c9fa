package rounding_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/experiments/rounding"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/testenv"
)

// build compiles a program of testdata into a folder of its own, as sim.
func build(t *testing.T, source string, flags ...string) (dir string) {
	dir = t.TempDir()
	args := slices.Concat([]string{"-O2", "-ffp-contract=off", "-o", filepath.Join(dir, "sim"), "testdata/" + source}, flags, []string{"-lm"})
	if out, err := exec.Command(testenv.Program(t, "gcc"), args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return dir
}

func subjectOf(t *testing.T, p program.Program) subject.Subject {
	s, err := p.Subject()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestWhatIsNoPass(t *testing.T) {
	dir := build(t, "awkward.c")
	for _, c := range []struct{ trait, form, want, text string }{
		{"none", "plain", "same none 40", ""},
		{"none", "harmless", "rounding none 40", "would have been seen"},
		{"none", "mistake", "changed 10 10", "entity 4's x is 1e-9 off"},
		{"none", "nan", "changed 10 10", "No multiple"},
		{"checksum", "harmless", "rounding none 40", "beyond the printed values"},
		{"checksum-alone", "harmless", "inconclusive none none", "no floats"},
		{"state-at-first", "harmless", "inconclusive none 20", "only checksums"},
		{"short", "harmless", "inconclusive none none", "Print 17"},
		{"short", "mistake", "changed 10 10", ""},
		{"integer", "harmless", "inconclusive none 29", "the integer contacts"},
		{"text", "harmless", "inconclusive none 29", "--until 29"},
		{"despawn", "harmless", "inconclusive none 29", "which entities"},
		{"ends-early", "harmless", "inconclusive none 39", "Only one of A and B has tick 40"},
		{"timing", "harmless", "inconclusive none none", "--ignore elapsed"},
		{"timing", "mistake", "changed 10 10", ""},
		{"noise-field", "harmless", "inconclusive none none", "--ignore drift"},
		{"noise-field", "mistake", "changed 10 10", ""},
		{"nan", "harmless", "inconclusive none 29", "turns to NaN"},
		{"race", "mistake", "inconclusive none 0", "does not repeat itself"},
		{"unordered-sum", "harmless", "rounding none 40", "does not repeat itself"},
		{"unordered-sum", "mistake", "changed 10 10", ""},
		{"resets", "mistake", "inconclusive none none", "sets the control register itself"},
		{"crashes", "harmless", "inconclusive none none", "with round-up failed"},
		{"hashed-set-up", "harmless", "rounding none 40", "began after the first tick"},
		{"hashed-set-up", "mistake", "changed 10 10", "began after the first tick"},
		{"hashed-and-buffered", "mistake", "inconclusive none none", "flush its output"},
	} {
		t.Run(c.trait+"/"+c.form, func(t *testing.T) {
			s := subjectOf(t, program.Program{Dir: dir, Command: []string{"./sim", c.trait, "{form}"}})
			r, err := rounding.Judge(t.Context(), s, experiments.Options{}, "form=plain", "b.form="+c.form)
			if err != nil {
				t.Fatal(err)
			}
			text := strings.Join(slices.Concat(r.Summary.Text, r.Warnings, r.Notes), " ")
			if got := fmt.Sprint(r.Verdict, " ", r.FirstChangedTick(), " ", r.JudgedUntil); got != c.want || !strings.Contains(text, c.text) {
				t.Errorf("got %s, want %s and %q in: %s", got, c.want, c.text, text)
			}
		})
	}
}

// The same source in _Float128 shows how many digits the doubles really have.
func TestDigitsAreNeverMoreThanOneAboveTheTruth(t *testing.T) {
	for _, source := range []string{"heat.c", "lorenz.c", "variance.c"} {
		dir, exact := build(t, source), build(t, source, "-DREAL=_Float128")
		r, err := rounding.Digits(t.Context(), subjectOf(t, program.Program{Dir: dir, Command: []string{"./sim"}}), experiments.Options{})
		if err != nil || len(r.Fields) == 0 {
			t.Fatal(source, err)
		}
		got, want := lastValues(t, dir), lastValues(t, exact)
		for _, f := range r.Fields {
			var off, size float64
			for i, x := range want[f.Name] {
				off, size = max(off, math.Abs(got[f.Name][i]-x)), max(size, math.Abs(x))
			}
			if truth := min(math.Log10(size/off), 16); f.Digits == nil || *f.Digits > truth+1 || *f.Digits < truth-3.5 {
				t.Errorf("%s: %s has %.1f digits, but the answer is %s", source, f.Name, truth, r.Details)
			}
		}
	}
}

// lastValues runs a program, and returns the values of its last tick by their names.
func lastValues(t *testing.T, dir string) (values map[string][]float64) {
	out, err := exec.Command(filepath.Join(dir, "sim")).Output()
	if err != nil {
		t.Fatal(err)
	}
	tick := ""
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		if words[1] != tick {
			tick, values = words[1], map[string][]float64{}
		}
		for _, word := range words {
			name, text, _ := strings.Cut(word, "=")
			if x, err := strconv.ParseFloat(text, 64); err == nil {
				values[name] = append(values[name], x)
			}
		}
	}
	return values
}

func TestDigitsAreNeverMoreThanWerePrinted(t *testing.T) {
	dir := build(t, "awkward.c")
	for trait, want := range map[string]string{"short": rounding.Kept, "checksum-alone": rounding.Inconclusive, "resets": rounding.Inconclusive, "race": rounding.Kept} {
		r, err := rounding.Digits(t.Context(), subjectOf(t, program.Program{Dir: dir, Command: []string{"./sim", trait, "plain"}}), experiments.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if most := map[string]float64{"short": 14, "race": 8}[trait]; r.Outcome != want || r.Metric("digits").Value > most {
			t.Errorf("%s: got %s", trait, r.Details)
		}
	}
}

func TestAnArithmeticOrANudgeMustBeShownToAct(t *testing.T) {
	const script = `BEGIN { for (t = 0; t < 9; t++) printf "tick %d x=%.17g\n", t, x = t ? x * k : sprintf("%.9g", start) }`
	s := subjectOf(t, program.Program{Dir: t.TempDir(), Command: []string{testenv.Program(t, "awk"), "-v", "k={k}", "-v", "start={start}", script}})
	for settings, want := range map[string]string{
		"k=0.7 b.arith=round-up": "not-visible", "k=0.7 b.arith=ftz": "inconclusive", "k=1e-40 b.arith=ftz": "not-visible",
		"k=2 b.arith=round-down": "inconclusive", "k=2 arith=round-down": "inconclusive", "k=0.7 arith=round-down": "same",
		"k=0.7 b.k=+1ulp": "not-visible", "k=0.7 b.start=+1ulp": "inconclusive", "k=0.7 b.start=-1ulp32": "not-visible",
	} {
		r, err := twin.RunOf(t.Context(), s, experiments.Options{}, append(strings.Fields(settings), "start=1.1")...)
		if err != nil || r.Outcome != want {
			t.Errorf("%s: got %+v, %v, want %s", settings, r, err, want)
		}
	}
}

// TestTheCases runs the commands of testdata/cases.json. In what one wants, a list is a closed range.
func TestTheCases(t *testing.T) {
	testenv.OnlyInFull(t)
	for _, name := range []string{"gcc", "javac", "lmp"} {
		testenv.Program(t, name)
	}
	var spec struct {
		Build []string
		Cases []struct {
			Name, Args string
			Exit       int
			Want       map[string]json.RawMessage
		}
	}
	dir := t.TempDir()
	text, _ := os.ReadFile("testdata/cases.json")
	if err := errors.Join(json.Unmarshal(text, &spec), os.CopyFS(dir, os.DirFS("testdata"))); err != nil {
		t.Fatal(err)
	}
	run := func(args ...string) ([]byte, int) {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		out, _ := cmd.Output()
		return out, cmd.ProcessState.ExitCode()
	}
	ulplab := filepath.Join(t.TempDir(), "ulplab")
	if out, err := exec.Command("go", "build", "-o", ulplab, "../..").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	run("sh", "-c", strings.Join(spec.Build, " && "))
	for _, c := range spec.Cases {
		out, code := run(slices.Insert(slices.Insert(strings.Fields(c.Args), 1, "--json"), 0, ulplab)...)
		got := flatten(out)
		for key, want := range c.Want {
			if !fits(got[key], want) {
				t.Errorf("%s: %s is %s, want %s", c.Name, key, got[key], want)
			}
		}
		if code != c.Exit {
			t.Errorf("%s: it exits with %d, not %d", c.Name, code, c.Exit)
		}
	}
}

// flatten returns the keys of an answer, and those of each of its fields as KEY.FIELD.
func flatten(answer []byte) (keys map[string]json.RawMessage) {
	var fields []map[string]json.RawMessage
	json.Unmarshal(answer, &keys) // without them nothing fits
	json.Unmarshal(keys["fields"], &fields)
	for _, field := range fields {
		for key, value := range field {
			keys[key+"."+strings.Trim(string(field["name"]), `"`)] = value
		}
	}
	return keys
}

func fits(got, want json.RawMessage) bool {
	var ends []float64
	if json.Unmarshal(want, &ends) != nil || ends == nil {
		return string(got) == string(want)
	}
	x, err := strconv.ParseFloat(string(got), 64)
	return err == nil && ends[0] <= x && x <= ends[1]
}

// HDF5 probes the machine's floats as it starts, and if that rounds up, writes files that nothing can read.
func TestAProgramThatWritesNetCDF4(t *testing.T) {
	const script = `import sys, netCDF4, numpy
with netCDF4.Dataset(sys.argv[2], "w") as d:
    d.createDimension("time"), d.createDimension("i", 50)
    time, state = d.createVariable("time", "f8", "time"), d.createVariable("x", "f8", ("time", "i"))
    x = numpy.linspace(0.1, 0.9, 50)
    for n in range(12):
        time[n], state[n] = n / 4, x
        x = x * (1.1 - x / 7) + (float(sys.argv[1]) if n == 4 else 0)`
	s := subjectOf(t, program.Program{Dir: t.TempDir(), Command: []string{testenv.Python(t, "netCDF4"), "-c", script, "{kick}", "{out}"}})
	testenv.Program(t, "h5dump")
	r, err := rounding.Judge(t.Context(), s, experiments.Options{}, "kick=0", "b.kick=1e-9")
	if err != nil || r.Outcome != "changed" || r.Metric("first_changed_time").Value != 1.25 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestASuddenLossOfDigitsIsPointedOut(t *testing.T) {
	// Ten steps of 0.1 end just below 1 when rounding to nearest, and above it when rounding up.
	const script = `BEGIN { for (t = 0; t < 14; t++) { printf "tick %d x=%.17g\n", t, x + (x >= limit) / 3; x += 0.1 } }`
	for limit, want := range map[string]bool{"1": true, "1.05": false} {
		s := subjectOf(t, program.Program{Dir: t.TempDir(), Command: []string{testenv.Program(t, "awk"), "-v", "limit=" + limit, script}})
		r, err := rounding.Digits(t.Context(), s, experiments.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Contains(strings.Join(r.Notes, " "), "digits of x go between tick 9 and tick 10"); got != want {
			t.Errorf("with a limit of %s, the notes are %q", limit, r.Notes)
		}
	}
}
