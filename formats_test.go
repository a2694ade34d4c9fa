package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/experiments/simtest"
	"github.com/ulplab/ulplab/internal/cli"
	"github.com/ulplab/ulplab/internal/testenv"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/lockstep"
	"github.com/ulplab/ulplab/sim/models"
)

// stored makes a copy of the fixtures the current folder.
func stored(t *testing.T, fixtures string) {
	dir := t.TempDir()
	err := os.CopyFS(dir, os.DirFS("testdata/"+fixtures))
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

func passes(t *testing.T, command, want string) {
	t.Helper()
	var out bytes.Buffer
	if code := cli.Main(source, strings.Fields(command), nil, &out, &out); code != 0 || !strings.Contains(out.String(), want) {
		t.Errorf("%s exits with %d, and should say %q:\n%s", command, code, want, &out)
	}
}

func read(t *testing.T, path string) []byte {
	raw, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func TestFormat1Traces(t *testing.T) {
	stored(t, "format1")
	passes(t, "run --model pull --seed 7 --bodies 37 --ticks 2 --out fresh", "62B9E28F28535883")
	passes(t, "diff trace fresh", "Same: all recorded state is equal, bit for bit\n\nCompared 3 ticks")
	passes(t, "inspect trace --json", `"ticks_with_values": 3`)
	passes(t, "diff imported imported.log", "Compared 2 ticks")
	passes(t, "diff sweep/traces/15b7e859b3516a43/run fresh", "Compared 3 ticks")
}

func TestFormat1Sweeps(t *testing.T) {
	stored(t, "format1")
	for _, dir := range []string{"sweep", "growth"} {
		results := filepath.Join(dir, "results.csv")
		want := read(t, results)
		if err := os.Remove(results); err != nil {
			t.Fatal(err)
		}
		passes(t, "report "+dir, "report.html")
		if got := read(t, results); !bytes.Equal(got, want) {
			t.Errorf("rebuilt from the journal, %s is\n%s\nnot\n%s", results, got, want)
		}
	}
}

func TestFormat1Replay(t *testing.T) {
	var got lockstep.Replay
	want := lockstep.Replay{Seed: 42, Inputs: [][]lockstep.Input{{1, 2}, {3, 4}}, Hashes: []uint64{100, 103, 110}}
	if err := got.UnmarshalBinary(read(t, "testdata/format1/game.replay")); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFormat1GoldenFiles(t *testing.T) {
	stored(t, "format1")
	t.Setenv("ULPLAB_UPDATE", "")
	simtest.Check(t, simtest.Sim[*int]{
		New: func(int) *int { return new(int) }, Step: func(n *int) { *n++ }, Hash: func(n *int) uint64 { return simtest.Hash(*n) },
		Ticks: 2, Golden: "simtest.golden",
	})
	testenv.Program(t, "cat")
	var rows bytes.Buffer
	cli.Main(source, strings.Fields("run --model pull --seed 7 --bodies 37 --ticks 2 --csv"), nil, &rows, io.Discard)
	if err := os.WriteFile("rows.csv", rows.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	passes(t, "check --workers 1 --golden check.golden -- cat rows.csv", "matches check.golden")
	passes(t, "check --workers 1 --golden state.golden -- cat imported.log", "matches state.golden")
}

func TestFormat1ResultsAndHistory(t *testing.T) {
	stored(t, "format1")
	passes(t, "report result", "report.html")
	if !bytes.Contains(read(t, "result/report.md"), []byte("| shared-rng | real | 2 |")) {
		t.Errorf("the report is\n%s", read(t, "result/report.md"))
	}
	before := read(t, "history.csv")
	passes(t, "probe --bodies 2 --ticks 2 --traces none --history history.csv", "checksum_stable_runs")
	after := read(t, "history.csv")
	if !bytes.HasPrefix(after, before) || bytes.Count(after, []byte("\n")) != 3 {
		t.Errorf("the history is not the earlier entry and one more:\n%s", after)
	}
}

func TestAdditionsToTheFormats(t *testing.T) {
	stored(t, "additions")
	passes(t, "run --model lorenz --ticks 3 --out fresh", "lorenz")
	passes(t, "diff twin/traces/a fresh", "Compared 4 ticks")
	passes(t, "report twin", "report.html")
	for _, want := range []string{"# A title", "in point 0's x"} {
		if !bytes.Contains(read(t, "twin/report.md"), []byte(want)) {
			t.Errorf("the report lacks %q", want)
		}
	}
	r, err := sim.Start(models.Lorenz(), sim.Settings{Bodies: 3})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for range 5 {
		r.Step()
	}
	want := r.StateHash()
	r.Step()
	err = r.Restore(read(t, "lorenz.snapshot"))
	if err != nil || r.StateHash() != want {
		t.Errorf("the snapshot is not that of tick 5: %v", err)
	}
	testenv.Program(t, "cat")
	passes(t, "check --workers 1 --golden text.golden -- cat text.log", "matches text.golden")
}

func TestFormat2TracesAndGoldenFiles(t *testing.T) {
	stored(t, "format2")
	passes(t, "diff imported run.log", "Same: all values that were read are equal, bit for bit\n\nCompared 3 time steps")
	passes(t, "diff run.golden run.log", "Compared 3 time steps")
	passes(t, "diff run.golden imported", "Left out, as asked: took")
}
