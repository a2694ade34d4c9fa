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
		for i := range list {
			d := &list[i]
			spelled := spellingIn(lines[d.line(side)], [2]data.Value{d.A, d.B}[side])
			if spelled != "" && d.Field != "" && !d.opaque {
				d.text[side] = spelled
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

// spellingIn returns the first number on a line that stands for a float, or "".
func spellingIn(line string, v data.Value) string {
	if line == "" || !v.Type.IsFloat() {
		return ""
	}
	for _, spelling := range floatSpellings {
		numbers := spelling.FindAllString(line, -1)
		i := slices.IndexFunc(numbers, func(number string) bool { return standsFor(number, v) })
		if i >= 0 {
			return numbers[i]
		}
	}
	return ""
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
