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
		var numbers []int64
		for _, d := range list {
			if line := d.line(side); line > 0 && d.Field != "" && !d.opaque {
				numbers = append(numbers, line)
			}
		}
		if c.Lines != nil {
			numbers = append(numbers, c.Lines.line(side))
		}
		var lines map[int64]string
		if log != nil && log.Quote != nil {
			lines = log.Quote(ctx, slices.DeleteFunc(numbers, func(n int64) bool { return n == 0 }))
		}
		if l := c.Lines; l != nil {
			*[2]*string{&l.A, &l.B}[side] = l.of.marked(side, lines[l.line(side)])
		}
		floats := map[int64][]string{}
		for number, line := range lines {
			for _, spelling := range floatSpellings {
				floats[number] = append(floats[number], spelling.FindAllString(line, -1)...)
			}
		}
		for i := range list {
			d := &list[i]
			v, onLine := [2]data.Value{d.A, d.B}[side], floats[d.line(side)]
			if !v.Type.IsFloat() || d.opaque {
				continue
			}
			if at := slices.IndexFunc(onLine, func(number string) bool { return standsFor(number, v) }); at >= 0 {
				d.text[side] = onLine[at]
			}
		}
	}
}

func (p Places) line(side int) int64 { return [2]Place{p.AAt, p.BAt}[side].Line }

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
