package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
)

// Author is what a person adds to a report. A folder keeps it, for each later report there.
type Author struct {
	Title string `json:"title"`
	// Notes is Markdown. HTML in it stays text, and an image becomes a link, since a page loads nothing.
	Notes string `json:"notes"`
}

const (
	authorFile   = "author.json"
	authorFormat = 1
)

type storedAuthor struct {
	Format int `json:"ulplab_author_format"`
	Author
}

// LoadAuthor returns what a folder keeps, which may be nothing.
func LoadAuthor(dir string) (Author, error) {
	path := filepath.Join(dir, authorFile)
	text, err := textfile.Read(path, maxSourceBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return Author{}, nil
	}
	if err != nil {
		return Author{}, err
	}
	var stored storedAuthor
	err = json.Unmarshal(text, &stored)
	switch {
	case stored.Format > authorFormat:
		return Author{}, fmt.Errorf("%s was written by a newer ulplab: it has format %d, and this version reads format %d", path, stored.Format, authorFormat)
	case err != nil:
		return Author{}, fmt.Errorf("%s is damaged: %w", path, err)
	case stored.Format == 0: // another program's file
		return Author{}, nil
	}
	return stored.Author, nil
}

// Save keeps the title and the notes in a folder, in place of any that it has.
func (a Author) Save(dir string) error {
	path := filepath.Join(dir, authorFile)
	err := outdir.CheckOverwrite(path)
	if err != nil {
		return err
	}
	text, _ := json.Marshal(storedAuthor{authorFormat, a}) // strings always marshal
	return outdir.WriteFile(path, append(text, '\n'))
}

// withoutHTML returns a Markdown engine that lacks the parsers for HTML.
func withoutHTML() goldmark.Markdown {
	startsHTML := func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser() || p.Value == parser.NewRawHTMLParser()
	}
	return goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), startsHTML)...),
		parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), startsHTML)...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)))
}

// nodesOf returns the nodes of one kind, in the order of the text.
func nodesOf[N ast.Node](doc ast.Node) (nodes []N) {
	ast.Walk(doc, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		wanted, isWanted := node.(N)
		if isWanted && entering {
			nodes = append(nodes, wanted)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}

func (a Author) notesHTML() string {
	engine, source := withoutHTML(), []byte(a.Notes)
	doc := engine.Parser().Parse(text.NewReader(source))
	for _, image := range nodesOf[*ast.Image](doc) {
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
	var out strings.Builder
	engine.Renderer().Render(&out, source, doc) // a builder cannot fail
	return out.String()
}

// notesMarkdown escapes each < outside code, so that another reader of Markdown finds no HTML either.
func (a Author) notesMarkdown() string {
	source := []byte(a.Notes)
	isText := make([]bool, len(source))
	for _, node := range nodesOf[*ast.Text](withoutHTML().Parser().Parse(text.NewReader(source))) {
		for i := node.Segment.Start; i < node.Segment.Stop && !node.IsRaw(); i++ {
			isText[i] = true
		}
	}
	var out []byte
	for i, b := range source {
		if b == '<' && isText[i] && (i-len(bytes.TrimRight(source[:i], `\`)))%2 == 0 {
			out = append(out, '\\')
		}
		out = append(out, b)
	}
	return strings.TrimSpace(string(out))
}
