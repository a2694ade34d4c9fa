// Package lex cuts a line of a log into words and numbers. It knows the shapes of dates, durations,
// addresses and a logger's preamble, and the names that suggest a clock. The readers of logs and the
// comparison share it, so that both see a line alike.
package lex

import (
	"bytes"
	"strings"

	"github.com/ulplab/ulplab/internal/numeral"
)

// Class is what a token looks like. Every class but Word is a part of a line that may vary.
type Class uint8

// The classes.
const (
	Word     Class = iota
	Number         // it starts as a number does, or is NaN or an infinity
	Mixed          // letters with digits, as in a hash or in node57
	Duration       // with its unit, such as 4 ms or 3.1it/s
	Date           // a date, a time of day, or both
	Address
)

// Token is a word or a number. What stands between two tokens is spaces and marks.
type Token struct {
	Start, End int32 // in bytes
	Unit       int32 // where the unit of a number such as 8.4m starts, or End
	Class      Class
}

// Text returns the token's part of its line.
func (t Token) Text(line []byte) []byte { return line[t.Start:t.End] }

// The classes of a byte.
const (
	letter = 1 << iota
	digit
	sign // or a point, with which a number may start too
	closing
	beyondHex // a letter that is no hexadecimal digit
)

var byteClass = func() (table [256]uint8) {
	for c := range table {
		switch lower := c | 0x20; {
		case 'a' <= lower && lower <= 'f':
			table[c] = letter
		case 'a' <= lower && lower <= 'z', c == '_', c >= 0x80:
			table[c] = letter | beyondHex
		case '0' <= c && c <= '9':
			table[c] = digit
		}
	}
	table['+'], table['-'], table['.'] = sign, sign, sign
	table[')'], table[']'], table['}'] = closing, closing, closing
	return table
}()

// InWord reports whether a byte may be part of a word or a number.
func InWord(c byte) bool { return byteClass[c]&(letter|digit) != 0 }

// IsDigit reports whether a byte is a decimal digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// at returns a byte of a line, or 0 past either end.
func at(line []byte, i int) byte {
	if uint(i) < uint(len(line)) {
		return line[i]
	}
	return 0
}

// maxTokens bounds the memory for a line. The rest of a longer one is a single token.
const maxTokens = 1 << 20

// Scan appends the tokens of a line.
func Scan(tokens []Token, line []byte) []Token {
	for i := 0; i < len(line); {
		class := byteClass[line[i]]
		if class&(letter|digit|sign) == 0 || class == sign && !signsNumber(line, i) {
			i++
			continue
		}
		tokens = append(tokens, Token{})
		t := &tokens[len(tokens)-1]
		switch {
		case len(tokens) > maxTokens:
			*t = token(i, len(line), Mixed)
		case class&letter != 0:
			*t = scanWord(line, i)
		default:
			*t = scanNumber(line, i)
		}
		if before := at(line, i-1); (before == '@' || before == '#') && isObjectID(line, *t) {
			t.Class = Address
		}
		i = int(t.End)
	}
	return tokens
}

func token(start, end int, class Class) Token {
	return Token{int32(start), int32(end), int32(end), class}
}

func scanWord(line []byte, start int) Token {
	const leastHashDigits = 6 // fewer letters from a to f may spell a word
	end := start
	var classes uint8
	for ; end < len(line) && InWord(line[end]); end++ {
		classes |= byteClass[line[end]]
	}
	word := line[start:end]
	if word[0] < 'a' {
		if dateEnd := endOfWrittenDate(line, start, end); dateEnd > start {
			return token(start, dateEnd, Date)
		}
	}
	switch {
	case isNumberWord(word):
		return token(start, numberEnd(line, end), Number)
	case classes&digit != 0, classes&beyondHex == 0 && len(word) >= leastHashDigits:
		return token(start, end, Mixed)
	}
	return token(start, end, Word)
}

// isNumberWord reports whether a word is NaN, an infinity, or starts with the minus sign of Unicode.
func isNumberWord(word []byte) bool {
	switch text := numeral.View(word); word[0] | 0x20 {
	case 'n':
		return len(text) == 3 && strings.EqualFold(text, "nan")
	case 'i':
		return strings.EqualFold(text, "inf") || strings.EqualFold(text, "infinity")
	case "∞"[0]:
		return text == "∞" || strings.HasPrefix(text, "−")
	}
	return false
}

// signsNumber reports whether the sign or point at i starts a number.
func signsNumber(line []byte, i int) bool {
	const leastHashDigits = 6
	rest := line[i+1:]
	switch {
	case len(rest) == 0, byteClass[at(line, i-1)]&(letter|digit|closing) != 0:
		return false
	case IsDigit(rest[0]):
		return true
	case line[i] == '.', !InWord(rest[0]):
		return line[i] != '.' && rest[0] == '.' && IsDigit(at(rest, 1))
	}
	word := scanWord(line, i+1)
	_, kinds := numeral.ScanHex(word.Text(line))
	isSignedHash := kinds&numeral.NotHex == 0 && word.End-word.Start >= leastHashDigits
	return word.Class == Number || isSignedHash
}

func scanNumber(line []byte, start int) Token {
	end := numberEnd(line, start+1)
	if next := at(line, end); next == ':' || next == '-' || next == '/' {
		if clockEnd, class := endOfClock(line, start); clockEnd > start {
			return token(start, clockEnd, class)
		}
	}
	t := token(start, end, Number)
	if IsAddress(line[start:end]) {
		t.Class = Address
		return t
	}
	digitsEnd := end
	for byteClass[line[digitsEnd-1]]&letter != 0 {
		digitsEnd--
	}
	if unitEnd := endOfTimeUnit(line, start, digitsEnd); unitEnd > 0 {
		return Token{t.Start, int32(unitEnd), int32(digitsEnd), Duration}
	}
	if digitsEnd < end && hasUnit(line, start, digitsEnd, end) {
		t.Unit = int32(digitsEnd)
	}
	return t
}

// numberEnd returns the end of a number that goes on at i. Letters belong to it, since it may be a hash.
func numberEnd(line []byte, i int) int {
	for point := line[i-1] == '.'; i < len(line); i++ {
		c := line[i]
		if InWord(c) {
			continue
		}
		next, before := at(line, i+1), line[i-1]|0x20
		switch {
		case c == '.' && goesOnAfterPoint(line, i):
			point = true
		case c == '#' && line[i-1] == '.': // 1.#INF
		case c != '-' && c != '+', !IsDigit(next):
			return i
		case before == 'e', before == 'p', point && (before == 'd' || numeral.StartsBareExponent(line[i:])):
		default:
			return i
		}
	}
	return i
}

func goesOnAfterPoint(line []byte, point int) bool {
	next := at(line, point+1)
	isExponent := next|0x20 == 'e' && byteClass[at(line, point+2)]&(sign|digit) != 0
	isHexFloat := at(line, point-2)|0x20 == 'x' && at(line, point-3) == '0'
	endsListItem := (next == ' ' || next == ']') && bytes.LastIndexByte(line[max(point-80, 0):point], '[') >= 0 // NumPy's [2. 3.]
	return IsDigit(next) || next == '#' || isExponent || isHexFloat || endsListItem && IsDigit(line[point-1])
}

// hasUnit reports whether the letters that end a number are a unit, as in 8.4m or 90°.
// Without a point the number has to follow =, since it may be a hash.
func hasUnit(line []byte, start, digitsEnd, end int) bool {
	var n numeral.Number
	if !n.ParseDecimal(line[start:digitsEnd]) || n.ParseSpecial(line[start:end]) {
		return false
	}
	if bytes.IndexByte(line[start:digitsEnd], '.') >= 0 {
		return true
	}
	_, isHash := numeral.ParseHash(line[start:end])
	return at(line, start-1) == '=' && !isHash
}
