package cell

import (
	"fmt"
	"go/types"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// literal turns text into a Go literal of type t. It writes the literal anew
// from the parsed value, so the text can never become code.
func literal(t types.Type, text string, name func(types.Type) string, sizes types.Sizes) (string, error) {
	t = types.Default(t)
	refuse := func(takes string) (string, error) {
		return "", fmt.Errorf("has the type %s and takes %s, not %q", name(t), takes, text)
	}
	if slice, ok := t.Underlying().(*types.Slice); ok {
		var items []string
		for item := range strings.SplitSeq(text, ",") {
			if text == "" {
				break
			}
			item, err := literal(slice.Elem(), item, name, sizes)
			if err != nil {
				return "", fmt.Errorf("is a list with commas, each item of which %w", err)
			}
			items = append(items, item)
		}
		return name(t) + "{" + strings.Join(items, ", ") + "}", nil
	}
	var kind types.BasicInfo
	if basic, ok := t.Underlying().(*types.Basic); ok {
		kind = basic.Info()
	}
	trimmed := strings.ToLower(strings.TrimSpace(text))
	switch {
	case kind&types.IsString != 0:
		return strconv.Quote(text), nil
	case kind&types.IsBoolean != 0:
		b, err := strconv.ParseBool(trimmed)
		if err != nil {
			return refuse("true or false")
		}
		return strconv.FormatBool(b), nil
	case t.String() == "time.Duration":
		d, err := time.ParseDuration(trimmed)
		if err != nil {
			return refuse("a time such as 1.5s")
		}
		return strconv.FormatInt(int64(d), 10), nil
	case kind&types.IsInteger != 0:
		lo, hi := integerRange(8*uint(sizes.Sizeof(t)), kind&types.IsUnsigned == 0)
		base := 10 // so that 010 is ten
		if strings.HasPrefix(strings.TrimLeft(trimmed, "+-"), "0x") {
			base = 0
		}
		n, ok := new(big.Int).SetString(trimmed, base)
		if !ok || n.Cmp(lo) < 0 || n.Cmp(hi) > 0 {
			return refuse(fmt.Sprintf("a whole number from %v to %v", lo, hi))
		}
		return n.String(), nil
	case kind&types.IsFloat != 0:
		bits := 8 * int(sizes.Sizeof(t))
		x, err := strconv.ParseFloat(trimmed, bits)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return refuse("a finite number")
		}
		if wide, _, _ := big.ParseFloat(trimmed, 0, 64, big.ToNearestEven); x == 0 && (wide == nil || wide.Sign() != 0 || wide.Signbit()) {
			return refuse("no number that is not 0 but would become 0, as -0 does in Go source")
		}
		number := strconv.FormatFloat(x, 'g', -1, bits)
		if !strings.ContainsAny(number, ".e") {
			number += ".0" // or an untyped constant would turn into an integer
		}
		return number, nil
	}
	return "", fmt.Errorf("has the type %s, which cannot be given as text; numbers, booleans, strings and slices of them can", name(t))
}

func integerRange(bits uint, signed bool) (lo, hi *big.Int) {
	lo, one := new(big.Int), big.NewInt(1)
	if signed {
		bits--
		lo.Neg(lo.Lsh(one, bits))
	}
	hi = new(big.Int).Lsh(one, bits)
	return lo, hi.Sub(hi, one)
}
