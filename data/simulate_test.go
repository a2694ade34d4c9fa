package data_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data"
)

func TestSimulateWarnsOfAColumnThatTheStepLetsGo(t *testing.T) {
	var x, spare, third []float64
	for name, c := range map[string]struct {
		step func()
		want string
	}{
		"in place":      {func() { x[0]++ }, ""},
		"now and then":  {func() { spare[0]++; x[0] = float64(int(spare[0]) / 9) }, ""},
		"a new slice":   {func() { x = []float64{x[0] + 1} }, "Nothing in x changes after the first step"},
		"two buffers":   {func() { spare[0] = x[0] + 1; x, spare = spare, x }, "Nothing in x changes on two ticks in a row"},
		"three buffers": {func() { spare[0] = x[0] + 1; x, spare, third = spare, third, x }, "Nothing in x changes on two ticks in a row"},
	} {
		x, spare, third = []float64{0}, []float64{0}, []float64{0}
		run, ticks := data.Simulate("a", 40, c.step, data.NewColumn("x", x), data.NewColumn("id", []int32{7})), 0
		for f, err := range data.Frames(run) {
			if err != nil || f.Tick != int64(ticks) {
				t.Fatalf("%s: frame %d is %+v (%v)", name, ticks, f, err)
			}
			ticks++
		}
		notes := strings.Join(run.Info().Notes, "\n")
		if ticks != 41 || !strings.HasPrefix(notes, c.want) || c.want == "" && notes != "" {
			t.Errorf("%s: %d ticks, with the notes %q", name, ticks, notes)
		}
	}
}

// failing starts at tick 5, and fails in its third step.
type failing struct{ frame data.Frame }

var errThird = errors.New("the third step")

func (f *failing) Info() data.Info    { return data.Info{} }
func (f *failing) Frame() *data.Frame { return &f.frame }

func (f *failing) Step() error {
	f.frame.Tick++
	if f.frame.Tick == 8 {
		return errThird
	}
	return nil
}

func TestStepsEndsAtItsLastTickOrAtAnError(t *testing.T) {
	for last, want := range map[int64]string{4: "EOF EOF EOF EOF EOF ", 6: "5 6 EOF EOF EOF ", 9: "5 6 7 the third step the third step "} {
		run, got := data.Steps(&failing{data.Frame{Tick: 5}}, last), ""
		for range 5 {
			f, err := run.Next()
			if err != nil {
				got += err.Error() + " "
			} else {
				got += fmt.Sprint(f.Tick, " ")
			}
		}
		if got != want {
			t.Errorf("to tick %d: got %q, want %q", last, got, want)
		}
	}
}
