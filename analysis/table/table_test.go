package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis/table"
)

func Example() {
	t := table.New("sum", "verdict")
	t.Add("shuffled", "diverged")
	t.Add("exact", "same")
	for line := range strings.Lines(t.String()) {
		fmt.Println(strings.TrimSpace(line))
	}
	// Output:
	// sum       verdict
	// shuffled  diverged
	// exact     same
}

func TestCellsStayText(t *testing.T) {
	grid := table.New("<b>")
	grid.Add("<script>\x1b[2J")
	grid.Add(strings.Repeat("long ", 9))
	shown := grid.MIME()
	page, plain := string(shown["text/html"]), string(shown["text/plain"])
	if !strings.Contains(page, "&lt;b&gt;</button></th>") || !strings.Contains(page, "&lt;script&gt;") || strings.Count(grid.HTML(), "<tr>") != 3 {
		t.Error(grid.HTML())
	}
	if strings.Contains(page+plain, "\x1b") || !strings.Contains(plain, "<script>") {
		t.Errorf("%q", plain)
	}
}
