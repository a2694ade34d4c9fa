package runs

import (
	"testing"
	"time"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/testenv"
)

func TestATrialEndsOnceItHasDiverged(t *testing.T) {
	r, err := NewRunner(time.Hour, logs.Options{}, launch.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	// It prints ticks up to $1, with another checksum from tick $2 on, and $3 as its process id.
	const script = `t=0; while [ $t != $1 ]; do echo "pid=$3 tick $t hash 0xAB$((t + (t >= $2)))"; t=$((t + 1)); done`
	program := func(args ...string) Program {
		return Program{Path: testenv.Program(t, "sh"), Args: append([]string{"-c", script, "sh"}, args...)}
	}
	before, _, err := r.Attempt(t.Context(), program("2000", "9999", "100"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		program Program
		want    analysis.Tick
	}{
		{program("never", "7", "100"), analysis.At(7)},
		{program("2000", "1990", "200"), analysis.At(1990)},
		{program("2000", "9999", "300"), analysis.Tick{}},
	} {
		d, failed, err := r.Trial(t.Context(), c.program, before)
		if err != nil || failed != nil || d.First != c.want || d.Changed() != c.want.OK {
			t.Errorf("%v: got %+v, %v, %v", c.program.Args[3:], d, failed, err)
		}
	}
}
