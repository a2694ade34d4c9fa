package report

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/ulplab/ulplab/internal/markdown"
)

func (a Author) notesHTML() string {
	doc := markdown.WithoutHTML().Parse(a.Notes)
	for _, image := range markdown.Nodes[*ast.Image](doc) {
		link := ast.NewLink()
		link.Destination = image.Destination
		for image.HasChildren() {
			link.AppendChild(link, image.FirstChild())
		}
		if !link.HasChildren() {
			link.AppendChild(link, ast.NewString([]byte("image")))
		}
		image.Parent().ReplaceChild(image.Parent(), image, link)
	}
	return doc.HTML()
}

// notesMarkdown writes each < outside code in another way, so that another reader of Markdown finds no HTML either.
func (a Author) notesMarkdown() string {
	doc := markdown.WithoutHTML().Parse(a.Notes)
	spellings := map[int]string{} // by offset
	spell := func(from, to int, as string) {
		for i := from; i < to; i++ {
			if doc.Source[i] == '<' && (i-len(bytes.TrimRight(doc.Source[:i], `\`)))%2 == 0 {
				spellings[i] = as
			}
		}
	}
	for _, node := range markdown.Nodes[*ast.Text](doc) {
		if !node.IsRaw() {
			spell(node.Segment.Start, node.Segment.Stop, `\<`)
		}
	}
	for _, formula := range markdown.Nodes[*markdown.Formula](doc) {
		for _, line := range formula.TeX.Sliced(0, formula.TeX.Len()) {
			spell(line.Start, line.Stop, `\lt{}`)
		}
	}
	var out strings.Builder
	for i, b := range doc.Source {
		if as, isRespelled := spellings[i]; isRespelled {
			out.WriteString(as)
		} else {
			out.WriteByte(b)
		}
	}
	return strings.TrimSpace(out.String())
}
