package grid

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

const number = `\s*([-+]?(?:0[xX][0-9a-fA-F]{1,16}|\d{1,19}(?:\.\d{1,19})?(?:[eE][-+]?\d{1,3})?))\s*`

var rangePattern = regexp.MustCompile(`^` + number + `\.\.` + number + `(?::` + number + `)?$`)

// Add appends a value, or those of a range. Fractions are stepped exactly.
func (a *Axis) Add(item string) error {
	m := rangePattern.FindStringSubmatch(item)
	if m == nil {
		a.Values = append(a.Values, item)
		return nil
	}
	written := [3]string{m[1], m[2], cmp.Or(m[3], "1")}
	var from, to, step big.Rat
	for i, r := range []*big.Rat{&from, &to, &step} {
		r.SetString(written[i]) // the pattern lets only numbers through
	}
	if step.Sign() <= 0 || to.Cmp(&from) < 0 {
		return a.Errorf("%s: the range %s must ascend, by a step above 0", a.Name, item)
	}
	steps := new(big.Rat).Sub(&to, &from)
	if steps.Quo(steps, &step).Cmp(big.NewRat(int64(MaxJobs-len(a.Values)), 1)) >= 0 {
		return a.Errorf("%s has more values than the limit of %d jobs", a.Name, MaxJobs)
	}
	for style := styleOf(written); from.Cmp(&to) <= 0; from.Add(&from, &step) {
		a.Values = append(a.Values, style.format(&from))
	}
	return nil
}

// style is how the numbers of a range are written, which its values then keep.
type style struct {
	isHex    bool
	width    int // of the whole part, if it has leading zeros
	places   int // after the point
	exponent int // that all values share, if it is negative
}

// styleOf takes a range's two ends and its step.
func styleOf(written [3]string) (s style) {
	for i, text := range written {
		text = strings.ToLower(strings.TrimLeft(text, "+-"))
		digits, isHex := strings.CutPrefix(text, "0x")
		s.isHex = s.isHex || isHex && i == 0
		power := 0
		if mantissa, exponent, has := strings.Cut(digits, "e"); has && !isHex {
			digits = mantissa
			power, _ = strconv.Atoi(exponent) // the pattern lets only numbers through
		}
		whole, fraction, _ := strings.Cut(digits, ".")
		s.places, s.exponent = max(s.places, len(fraction)-power), min(s.exponent, power)
		if i < 2 && len(whole) > 1 && whole[0] == '0' {
			s.width = max(s.width, len(whole))
		}
	}
	s.places += s.exponent
	return s
}

func (s style) format(x *big.Rat) string {
	sign, size := "", new(big.Rat).Abs(x)
	if x.Sign() < 0 {
		sign = "-"
	}
	if s.isHex && x.IsInt() {
		return fmt.Sprintf("%s0x%0*x", sign, s.width, size.Num())
	}
	scale, _ := new(big.Rat).SetString(fmt.Sprint("1e", -s.exponent))
	text := size.Mul(size, scale).FloatString(s.places)
	whole, _, _ := strings.Cut(text, ".")
	text = sign + strings.Repeat("0", max(s.width-len(whole), 0)) + text
	if s.exponent < 0 {
		text += fmt.Sprint("e", s.exponent)
	}
	return text
}
