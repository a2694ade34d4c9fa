package report_test

import (
	"fmt"

	"github.com/ulplab/ulplab/analysis/report"
)

// A report of your own has sections of text, tables and charts. SaveHTML would write it as one page.
func Example() {
	sums := report.Table{Columns: []string{"sum", "verdict"}, Rows: [][]string{{"exact", "same"}}}
	r := report.Report{Title: "Our sums", Summary: report.Section{Tables: []report.Table{sums}}}
	r.Summary.Say("We tried %d.", len(sums.Rows))
	fmt.Print(r.Text())
	// Output:
	// Our sums
	//
	// We tried 1.
	//
	//   sum    verdict
	//   exact  same
}
