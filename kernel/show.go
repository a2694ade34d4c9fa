// Package kernel is what a notebook cell imports to show its results. It works
// under GoNB and under ulplab's embedded kernel. Outside a notebook the same
// calls print text.
//
// Start with [Show] and [Must]. [Sliders] explores a function, and [Keep] and [Kept] let a value outlive its cell.
package kernel

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image/png"
	"reflect"
	"strings"

	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// Displayer is a value that can show itself. ulplab's results, comparisons,
// reports, tables and charts all are.
type Displayer interface {
	// MIME returns the same content in one or more MIME types, such as
	// text/plain, text/html and image/png. The notebook picks the richest.
	MIME() map[string][]byte
}

// PartsDisplayer is a Displayer that a notebook shows as several outputs.
type PartsDisplayer interface {
	Displayer
	MIMEParts() []map[string][]byte
}

// drawer is a gonum plot.
type drawer interface{ Draw(draw.Canvas) }

// Show shows each value: a [Displayer], a gonum plot, or else anything as
// [fmt.Print] would. Call it from the cell's body, not from a declaration.
//
// An error after the values ends the cell as [Check] does, and a nil one is not shown. So Show takes a call's results as they are.
func Show(values ...any) {
	bar.end()
	if last := len(values) - 1; last > 0 {
		if err, isError := values[last].(error); isError || values[last] == nil {
			fail(err)
			values = values[:last]
		}
	}
	for _, v := range values {
		c := notebook()
		if c == nil {
			fmt.Println(strings.TrimSuffix(text(v), "\n"))
			continue
		}
		for _, part := range parts(v) {
			c.display("", part)
		}
	}
}

// HTML returns what Show would show, as HTML with its images inside. It is for
// passing to another library's display function, such as gonbui.DisplayHTML.
func HTML(value any) string { return markup(parts(value)) }

func markup(outputs []map[string][]byte) string {
	var out strings.Builder
	for _, part := range outputs {
		plain := html.EscapeString(string(part["text/plain"]))
		image := func(mime string) {
			fmt.Fprintf(&out, `<img alt="%s" style="max-width:100%%" src="data:%s;base64,%s">`, plain, mime, base64.StdEncoding.EncodeToString(part[mime]))
		}
		switch {
		case part["text/html"] != nil:
			out.Write(part["text/html"])
		case part["image/png"] != nil:
			image("image/png")
		case part["image/svg+xml"] != nil:
			image("image/svg+xml")
		default:
			out.WriteString("<pre>" + plain + "</pre>")
		}
	}
	return out.String()
}

func isNil(v any) bool {
	r := reflect.ValueOf(v)
	return r.Kind() == reflect.Pointer && r.IsNil()
}

func text(v any) string {
	if isNil(v) {
		return "<nil>"
	}
	switch v := v.(type) {
	case Displayer:
		if plain, ok := v.MIME()["text/plain"]; ok {
			return string(plain)
		}
		return fmt.Sprintf("A %T, which only a notebook can show", v)
	case drawer:
		return "A plot, which only a notebook can show"
	}
	return fmt.Sprint(v)
}

func parts(v any) []map[string][]byte {
	if isNil(v) {
		v = nil
	}
	switch v := v.(type) {
	case PartsDisplayer:
		return v.MIMEParts()
	case Displayer:
		return []map[string][]byte{v.MIME()}
	case drawer:
		canvas := vgimg.NewWith(vgimg.UseWH(480, 280), vgimg.UseDPI(120))
		v.Draw(draw.Crop(draw.New(canvas), 4, -10, 4, -6))
		var image bytes.Buffer
		png.Encode(&image, canvas.Image()) // a buffer cannot fail
		return []map[string][]byte{{"image/png": image.Bytes(), "text/plain": []byte("A plot")}}
	}
	return []map[string][]byte{{"text/plain": []byte(text(v))}}
}
