package resultset

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
)

// The ranks are those of the published tables for the sign test.
func TestTheMedianAndItsInterval(t *testing.T) {
	for n, want := range map[int]string{5: "3 0 0 false", 6: "3.5 1 6 true", 10: "5.5 2 9 true", 20: "10.5 6 15 true", 100: "50.5 40 61 true"} {
		var s sample
		for i := range n {
			s.values = append(s.values, float64(i+1))
		}
		if lo, hi, ok := s.interval(); fmt.Sprint(s.median(), lo, hi, ok) != want {
			t.Errorf("%d values: got %v %v %v, want %s", n, s.median(), lo, hi, want)
		}
	}
	ten := 10.0
	reached, never := Row{record: &store.Record{Metrics: []store.Metric{{Name: "t", Value: &ten}}}}, Row{record: &store.Record{}}
	if got := show(sampleOf([]Row{reached, never, never}, metric{Metric: store.Metric{Name: "t", Tick: true}}).median()); got != "not reached" {
		t.Errorf("with two of three that never happened, the median is %s", got)
	}
}

// The data are the weeks to relapse under 6-MP (Freireich and others, 1963). Klein and Moeschberger's Survival
// Analysis gives these shares, and with the log(−log) interval a median of 23, from 13 with no upper end.
func TestRunsThatEndEarlyAreCensored(t *testing.T) {
	var rows []Row
	for _, week := range []float64{6, 6, 6, 7, 10, 13, 16, 22, 23} {
		rows = append(rows, Row{record: &store.Record{Metrics: []store.Metric{{Name: "t", Value: &week}}}})
	}
	for _, week := range []int64{6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35} {
		rows = append(rows, Row{record: &store.Record{LastTick: analysis.At(week)}})
	}
	s, shares := sampleOf(rows, metric{Metric: store.Metric{Name: "t", Tick: true}}), ""
	for _, step := range s.kaplanMeier() {
		shares += fmt.Sprintf("%.3f ", step.share)
	}
	lo, hi, _ := s.interval()
	if got := fmt.Sprintln(shares, s.median(), lo, hi); got != "0.857 0.807 0.753 0.690 0.627 0.538 0.448  23 13 +Inf\n" {
		t.Errorf("got %s", got)
	}
}

func TestAParameterGetsAnAxisOnWhichItsValuesStandApart(t *testing.T) {
	for values, want := range map[string]string{"1 2 5": "linear", "64 256 4096": "log", "0 1e-9 1e-6 1e-3": "names", "a b": "names", "1 1.0 2": "names"} {
		s, got := scaleOf(store.Column{Values: strings.Fields(values)}, 0.02), "linear"
		if s.Log {
			got = "log"
		}
		if s.Names != nil {
			got = "names"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", values, got, want)
		}
	}
}

func TestACurveIsGeometricBetweenItsTicks(t *testing.T) {
	sparse := distances{{0, 1}, {10, 1024}}
	if math.Abs(sparse.at(3)-8) > 1e-12 {
		t.Errorf("got %v, want 8", sparse.at(3))
	}
}
