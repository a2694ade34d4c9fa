package analysis

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
)

// respell shows the differences as they stand in the logs, so that a search finds them.
func (c *Comparison) respell(ctx context.Context, logs [2]*data.Log) {
	list := c.Differences
	for side, log := range logs {
		var places []Place
		for _, d := range list {
			if d.Field != "" && !d.opaque {
				places = append(places, d.of(side))
			}
		}
		if c.Lines != nil {
			places = append(places, c.Lines.Places.of(side))
		}
		lines := quote(ctx, log, places)
		if l := c.Lines; l != nil {
			*[2]*string{&l.A, &l.B}[side] = l.of.marked(side, lines[l.Places.of(side)])
		}
		floats := map[Place][]string{}
		for place, line := range lines {
			for _, spelling := range floatSpellings {
				floats[place] = append(floats[place], spelling.FindAllString(line, -1)...)
			}
		}
		for i := range list {
			d := &list[i]
			v, onLine := [2]data.Value{d.A, d.B}[side], floats[d.of(side)]
			if !v.Type.IsFloat() || d.opaque {
				continue
			}
			if at := slices.IndexFunc(onLine, func(number string) bool { return standsFor(number, v) }); at >= 0 {
				d.text[side] = onLine[at]
			}
		}
	}
}

func (p Places) of(side int) Place { return [2]Place{p.AAt, p.BAt}[side] }

// quote returns the lines at some places, as far as the log can be read again.
func quote(ctx context.Context, log *data.Log, places []Place) map[Place]string {
	byFile, lines := map[string][]int64{}, map[Place]string{}
	for _, p := range places {
		if p.Line > 0 && log.Quote != nil {
			byFile[p.File] = append(byFile[p.File], p.Line)
		}
	}
	for file, numbers := range byFile {
		for number, text := range log.Quote(ctx, file, numbers) {
			lines[Place{file, number}] = text
		}
	}
	return lines
}

// The ways of writing a float, with a decimal point or in hexadecimal, and with a decimal comma.
var floatSpellings = []*regexp.Regexp{
	regexp.MustCompile(`(?i)[-+]?0x[0-9a-f]+(\.[0-9a-f]*)?(p[-+]?\d+)?|-?(\d*\.\d+|\d+\.?)[ed][-+]?\d+|-?\d*\.\d+`),
	regexp.MustCompile(`(?i)-?\d+,\d+(e[-+]?\d+)?`),
}

var asGoFloat = strings.NewReplacer(",", ".", "d", "e")

func standsFor(number string, v data.Value) bool {
	number = strings.ToLower(number)
	if !strings.Contains(number, "x") {
		number = asGoFloat.Replace(number)
	} else if !strings.Contains(number, "p") {
		bits, err := strconv.ParseUint(number, 0, 64)
		return err == nil && bits == v.Bits
	}
	x, err := strconv.ParseFloat(number, 8*v.Type.Size())
	return err == nil && math.Float64bits(x) == math.Float64bits(v.Float())
}
