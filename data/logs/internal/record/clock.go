package record

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/internal/numeral"
)

// StyleError stops the reading of a file that needs another style.
type StyleError struct{ Needs TickStyle }

func (StyleError) Error() string { return "its ticks are not all of one kind" }

// needKind returns the error for a tick that is not of the kind being read.
func (k *Clock) needKind(kind TickKind, text []byte) error {
	style := k.options.Ticks
	if style.Kind != WholeTicks {
		return fmt.Errorf("the tick %.40q is not of the same kind as the others; --tick names another column", text)
	}
	style.Kind = kind
	return StyleError{style}
}

const maxTimes = 1 << 24 // fractional ticks of one file

// newClock returns the clock of a file.
func newClock(o *Settings) Clock { return Clock{options: o} }

// Clock reads the ticks of one file, and keeps what it has shown of those that are not whole numbers.
type Clock struct {
	options     *Settings
	PointsGroup bool // 1.000 is a thousand, as in a table with semicolons
	ReadHex     bool // some tick was read as hexadecimal without 0x

	Keyed    bool      // a time or a tick in parts has been given a key
	Times    []float64 // as they came, without immediate repeats
	last     Parts
	Greatest Parts    // of each part
	Names    []string // of the parts, where columns give them
	hasLast  bool
}

// Tick returns the key of a tick: a whole number, a hexadecimal one, a fraction,
// or parts such as 3:120. Keys ascend as the ticks do, and those of whole numbers
// are the numbers. The caller must hand any error on, wrapped or not, since it may
// ask for the files to be read again. kindOf tests a text without doing so.
func (k *Clock) Tick(text []byte) (int64, error) {
	reading := k.options.Ticks.Kind
	if n, ok := numeral.Small(text); ok && reading == WholeTicks {
		return n, nil
	}
	kind, ok := k.kindOf(text)
	switch {
	case !ok && isHex(text):
		return 0, fmt.Errorf("the tick %.40q is not a number; if it is hexadecimal give --radix 16, or else --tick names another column", text)
	case !ok:
		return 0, fmt.Errorf("the tick %.40q is not a number, or is past the limit of 2^61; --tick names another column", text)
	case reading == TimeTicks && (kind == TimeTicks || kind == WholeTicks):
		return k.timeTick(text)
	case reading == HexTicks && isHex(text):
		n, _ := strconv.ParseInt(numeral.View(text), 16, 64) // isHex has checked it
		k.ReadHex = true
		return n, nil
	case kind == WholeTicks && (reading == WholeTicks || reading == HexTicks):
		n, _ := k.parseWholeTick(text)
		return n, nil
	case kind == reading:
		parts, _ := parseParts(text)
		return k.partsTick(parts)
	}
	return 0, k.needKind(kind, text)
}

// kindOf returns the simplest kind of tick that text can be.
func (k *Clock) kindOf(text []byte) (kind TickKind, ok bool) {
	if _, ok := numeral.Small(text); ok {
		return WholeTicks, true
	}
	if k.options.Radix == 16 && isHex(text) {
		return HexTicks, true
	}
	if _, ok := k.parseWholeTick(text); ok {
		return WholeTicks, true
	}
	if x, ok := parseTime(text, k.options.Decimal); ok {
		return TimeTicks, x != math.Trunc(x)
	}
	_, count := parseParts(text)
	return partsKind(count), count > 1
}

func isHex(text []byte) bool {
	n, err := strconv.ParseUint(numeral.View(text), 16, 64)
	return err == nil && n <= numeral.MaxTick
}

func (k *Clock) parseWholeTick(text []byte) (int64, bool) {
	decimal := k.options.Decimal
	point := bytes.IndexByte(text, '.')
	groupsThousands := point > 0 && len(text)-point == 4 && text[0] != '0' // 1.000
	if decimal == "" && k.PointsGroup && groupsThousands {
		decimal = "comma"
	}
	n, err := numeral.ParseWhole(text, decimal)
	return n, err == nil && n <= numeral.MaxTick && n >= -numeral.MaxTick
}

// parseTime reads a finite number. Among fractions, 1,250 is one too.
func parseTime(text []byte, decimal string) (float64, bool) {
	var n numeral.Number
	ok := decimal != "comma" && n.ParseDecimal(text)
	if !ok {
		_, ok = n.ParseLocal(text, decimal)
	}
	ok = ok || n.ParseSpecial(text) && n.Tag != numeral.TagHex
	x := n.Float()
	return x, ok && !math.IsNaN(x) && !math.IsInf(x, 0)
}

func (k *Clock) timeTick(text []byte) (int64, error) {
	x, ok := parseTime(text, k.options.Decimal)
	if !ok {
		return 0, k.needKind(WholeTicks, text)
	}
	times := k.Times
	if len(times) == 0 || times[len(times)-1] != x {
		if len(times) == maxTimes {
			return 0, fmt.Errorf("it has more than the limit of %d fractional ticks; --tick names a column of whole numbers", maxTimes)
		}
		k.Times = append(times, x)
	}
	k.Keyed = true
	return timeKey(x), nil
}

// timeKey orders times exactly, since the bits of positive floats ascend as their values do.
func timeKey(x float64) int64 {
	key := int64(math.Float64bits(math.Abs(x)))
	if x < 0 {
		return -key
	}
	return key
}

// KeyTime returns the time that a key stands for.
func KeyTime(key int64) float64 {
	if key < 0 {
		return -math.Float64frombits(uint64(-key))
	}
	return math.Float64frombits(uint64(key))
}

// Spell returns the tick, the time or the parts that a key stands for.
func (k *Clock) Spell(key int64) string {
	kind := k.options.Ticks.Kind
	count, _ := PartsLayout(kind)
	switch {
	case !k.Keyed:
		return strconv.FormatInt(key, 10)
	case kind == TimeTicks:
		return strconv.FormatFloat(KeyTime(key), 'f', -1, 64)
	}
	parts := KeyParts(key, kind)
	var texts []string
	for _, part := range parts[:count] {
		texts = append(texts, strconv.FormatInt(part, 10))
	}
	return strings.Join(texts, ":")
}
