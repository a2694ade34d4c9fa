package widget

import (
	"fmt"
	"strings"
	"unicode"
)

// PrintStyle returns the CSS variables with which a page fits a table on A4. The text shrinks until the longest word of
// each column has room, since a number that is broken reads as two. Only where that would be too small are words broken.
func PrintStyle(rows [][]string) string {
	const paperWidth, usualSize, leastSize = 480, 8, 4.5 // points, within the margins and the indent of notes
	const padding = 0.6                                  // ems
	var widest []float64
	for _, row := range rows {
		widest = append(widest, make([]float64, max(len(row)-len(widest), 0))...)
		for i, cell := range row {
			for word := range strings.FieldsSeq(cell) {
				widest[i] = max(widest[i], widthOf(word))
			}
		}
	}
	ems := 0.0
	for _, width := range widest {
		ems += width + padding
	}
	if paperWidth/ems < leastSize {
		return "--print-size:6pt"
	}
	return fmt.Sprintf("--print-size:%.1fpt;--print-wrap:normal", min(paperWidth/ems, usualSize))
}

// widthOf returns the ems that a word takes in a wide font, such as DejaVu Sans.
func widthOf(word string) (ems float64) {
	const small, capital = 0.66, 0.8
	for _, r := range word {
		if r > unicode.MaxASCII || unicode.IsUpper(r) {
			ems += capital
		} else {
			ems += small
		}
	}
	return ems
}
