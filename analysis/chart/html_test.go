package chart_test

import (
	"bytes"
	"image/png"
	"math"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis/chart"
)

func TestAPageGetsAChartsValuesAndItsTextAsText(t *testing.T) {
	line := chart.Series{Name: "</script>", X: chart.Values{0, 1}, Y: chart.Values{12345, 67890}}
	c := chart.Chart{Title: "a < b", Panels: []chart.Panel{{X: chart.Axis{Label: "tick"}, Series: []chart.Series{line}}}}
	page, err := c.HTML()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"a &lt; b", "&lt;/script&gt;", "12345", "67890"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if strings.Count(page, "</script>") != strings.Count(page, "<script") || !strings.HasPrefix(c.Description(), "a < b") {
		t.Error(page, c.Description())
	}
	shown := c.MIME()
	_, err = png.Decode(bytes.NewReader(shown["image/png"]))
	if err != nil || !bytes.Contains(shown["text/html"], []byte("67890")) {
		t.Errorf("a cell gets no picture, or no values: %v", err)
	}
}

func TestSeveralRunsShareTheULPCharts(t *testing.T) {
	off := func(ulps float64) func(float64) float64 {
		return func(tick float64) float64 { return ulps * tick * math.SmallestNonzeroFloat64 }
	}
	near, far := pair(t, "near", off(1)), pair(t, "far", off(1000))
	growth := chart.ULPGrowths(near, far)
	for i, want := range []float64{100, 100_000} {
		y := growth.Panels[0].Series[i].Y
		if y[len(y)-1] != want {
			t.Errorf("line %d ends at %v, not at %v", i, y[len(y)-1], want)
		}
	}
	for _, c := range []chart.Chart{growth, chart.ULPHistograms(near, far)} {
		text := words(t, c)
		if !strings.Contains(text, "near") || !strings.Contains(text, "far") {
			t.Error(text)
		}
	}
}
