package logs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
)

// tickKind says how the text of a tick becomes the key by which rows are ordered.
type tickKind uint8

const (
	wholeTicks tickKind = iota // the key is the number
	hexTicks                   // likewise, but it is hexadecimal without 0x
	timeTicks                  // see timeKey
	twoParts                   // see file.partsTick
	threeParts
)

// tickStyle is how all files of a comparison give their ticks. The ticks 0, 1 and
// 10 do not show whether 10.5 or 1A will follow, so the files are read as having
// whole numbers until a tick shows otherwise, and are then read again.
type tickStyle struct {
	kind       tickKind
	byPosition bool // the frames of a trajectory are counted, since their titles do not number them
}

// styleError stops the reading of a file that needs another style.
type styleError struct{ needs tickStyle }

func (styleError) Error() string { return "its ticks are not all of one kind" }

// readAll reads the files, and starts over if one needs another style of ticks.
// That ends, because byPosition is set only once, and otherwise only the kind
// wholeTicks gives way to another.
func (s *Set) readAll(ctx context.Context, paths []string) ([]pick, error) {
	for {
		picks, err := s.read(ctx, paths)
		var other styleError
		if !errors.As(err, &other) {
			return picks, err
		}
		for _, f := range s.files {
			f.close()
		}
		for _, t := range s.traces {
			t.Close()
		}
		s.files, s.traces = nil, nil
		s.settings.ticks = other.needs
	}
}

// needKind returns the error for a tick that is not of the kind being read.
func (f *file) needKind(kind tickKind, text []byte) error {
	style := f.options.ticks
	if style.kind != wholeTicks {
		return fmt.Errorf("the tick %.40q is not of the same kind as the others; --tick names another column", text)
	}
	style.kind = kind
	return styleError{style}
}

const maxTimes = 1 << 24 // fractional ticks of one file

// clock is what a file has shown of ticks that are not whole numbers.
type clock struct {
	keyed    bool      // a time or a tick in parts has been given a key
	times    []float64 // as they came, without immediate repeats
	last     tickParts
	greatest tickParts // of each part
	names    []string  // of the parts, where columns give them
	hasLast  bool
}

// tick returns the key of a tick: a whole number, a hexadecimal one, a fraction,
// or parts such as 3:120. Keys ascend as the ticks do, and those of whole numbers
// are the numbers. The caller must hand any error on, wrapped or not, since it may
// ask for the files to be read again. [file.kindOf] tests a text without doing so.
func (f *file) tick(text []byte) (int64, error) {
	reading := f.options.ticks.kind
	if n, ok := small(text); ok && reading == wholeTicks {
		return n, nil
	}
	kind, ok := f.kindOf(text)
	switch {
	case !ok && isHex(text):
		return 0, fmt.Errorf("the tick %.40q is not a number; if it is hexadecimal give --radix 16, or else --tick names another column", text)
	case !ok:
		return 0, fmt.Errorf("the tick %.40q is not a number, or is past the limit of 2^61; --tick names another column", text)
	case reading == timeTicks && (kind == timeTicks || kind == wholeTicks):
		return f.timeTick(text)
	case reading == hexTicks && isHex(text):
		n, _ := strconv.ParseInt(view(text), 16, 64) // isHex has checked it
		f.note("Its ticks were read as hexadecimal, and are shown in decimal.")
		return n, nil
	case kind == wholeTicks && (reading == wholeTicks || reading == hexTicks):
		n, _ := f.parseWholeTick(text)
		return n, nil
	case kind == reading:
		parts, _ := parseParts(text)
		return f.partsTick(parts)
	}
	return 0, f.needKind(kind, text)
}

// kindOf returns the simplest kind of tick that text can be.
func (f *file) kindOf(text []byte) (kind tickKind, ok bool) {
	if _, ok := small(text); ok {
		return wholeTicks, true
	}
	if f.options.Radix == 16 && isHex(text) {
		return hexTicks, true
	}
	if _, ok := f.parseWholeTick(text); ok {
		return wholeTicks, true
	}
	if x, ok := parseTime(text, f.options.Decimal); ok {
		return timeTicks, x != math.Trunc(x)
	}
	_, count := parseParts(text)
	return partsKind(count), count > 1
}

func isHex(text []byte) bool {
	n, err := strconv.ParseUint(view(text), 16, 64)
	return err == nil && n <= maxTick
}

func (f *file) parseWholeTick(text []byte) (int64, bool) {
	decimal := f.options.Decimal
	point := bytes.IndexByte(text, '.')
	groupsThousands := point > 0 && len(text)-point == 4 && text[0] != '0' // 1.000
	if decimal == "" && f.semicolons && groupsThousands {
		decimal = "comma"
	}
	n, err := parseWhole(text, decimal)
	return n, err == nil && n <= maxTick && n >= -maxTick
}

// parseTime reads a finite number. Among fractions, 1,250 is one too.
func parseTime(text []byte, decimal string) (float64, bool) {
	var n number
	ok := decimal != "comma" && n.parseDecimal(text)
	if !ok {
		_, ok = n.parseLocal(text, decimal)
	}
	ok = ok || n.parseSpecial(text) && n.tag != tagHex
	x := n.float()
	return x, ok && !math.IsNaN(x) && !math.IsInf(x, 0)
}

func (f *file) timeTick(text []byte) (int64, error) {
	x, ok := parseTime(text, f.options.Decimal)
	if !ok {
		return 0, f.needKind(wholeTicks, text)
	}
	times := f.clock.times
	if len(times) == 0 || times[len(times)-1] != x {
		if len(times) == maxTimes {
			return 0, fmt.Errorf("it has more than the limit of %d fractional ticks; --tick names a column of whole numbers", maxTimes)
		}
		f.clock.times = append(times, x)
	}
	f.clock.keyed = true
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

func keyTime(key int64) float64 {
	if key < 0 {
		return -math.Float64frombits(uint64(-key))
	}
	return math.Float64frombits(uint64(key))
}
