package kernel_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/kernel"
)

// Outside a notebook, Show prints text.
func ExampleShow() {
	t := table.New("model", "tick")
	t.Add("collide", "154")
	kernel.Show("Visible at", t, chart.Chart{Title: "One ULP grows"}, plot.New())
	// Output:
	// Visible at
	//   model    tick
	//   collide  154
	// Chart: One ULP grows
	// A plot, which only a notebook can show
}

func ExampleShow_results() {
	kernel.Show(strconv.Atoi("154"))
	// Output: 154
}

// Outside a notebook a value is kept until the program ends.
func ExampleKeep() {
	kernel.Keep("ticks", func() []int { return []int{154, 123} }, "collide")
	fmt.Println(kernel.Kept[[]int]("ticks", "collide"))
	// Output: [154 123]
}

func TestHTML(t *testing.T) {
	got := kernel.HTML("<b>") + kernel.HTML(table.New("<i>")) + kernel.HTML(chart.Chart{Title: `"q"`}) + kernel.HTML(plot.New())
	for piece, want := range map[string]int{"<pre>&lt;b&gt;</pre>": 1, "&lt;i&gt;</th>": 1, `alt="&#34;q&#34;."`: 1, "data:image/png;base64,iVBORw0KGgo": 1, "data:image/svg+xml;base64,PHN2Zy": 1} {
		if strings.Count(got, piece) != want {
			t.Errorf("%q is not %d times in %.300s", piece, want, got)
		}
	}
}
