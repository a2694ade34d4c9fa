package chart

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/ulplab/ulplab/internal/outdir"
)

// Format is a kind of image file.
type Format string

// The formats.
const (
	PNG Format = "png"
	SVG Format = "svg"
	PDF Format = "pdf"
	GIF Format = "gif" // plays the chart's frames
)

// The widths of images in pixels, where the chart gives no resolution.
const (
	pngPixels  = 1440
	gifPixels  = 800
	cellPixels = 880 // of a chart of the default width, since a notebook shows an image at its own size
)

// FormatOf returns the format that a file's extension names.
func FormatOf(path string) (Format, error) {
	f := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if !slices.Contains([]Format{PNG, SVG, PDF, GIF}, f) {
		return "", fmt.Errorf("%q does not end in .png, .svg, .pdf or .gif", path)
	}
	return f, nil
}

// Save draws the chart to a file, in the format that its extension names.
func (c Chart) Save(path string) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	image, err := c.Render(format)
	if err != nil {
		return err
	}
	return outdir.WriteFile(path, image)
}

// Render draws the chart. It is safe for concurrent use.
func (c Chart) Render(format Format) ([]byte, error) {
	p, err := layOut(c)
	if err != nil {
		return nil, err
	}
	switch format {
	case PNG:
		return p.png(cmp.Or(c.DPI, p.dpiFor(pngPixels)))
	case SVG:
		return p.svg()
	case PDF:
		return p.pdf()
	case GIF:
		return c.gif(cmp.Or(c.DPI, p.dpiFor(gifPixels)))
	}
	return nil, fmt.Errorf("%q is not png, svg, pdf or gif", format)
}

func (p *page) dpiFor(pixels float64) int {
	return max(int(math.Round(pixels/float64(p.width/vg.Inch))), 1)
}

func (p *page) raster(dpi int) (image.Image, error) {
	across, down := p.width.Dots(float64(dpi)), p.height().Dots(float64(dpi))
	if across*down > maxPixels || min(across, down) < 1 {
		return nil, fmt.Errorf("at %d dpi the image would be %.0f by %.0f pixels; it can have from 1 to %.0f million", dpi, across, down, maxPixels/1e6)
	}
	canvas := vgimg.NewWith(vgimg.UseWH(p.width, p.height()), vgimg.UseDPI(dpi))
	p.draw(canvas)
	return canvas.Image(), nil
}

func (p *page) png(dpi int) ([]byte, error) {
	picture, err := p.raster(dpi)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = png.Encode(&out, picture)
	if err != nil {
		return nil, err
	}
	return outdir.SignPNG(out.Bytes(), dpi), nil
}

func (p *page) svg() ([]byte, error) {
	// The font is named, not embedded. These have the same letter widths.
	const named, fallbacks = "\n\tstyle=\"font-family:Liberation Sans", ",Arial,Helvetica,sans-serif"
	canvas := vgsvg.New(p.width, p.height())
	p.draw(canvas)
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	return outdir.SignSVG(bytes.ReplaceAll(out.Bytes(), []byte(named), []byte(named+fallbacks))), err
}

func (p *page) pdf() ([]byte, error) {
	canvas := vgpdf.New(p.width, p.height())
	p.draw(outlined{canvas})
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	return outdir.SignPDF(out.Bytes()), err
}
