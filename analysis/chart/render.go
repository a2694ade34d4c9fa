package chart

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
)

// Format is a kind of image file.
type Format string

// The formats.
const (
	PNG Format = "png"
	SVG Format = "svg"
	PDF Format = "pdf"
)

const (
	fileDPI   = 162 // 1440 pixels across
	cellDPI   = 99  // 880, since a notebook shows an image at its own size
	maxHeight = 8000
)

// FormatOf returns the format that a file's extension names.
func FormatOf(path string) (Format, error) {
	switch f := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); f {
	case PNG, SVG, PDF:
		return f, nil
	}
	return "", fmt.Errorf("%q does not end in .png, .svg or .pdf", path)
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
func (c Chart) Render(format Format) ([]byte, error) { return c.render(format, fileDPI) }

// MIME renders the chart for a notebook cell.
func (c Chart) MIME() map[string][]byte {
	image, err := c.render(PNG, cellDPI)
	if err != nil {
		return map[string][]byte{"text/plain": []byte(err.Error())}
	}
	return map[string][]byte{"image/png": image, "text/plain": []byte("Chart: " + words.Printable(c.Title))}
}

func (c Chart) render(format Format, dpi int) ([]byte, error) {
	p := layOut(c)
	height := p.height()
	if height > maxHeight {
		return nil, errors.New("the chart has too many panels or series for one page")
	}
	paint := func(on vg.Canvas) { p.draw(draw.NewCanvas(on, pageWidth, height)) }
	var out bytes.Buffer
	var drawn io.WriterTo
	switch format {
	case PNG:
		canvas := vgimg.NewWith(vgimg.UseWH(pageWidth, height), vgimg.UseDPI(dpi))
		paint(canvas)
		if err := png.Encode(&out, canvas.Image()); err != nil {
			return nil, err
		}
		return outdir.SignPNG(out.Bytes()), nil
	case SVG:
		canvas := vgsvg.New(pageWidth, height)
		paint(canvas)
		drawn = canvas
	case PDF:
		canvas := vgpdf.New(pageWidth, height)
		paint(outlined{canvas})
		drawn = canvas
	default:
		return nil, fmt.Errorf("%q is not png, svg or pdf", format)
	}
	if _, err := drawn.WriteTo(&out); err != nil {
		return nil, err
	}
	if format == SVG {
		// The font is named, not embedded. These have the same letter widths.
		const named, fallbacks = "\n\tstyle=\"font-family:Liberation Sans", ",Arial,Helvetica,sans-serif"
		return bytes.ReplaceAll(out.Bytes(), []byte(named), []byte(named+fallbacks)), nil
	}
	return out.Bytes(), nil
}
