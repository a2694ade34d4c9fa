package chart

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// How long a frame is shown, in hundredths of a second.
const (
	frameDelay = 12
	lastDelay  = 250
)

// unchanged is the index of the transparent colour, through which the frame before shows.
const unchanged = 0

func (c Chart) gif(dpi int) ([]byte, error) {
	if len(c.Frames) == 0 {
		c.Frames = []Frame{{Panels: c.Panels}}
	}
	var err error
	c.Height, err = c.tallestFrame()
	if err != nil {
		return nil, err
	}
	film := &gif.GIF{Image: make([]*image.Paletted, len(c.Frames)), Delay: slices.Repeat([]int{frameDelay}, len(c.Frames))}
	film.Delay[len(c.Frames)-1] = lastDelay
	colours := c.gifPalette()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range c.Frames {
		group.Go(func() (err error) {
			film.Image[i], err = c.at(f).paletted(dpi, colours)
			return err
		})
	}
	err = group.Wait()
	if err != nil {
		return nil, err
	}
	for i := len(film.Image) - 1; i > 0; i-- {
		dropUnchanged(film.Image[i], film.Image[i-1])
	}
	var out bytes.Buffer
	err = gif.EncodeAll(&out, film)
	return out.Bytes(), err
}

func (c Chart) tallestFrame() (height Length, err error) {
	for _, f := range c.Frames {
		p, err := layOut(c.at(f))
		if err != nil {
			return 0, err
		}
		height = max(height, Length(p.height()))
	}
	return Length(int(height + 0.5)), nil
}

// gifPalette has a few tints of each colour in the chart, for smooth edges. Fewer tints compress better.
func (c Chart) gifPalette() color.Palette {
	const tints, most = 5, 256
	colours := []color.Color{ink, muted}
	c.EachPanel(func(p *Panel) {
		for _, s := range p.Series {
			if !slices.Contains(colours, s.Colour.value()) {
				colours = append(colours, s.Colour.value())
			}
		}
	})
	palette := color.Palette{unchanged: color.Transparent, paper, faint, wash}
	for _, colour := range colours {
		r, g, b, _ := colour.RGBA()
		for i := range uint32(tints) {
			tint := func(v uint32) uint8 { return uint8((v + (0xFFFF-v)*i/tints) >> 8) }
			palette = append(palette, color.RGBA{tint(r), tint(g), tint(b), 0xFF})
		}
	}
	for i := 0.0; i <= 32 && newHeatScale(c.at(c.Frames[0])).values != emptySpan; i++ {
		palette = append(palette, heat(i/32))
	}
	return palette[:min(len(palette), most)]
}

func (c Chart) paletted(dpi int, colours color.Palette) (*image.Paletted, error) {
	p, err := layOut(c)
	if err != nil {
		return nil, err
	}
	picture, err := p.raster(dpi)
	if err != nil {
		return nil, err
	}
	full := picture.(*image.RGBA)
	out, nearest := image.NewPaletted(full.Rect, colours), map[color.RGBA]uint8{}
	for i := range out.Pix {
		pixel := color.RGBA{full.Pix[4*i], full.Pix[4*i+1], full.Pix[4*i+2], 0xFF}
		if nearest[pixel] == unchanged {
			nearest[pixel] = uint8(1 + colours[1:].Index(pixel))
		}
		out.Pix[i] = nearest[pixel]
	}
	return out, nil
}

// dropUnchanged makes each long stretch of pixels that the frame before has too transparent.
func dropUnchanged(frame, before *image.Paletted) {
	const long = 24 // a shorter one would only break up a run of one colour
	start := 0
	for i := 0; i <= len(frame.Pix) && frame.Rect == before.Rect; i++ {
		if i < len(frame.Pix) && frame.Pix[i] == before.Pix[i] {
			continue
		}
		if i-start >= long {
			clear(frame.Pix[start:i])
		}
		start = i + 1
	}
}
