package widget

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// PrintStyle returns the CSS variables with which a page fits a table on A4. The text shrinks until the longest word of
// each column has room, since a number that is broken reads as two. Only where that would be too small are words broken.
func PrintStyle(rows [][]string) string {
	const paperWidth, usualSize, leastSize = 480, 8, 4.5 // points, within the margins and the indent of notes
	const letter, padding = 0.75, 0.6                    // ems; the letter is a bold capital of a wide font
	var longest []int
	for _, row := range rows {
		longest = append(longest, make([]int, max(len(row)-len(longest), 0))...)
		for i, cell := range row {
			for word := range strings.FieldsSeq(cell) {
				longest[i] = max(longest[i], utf8.RuneCountInString(word))
			}
		}
	}
	ems := 0.0
	for _, letters := range longest {
		ems += float64(letters)*letter + padding
	}
	if paperWidth/ems < leastSize {
		return "--print-size:6pt"
	}
	return fmt.Sprintf("--print-size:%.1fpt;--print-wrap:normal", min(paperWidth/ems, usualSize))
}
