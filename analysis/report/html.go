package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"

	"github.com/ulplab/ulplab/internal/words"
)

//go:embed page.html
var pageSource string

var pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
	"text": words.Printable,
	"image": func(png []byte) template.URL {
		return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png))
	},
	"prose": func(cell string) bool { return len(cell) > 24 },
}).Parse(pageSource))

// HTML returns the report as one page that needs no other file and no network.
func (r *Report) HTML() ([]byte, error) {
	figures, err := r.figures()
	if err != nil {
		return nil, err
	}
	return r.html("page", figures)
}

func (r *Report) html(name string, figures [][]figure) ([]byte, error) {
	var out bytes.Buffer
	err := pageTemplate.ExecuteTemplate(&out, name, struct {
		*Report
		Signature string
		All       []Section
		Figures   [][]figure
	}{r, signature, r.sections(), figures})
	return out.Bytes(), err
}
