package lineio

import (
	"bytes"
	"regexp"
)

// richText matches the tags with which Unity and Unreal colour a line.
var richText = regexp.MustCompile(`</?(?:[biu]|color|size|mark)(?:=[^<>]*)?>|</>`)

// codeFence matches the lines that stand around a log which was pasted into Markdown.
var codeFence = regexp.MustCompile("^```[a-z]*$")

// dropMarkup removes colour codes and rich text tags.
func dropMarkup(text []byte) []byte {
	text = dropEscapes(text)
	if bytes.Contains(text, []byte("</")) {
		return richText.ReplaceAll(text, nil)
	}
	return text
}

func hasMarkup(text []byte) bool {
	return bytes.IndexByte(text, 0x1B) >= 0 || bytes.Contains(text, []byte("</"))
}

// dropEscapes removes a terminal's control sequences, in place.
func dropEscapes(text []byte) []byte {
	out := text[:0]
	for {
		i := bytes.IndexByte(text, 0x1B)
		if i < 0 {
			return append(out, text...)
		}
		out, text = append(out, text[:i]...), text[i+1:]
		n := 1
		switch {
		case len(text) == 0:
		case text[0] == '[':
			for n < len(text) && text[n] < '@' {
				n++
			}
			n++
		case text[0] == ']': // a title or link, up to a BEL or the next ESC
			for n < len(text) && text[n] != 7 && text[n] != 0x1B {
				n++
			}
			if n < len(text) && text[n] == 7 {
				n++
			}
		case text[0] == '(':
			n++
		}
		text = text[min(n, len(text)):]
	}
}
