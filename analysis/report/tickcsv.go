package report

import (
	"fmt"
	"io"
	"strconv"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/outdir"
)

// TickCSV writes a CSV header to w, and returns a function that writes a row,
// for [analysis.Options.EachTick]. With no ULP distances their cells are empty.
func TickCSV(w io.Writer) (func(analysis.TickStats) error, error) {
	_, err := io.WriteString(w, outdir.TickCSVStart+",time\n")
	return func(s analysis.TickStats) error {
		ulps := ",,"
		if u := s.ULPs; u != nil {
			ulps = fmt.Sprintf("%d,%d,%d", u.Median, u.P99, u.Max)
		}
		time := ""
		if s.Time != nil {
			time = strconv.FormatFloat(*s.Time, 'f', -1, 64)
		}
		_, err := fmt.Fprintf(w, "%d,%d,%d,%d,%d,%d,%d,%s,%g,%g,%s\n",
			s.Tick, s.Entities, s.Differing, s.DifferingAnyField, s.Visible, s.Values, s.NonFinite, ulps, s.MeanAbs, s.MaxAbs, time)
		return err
	}, err
}
