package chart_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/ulplab/ulplab/analysis/chart"
)

var red, lime = color.RGBA{0xFF, 0, 0, 0xFF}, color.RGBA{0, 0xFF, 0, 0xFF}

func render(t *testing.T, c chart.Chart, format chart.Format) []byte {
	t.Helper()
	raw, err := c.Render(format)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func picture(t *testing.T, c chart.Chart) image.Image {
	t.Helper()
	decoded, err := png.Decode(bytes.NewReader(render(t, c, chart.PNG)))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

// boundsOf returns the smallest rectangle around the pixels of one colour.
func boundsOf(picture image.Image, wanted color.RGBA) (bounds image.Rectangle) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.RGBAModel.Convert(picture.At(x, y)) == wanted {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

// shareWithin returns where the middle of inner lies in outer, from its lower left corner.
func shareWithin(outer, inner image.Rectangle) (x, y float64) {
	middle := inner.Min.Add(inner.Max)
	return (float64(middle.X)/2 - float64(outer.Min.X)) / float64(outer.Dx()), (float64(outer.Max.Y) - float64(middle.Y)/2) / float64(outer.Dy())
}

// framed is a red dot on a green box that is far larger than the limits of the axes.
func framed(x, y chart.Axis, dotX, dotY float64) chart.Chart {
	box, dot := chart.Series{Style: chart.Boxes, Colour: "lime"}, chart.Series{Style: chart.Dots, Colour: "#f00"}
	box.AddSpan(1e-9, 1e-9, 1e9, 1e9)
	dot.Add(dotX, dotY)
	dot.Add(1e5, dotY) // outside
	return chart.Chart{Panels: []chart.Panel{{X: x, Y: y, Series: []chart.Series{box, dot}}}}
}

func TestAPointIsDrawnWhereItsValuesSay(t *testing.T) {
	c := framed(chart.Axis{Limits: chart.Values{10, 50}}, chart.Axis{Log: true, Limits: chart.Values{1e-3, 100}}, 20, 1)
	whole := picture(t, c)
	area := boundsOf(whole, lime)
	x, y := shareWithin(area, boundsOf(whole, red))
	if math.Abs(x-0.25) > 0.005 || math.Abs(y-0.6) > 0.005 || !area.In(whole.Bounds().Inset(10)) {
		t.Errorf("the dot is at %.3f, %.3f of the area %v, want 0.25, 0.6", x, y, area)
	}

	// The tick labelled 20 stands under the dot.
	m := regexp.MustCompile(`<text x="([\d.]+)"[^>]*>20</text>`).FindSubmatch(render(t, c, chart.SVG))
	left, _ := strconv.ParseFloat(string(m[1]), 64)
	const digitWidth, pixelsAPoint = 5.56, 1440.0 / 640
	dot := boundsOf(whole, red)
	if math.Abs((left+digitWidth)*pixelsAPoint-float64(dot.Min.X+dot.Max.X)/2) > 1.5 {
		t.Errorf("the label starts at %v points, but the dot is at %v pixels", left, dot)
	}
}

func TestAGonumPlotIsInTheDatasOwnValues(t *testing.T) {
	c := framed(chart.Axis{Limits: chart.Values{10, 50}}, chart.Axis{Log: true, Limits: chart.Values{1e-3, 100}}, 1e5, 1)
	p, err := c.Plot()
	if err != nil {
		t.Fatal(err)
	}
	own, _ := plotter.NewScatter(plotter.XYs{{X: 40, Y: 0.01}})
	own.Color, own.Shape = red, draw.CircleGlyph{}
	p.Add(own)
	canvas := vgimg.New(600, 400)
	p.Draw(draw.New(canvas))
	x, y := shareWithin(boundsOf(canvas.Image(), lime), boundsOf(canvas.Image(), red))
	if math.Abs(x-0.75) > 0.01 || math.Abs(y-0.2) > 0.01 {
		t.Errorf("the user's dot is at %.3f, %.3f, want 0.75, 0.2", x, y)
	}
}

func TestAFigureHasItsSizeAndItsTextItsOwn(t *testing.T) {
	c := chart.AbsoluteGrowth(pair(t, "b", func(tick float64) float64 { return 0x1p-30 * math.Exp2(tick/3) }))
	c.Title, c.Subtitle, c.FontSize, c.DPI = "", "", 8, 254
	for _, millimetres := range []int{85, 180} {
		c.Width, c.Height = chart.Length(millimetres)*chart.Millimetre, 70*chart.Millimetre
		size := picture(t, c).Bounds().Size()
		sizes := regexp.MustCompile(`font-size:([\d.]+)`).FindAllString(string(render(t, c, chart.SVG)), -1)
		slices.Sort(sizes)
		sizes = slices.Compact(sizes)
		if size != image.Pt(10*millimetres, 700) || !slices.Equal(sizes, []string{"font-size:6", "font-size:8"}) { // exponents are smaller
			t.Errorf("at %d mm: %v pixels, and %v", millimetres, size, sizes)
		}
	}
}

func TestALogAxisHasOneNotation(t *testing.T) {
	line := chart.Series{X: chart.Values{0, 1}, Y: chart.Values{1e-4, 10}}
	got := words(t, chart.Chart{Panels: []chart.Panel{{X: chart.Axis{Names: []string{"a"}}, Y: chart.Axis{Log: true, Label: "λ (s⁻¹)"}, Series: []chart.Series{line}}}})
	if got != "a λ (s −1 ) 10 −4 10 −3 10 −2 10 −1 10 0 10 1" {
		t.Errorf("the text is %q", got)
	}
}

func TestWhatCannotBeDrawnIsAnError(t *testing.T) {
	for want, change := range map[string]func(*chart.Chart){
		`no colour "bleu"`:   func(c *chart.Chart) { c.Panels[0].Series[0].Colour = "bleu" },
		`no colour "#12345"`: func(c *chart.Chart) { c.Panels[0].Series[0].Colour = "#12345" },
		`no dash "wavy"`:     func(c *chart.Chart) { c.Panels[0].Series[0].Dash = "wavy" },
		"must ascend":        func(c *chart.Chart) { c.Panels[0].X.Limits = chart.Values{2, 1} },
		"must be above 0":    func(c *chart.Chart) { c.Panels[0].Y.Limits = chart.Values{0, 1} },
		"mm wide":            func(c *chart.Chart) { c.Width = 10 * chart.Millimetre },
		"mm high":            func(c *chart.Chart) { c.Height = 10 * chart.Millimetre },
		"font size":          func(c *chart.Chart) { c.FontSize = math.NaN() },
		"million":            func(c *chart.Chart) { c.DPI, c.Width = 2400, 2000 },
	} {
		c := framed(chart.Axis{}, chart.Axis{Log: true}, 1, 1)
		change(&c)
		_, err := c.Render(chart.PNG)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEachRunGetsALineOfItsOwn(t *testing.T) {
	doubling := func(ticks float64) func(float64) float64 {
		return func(tick float64) float64 { return 0x1p-30 * math.Exp2(tick/ticks) }
	}
	c := chart.AbsoluteGrowths(pair(t, "=fast", doubling(2)), pair(t, "slow", doubling(4)), pair(t, "twin", func(float64) float64 { return 0 }))
	var csv strings.Builder
	c.WriteCSV(&csv)
	for _, want := range []string{"series,panel,style,x,y,", "\n'=fast,,line,60,1,,,\n", "\nslow,,line,100,0.03125,,,\n"} {
		if !strings.Contains(csv.String(), want) {
			t.Errorf("no %q in\n%.400s", want, &csv)
		}
	}
	lines := c.Panels[0].Series
	if c.Title != "The difference shows in 2 of 3 runs, at ticks 47 to 94" || lines[2].Name != "twin (identical)" || lines[0].Dash == lines[1].Dash {
		t.Errorf("got %q, with %v", c.Title, c.Legend())
	}
}

func TestHistogramTicksFallWithinTheGrowth(t *testing.T) {
	c := chart.ULPHistogram(pair(t, "b", func(tick float64) float64 { return min(0x1p-30*math.Exp2(tick), 8) })) // it ends at 33
	for _, p := range c.Panels {
		var tick int
		fmt.Sscanf(p.Title, "Tick %d", &tick)
		if tick < 5 || tick > 33 || len(c.Panels) != 3 {
			t.Errorf("a panel has the title %q", p.Title)
		}
	}
}

func TestTheMarkOfAnAnimationMovesToTheRight(t *testing.T) {
	c := chart.Animation(pair(t, "b", func(tick float64) float64 { return 0x1p-30 * math.Exp2(tick/3) }))
	c.EachPanel(func(p *chart.Panel) {
		if len(p.Marks) > 0 {
			p.Series[2].Colour = "red"
		}
	})
	film, err := gif.DecodeAll(bytes.NewReader(render(t, c, chart.GIF)))
	if err != nil || len(film.Image) != len(c.Frames) || len(c.Frames) < 8 {
		t.Fatalf("%d frames: %v", len(c.Frames), err)
	}
	before := 0
	for i, frame := range film.Image {
		mark := boundsOf(frame, red)
		if mark.Min.X <= before {
			t.Errorf("in frame %d the mark is at %v, after %d", i, mark, before)
		}
		before = mark.Min.X
	}
}
