package chart_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/data"
)

// words returns the text of a chart's SVG, which must be well formed and hold
// only finite coordinates.
func words(t *testing.T, c chart.Chart) string {
	t.Helper()
	svg, err := c.Render(chart.SVG)
	if err != nil {
		t.Fatal(err)
	}
	var text []string
	for d := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := d.Token()
		if err == io.EOF {
			return strings.Join(strings.Fields(strings.Join(text, " ")), " ")
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text = append(text, string(token))
		case xml.StartElement:
			for _, a := range token.Attr {
				if strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf") {
					t.Fatalf("%+v draws %s=%.80q", c, a.Name.Local, a.Value)
				}
			}
		}
	}
}

// pair compares a body that moves along y with a twin whose x follows off.
func pair(t *testing.T, name string, off func(tick float64) float64) *analysis.Comparison {
	body := func(name string, off func(float64) float64) data.Stream {
		x, y := []float64{off(0)}, []float64{0}
		return data.Simulate(name, 100, func() { y[0]++; x[0] = off(y[0]) }, data.NewColumn("x", x), data.NewColumn("y", y))
	}
	c, err := analysis.Compare(t.Context(), analysis.Options{}, body("a", func(float64) float64 { return 0 }), body(name, off))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTitlesStateTheFinding(t *testing.T) {
	growing := pair(t, "b", func(tick float64) float64 { return min(0x1p-30*math.Exp2(tick/2), 8) })
	absorbed := pair(t, "b", func(tick float64) float64 { return max(40-tick, 0) * 1e-9 })
	notANumber := pair(t, "b", func(float64) float64 { return math.NaN() })
	for want, c := range map[string]chart.Chart{
		"shows at tick 47; it doubles every 2 ticks":             chart.AbsoluteGrowth(growing),
		"visible beyond 0.01":                                    chart.AbsoluteGrowth(growing),
		"first entity visible at 47":                             chart.ULPGrowth(growing),
		"absorbed at 40":                                         chart.ULPGrowth(absorbed),
		"differ at tick 0 and agree again from tick 40":          chart.Groups(absorbed),
		"By tick 0 the difference in x and y has reached 1 of 1": chart.FirstDivergence(growing),
		"At tick 100 the worlds differ visibly in 1":             chart.Snapshots(growing),
		"Tick 42: 1 value":                                       chart.ULPHistogram(growing),
		"have no size: they are signs of zero, NaNs":             chart.ULPGrowth(notANumber),
		"There are no ULP distances to count":                    chart.ULPHistogram(notANumber),
		"There is no data to draw":                               {},
		`a against <b> & "é" [U+65E5]\n; distances in x`:         chart.ULPGrowth(pair(t, "<b> & \"é\" 日\n", math.Sqrt)),
	} {
		if got := words(t, c); !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestEveryKindSaysWhenThereIsNothingToDraw(t *testing.T) {
	same := pair(t, "b", func(float64) float64 { return 0 })
	for _, k := range chart.Kinds() {
		if got := words(t, k.Draw(same)); !strings.Contains(got, "identical over 101 ticks") {
			t.Errorf("%s of identical runs says %q", k.Name, got)
		}
		if got := words(t, k.Draw(new(analysis.Comparison))); !strings.Contains(got, "Nothing was compared") {
			t.Errorf("%s of nothing says %q", k.Name, got)
		}
	}
}

func TestFormats(t *testing.T) {
	c := chart.AbsoluteGrowth(pair(t, "größe", math.Sqrt))
	raw, err := c.Render(chart.PNG)
	if err != nil {
		t.Fatal(err)
	}
	if image, err := png.Decode(bytes.NewReader(raw)); err != nil || image.Bounds().Dx() != 1440 {
		t.Errorf("the PNG: %v", err)
	}
	raw, err = c.Render(chart.PDF)
	if err != nil || !bytes.HasPrefix(raw, []byte("%PDF-")) {
		t.Errorf("the PDF: %v", err)
	}
}

func TestAnyNumbersCanBeDrawnAndStored(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	awkward := []float64{0, 1, -1, 1 + 0x1p-52, 5e-324, 1e-9, 1 << 62, math.MaxFloat64, -math.MaxFloat64, math.Inf(1), math.NaN()}
	values := func() (vs chart.Values) {
		for range r.IntN(4) {
			vs = append(vs, awkward[r.IntN(len(awkward))])
		}
		return vs
	}
	axis := func() chart.Axis {
		return chart.Axis{Log: r.IntN(2) == 0, Whole: r.IntN(2) == 0, Include: values(), TickSeconds: float64(r.IntN(2))}
	}
	styles := []chart.Style{chart.Line, chart.Dashed, chart.Dots, chart.Rings, chart.Boxes, chart.Links, chart.Band}
	for range 600 {
		s := chart.Series{Name: "s", Style: styles[r.IntN(len(styles))], X: values(), Y: values(), X2: values(), Y2: values()}
		c := chart.Chart{Title: "T", Panels: []chart.Panel{{X: axis(), Y: axis(), Series: []chart.Series{s}, Marks: []chart.Mark{{X: awkward[r.IntN(9)]}}}}}
		var stored chart.Chart
		text, err := json.Marshal(c)
		if err != nil || json.Unmarshal(text, &stored) != nil || words(t, stored) != words(t, c) {
			t.Fatalf("%+v came back from %s as %+v (%v)", c, text, stored, err)
		}
	}
}
