package sim_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"

	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

// answer is one run, and its checksums from outside this package.
type answer struct {
	params    sim.Params
	ticks     []int64
	checksums []uint64
}

// readAnswers reads the runs of a file in testdata.
func readAnswers(t *testing.T, name string, want int) []answer {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	number := func(s string, base int) uint64 {
		n, err := strconv.ParseUint(s, base, 64)
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	var answers []answer
	for _, row := range rows[1:] {
		cell := func(column, otherwise string) string {
			if i := slices.Index(rows[0], column); i >= 0 {
				return row[i]
			}
			return otherwise
		}
		p := sim.Params{Model: sim.Model(cell("model", "")), Settings: sim.Settings{
			Sum: sim.Sum(cell("sum", "ordered")), Arith: fp.Arith(cell("arith", "strict")),
			Seed: uint32(number(cell("seed", ""), 0)), ScheduleSeed: uint32(number(cell("schedule_seed", "1"), 10)),
			Bodies: int(number(cell("bodies", ""), 10)),
		}}
		if cell("inject", "0") == "1" {
			p.Inject = sim.OneULP()
		}
		if len(answers) == 0 || !reflect.DeepEqual(answers[len(answers)-1].params, p) {
			answers = append(answers, answer{params: p})
		}
		a := &answers[len(answers)-1]
		a.ticks = append(a.ticks, int64(number(cell("tick", ""), 10)))
		a.checksums = append(a.checksums, number(cell("checksum", ""), 16))
	}
	if len(answers) != want {
		t.Fatalf("%s has %d runs, want %d", name, len(answers), want)
	}
	return answers
}

func start(t testing.TB, p sim.Params) *sim.Runner {
	t.Helper()
	w, err := sim.Start(p.Model, p.Settings)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

func stepTo(w *sim.Runner, tick int64) *sim.Runner {
	for w.Tick() < tick {
		w.Step()
	}
	return w
}

func checksum(r *sim.Runner) uint64 { return r.Frame().Checksum.Uint64() }

// codePaths lists the values of Settings.Portable that select different code here.
func codePaths() []bool {
	if sim.CodePath() == "portable" {
		return []bool{true}
	}
	return []bool{false, true}
}

// answers.csv comes from C, NumPy and Unity.Mathematics under Mono.
func TestAnswers(t *testing.T) { checkAnswers(t, readAnswers(t, "answers.csv", 18)) }

// more_answers.csv comes from testdata/more_answers.py.
func TestAwkwardSizesAndSeededSums(t *testing.T) {
	checkAnswers(t, readAnswers(t, "more_answers.csv", 57))
}

func checkAnswers(t *testing.T, answers []answer) {
	for _, a := range answers {
		for _, portable := range codePaths() {
			for _, workers := range []int{1, 2, 3, 7, 32} {
				p := a.params
				p.Portable, p.Workers = portable, workers
				if p.Arith != fp.Strict && portable && workers != 3 {
					continue // the emulation takes far longer
				}
				if (testing.Short() || !testenv.IsFull()) && workers != 3 {
					continue
				}
				name := fmt.Sprintf("%s/%s/%s/bodies=%d/inject=%d/portable=%t/workers=%d", p.Model, p.Sum, p.Arith, p.Bodies, p.Inject.ULPs, portable, workers)
				t.Run(name, func(t *testing.T) {
					w := start(t, p)
					for i, tick := range a.ticks {
						if got := checksum(stepTo(w, tick)); got != a.checksums[i] {
							t.Fatalf("tick %d: checksum %016X, want %016X", tick, got, a.checksums[i])
						}
					}
				})
			}
		}
	}
}
