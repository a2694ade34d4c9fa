package ipynb

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"mime"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/ulplab/ulplab/internal/markdown"
	"github.com/ulplab/ulplab/internal/page"
	"github.com/ulplab/ulplab/internal/widget"
)

//go:embed page.css
var pageStyle string

// Page says how to render a notebook.
type Page struct {
	Title    string
	Dir      string // where the images of Markdown cells are looked for
	HideCode bool   // leave the code out, instead of offering to hide it

	renderer markdown.Renderer
}

var (
	colourCodes = regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]")
	imageTypes  = []string{"image/png", "image/jpeg", "image/gif", "image/svg+xml"}
)

// HTML returns the notebook as one page that needs no other file and no network.
func (n *Notebook) HTML(p Page) []byte {
	var out bytes.Buffer
	p.renderer = markdown.WithHTML()
	if !p.HideCode {
		out.WriteString(`<input type="checkbox" id="hide-code"><label for="hide-code">Hide the code</label>` + "\n")
	}
	for _, c := range n.Cells {
		switch {
		case c.Type == Markdown:
			p.markdown(&out, string(c.Source), c.Attachments)
		case c.Type == Raw:
			pre(&out, "raw", string(c.Source))
		case !p.HideCode && c.Source != "":
			pre(&out, "code", string(c.Source))
		}
		for _, o := range c.Outputs {
			p.output(&out, o)
		}
	}
	return page.HTML(p.Title, pageStyle, out.String())
}

func pre(out *bytes.Buffer, class, s string) {
	fmt.Fprintf(out, "<pre class=%q tabindex=\"0\">\n%s</pre>\n", class, html.EscapeString(colourCodes.ReplaceAllString(s, "")))
}

func (p Page) output(out *bytes.Buffer, o *Output) {
	switch image := imageURL(o.Data); {
	case o.Stream != "":
		pre(out, o.Stream, string(o.Text))
	case o.Traceback != nil:
		pre(out, "stderr", strings.Join(o.Traceback, "\n"))
	case o.Data["text/html"] != nil:
		fmt.Fprintf(out, "<div class=\"output\">%s</div>\n", strings.ReplaceAll(Content(o.Data, "text/html"), widget.Script(), ""))
	case o.Data["text/markdown"] != nil:
		p.markdown(out, Content(o.Data, "text/markdown"), nil)
	case o.Data["text/latex"] != nil:
		p.markdown(out, Content(o.Data, "text/latex"), nil)
	case image != "":
		fmt.Fprintf(out, "<img alt=\"%s\" src=\"%s\">\n", html.EscapeString(Content(o.Data, "text/plain")), html.EscapeString(image))
	default:
		pre(out, "stdout", cmp.Or(Content(o.Data, "text/plain"), Content(o.Data, "application/json")))
	}
}

func imageURL(bundle map[string]json.RawMessage) string {
	for _, kind := range imageTypes {
		content := Content(bundle, kind)
		if strings.HasPrefix(strings.TrimSpace(content), "<") { // SVG is stored as text
			content = base64.StdEncoding.EncodeToString([]byte(content))
		}
		if content != "" {
			return "data:" + kind + ";base64," + strings.Join(strings.Fields(content), "")
		}
	}
	return ""
}

func (p Page) markdown(out *bytes.Buffer, source string, attachments map[string]Metadata) {
	doc := p.renderer.Parse(source)
	for _, image := range markdown.Nodes[*ast.Image](doc) {
		image.Destination = []byte(cmp.Or(p.inline(string(image.Destination), attachments), string(image.Destination)))
	}
	out.WriteString(doc.HTML())
}

// inline returns an attached or local image as a data URL, or "".
func (p Page) inline(link string, attachments map[string]Metadata) string {
	if plain, err := url.PathUnescape(link); err == nil {
		link = plain
	}
	if name, ok := strings.CutPrefix(link, "attachment:"); ok {
		return imageURL(attachments[name])
	}
	kind := mime.TypeByExtension(filepath.Ext(link))
	if !slices.Contains(imageTypes, kind) {
		return ""
	}
	if !filepath.IsAbs(link) {
		link = filepath.Join(p.Dir, link)
	}
	raw, err := os.ReadFile(link)
	if err != nil {
		return ""
	}
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(raw)
}
