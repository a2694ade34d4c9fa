// Package words puts numbers and lists into sentences, and reads whole numbers.
package words

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Count returns "1 body" or "3 bodies".
func Count[N int | int64 | uint64](n N, noun string) string {
	if n != 1 {
		noun = Plural(noun)
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Amount is Count for a measured number: "7.87 ticks".
func Amount(x float64, noun string) string {
	if Number(x) != "1" {
		noun = Plural(noun)
	}
	return Number(x) + " " + noun
}

// Plural returns the plural of a regular noun.
func Plural(noun string) string {
	switch {
	case endsInConsonantY.MatchString(noun):
		return strings.TrimSuffix(noun, "y") + "ies"
	case endsInSibilant.MatchString(noun):
		return noun + "es"
	}
	return noun + "s"
}

var (
	endsInConsonantY = regexp.MustCompile(`[^aeiou]y$`)
	endsInSibilant   = regexp.MustCompile(`(s|x|ch|sh)$`)
)

// ParseInt reads a whole number in decimal or 0x hex. It reads 010 as ten, where
// strconv's base 0 would read it as eight.
func ParseInt(text string) (int64, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if strings.HasPrefix(strings.TrimLeft(text, "+-"), "0x") {
		return strconv.ParseInt(text, 0, 64)
	}
	return strconv.ParseInt(text, 10, 64)
}

// ParseDuration reads a length of time such as 90s or 10m. A bare number is seconds.
func ParseDuration(text string) (d time.Duration, ok bool) {
	_, err := strconv.ParseFloat(text, 64)
	if err == nil {
		text += "s"
	}
	d, err = time.ParseDuration(text)
	return d, err == nil && d >= 0
}

// List returns "a", "a and b" or "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Some is List for the first few items, and counts the rest.
func Some(items []string) string {
	const most = 8
	if len(items) > most {
		items = append(items[:most-1:most-1], fmt.Sprint(len(items)-most+1, " more"))
	}
	return List(items)
}

// Number returns x to three significant digits, such as 3.81e-6 or 2460.
func Number(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 2, 64), 64)
	return strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e").Replace(strconv.FormatFloat(rounded, 'g', -1, 64))
}

// Lower returns one of our own sentences with its first letter in lower case.
func Lower(s string) string { return strings.ToLower(s[:1]) + s[1:] }

// Upper returns one of our own phrases with its first letter in upper case.
func Upper(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

var identifier = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)+$`)

// Spaced returns an identifier such as first_visible_tick as words. Other text stays as it is.
func Spaced(s string) string {
	if !identifier.MatchString(s) {
		return s
	}
	parts := strings.Split(s, "_")
	for i, part := range parts {
		if part == "ulp" {
			parts[i] = "ULP"
		}
	}
	return strings.Join(parts, " ")
}

// Printable spells out the characters of s that would break a line, control a
// terminal or reorder the text around them.
func Printable(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) || r == '\u200C' || r == '\u200D' {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// ShellPath is [Shell] for a path, which must not look like a flag.
func ShellPath(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return Shell(path)
}

// Shell returns s as one word of a POSIX shell.
func Shell(s string) string {
	plain := func(r rune) bool {
		return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_./=:,+@", r))
	}
	if s != "" && strings.TrimFunc(s, plain) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Suggest returns "; the nearest is x" for the candidate that the fewest edits turn
// s into, or "" if none is near.
func Suggest(s string, candidates []string) string {
	best := ""
	typed := []rune(strings.ToLower(s[:min(len(s), 200)]))
	least := max(len(typed)/2, 2) + 1
	for _, c := range candidates {
		row := make([]int, len(typed)+1)
		for j := range row {
			row[j] = j
		}
		for _, r := range strings.ToLower(c) {
			diagonal := row[0]
			row[0]++
			for j, t := range typed {
				if r != t {
					diagonal++
				}
				diagonal, row[j+1] = row[j+1], min(diagonal, row[j+1]+1, row[j]+1)
			}
		}
		edits := row[len(typed)]
		if len(typed) > 2 && strings.Contains(strings.ToLower(c), string(typed)) {
			edits = min(edits, 2)
		}
		if edits < least {
			best, least = "; the nearest is "+c, edits
		}
	}
	return best
}

// Command returns a command line for a POSIX shell.
func Command(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = Shell(arg)
	}
	return strings.Join(quoted, " ")
}

// Letter names group i, from 0: A to Z, then A2.
func Letter(i int) string {
	if i < 26 {
		return string(rune('A' + i))
	}
	return fmt.Sprint(Letter(i%26), i/26+1)
}

// Sentences joins those that are not empty.
func Sentences(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(sentences), func(s string) bool { return s == "" }), " ")
}

// Significant rounds a number to so many digits.
func Significant(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // it was just formatted
	return rounded
}
