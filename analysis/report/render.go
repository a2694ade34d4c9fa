package report

import (
	_ "embed"
	"fmt"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/prose"
)

//go:embed page.css
var pageStyle string

const pageFormat = outdir.HTMLStart + `<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>
%s</style>
</head>
<body>
%s</body>
</html>
`

// addText adds what comes before the section's charts.
func (s Section) addText(d *prose.Doc, level int) {
	d.Heading(level, s.Title)
	d.Paragraphs(s.Text...)
	d.Tables(s.Tables...)
	d.List(s.Notes...)
}

// Text returns the report for a terminal. It leaves out the charts, commands
// and appendices, and the warnings, which belong on standard error.
func (r *Report) Text() string {
	var d prose.Doc
	d.Title(1, r.Title)
	for _, s := range r.sections() {
		if !s.Appendix {
			s.addText(&d, 2)
		}
	}
	return d.String()
}

// HTML returns the report as one page that needs no other file and no network.
func (r *Report) HTML() ([]byte, error) {
	figures, err := r.figures()
	if err != nil {
		return nil, err
	}
	return r.page(figures), nil
}

func (r *Report) page(figures [][]figure) []byte {
	var d prose.Doc
	d.Title(1, r.Title)
	d.Warnings(r.Warnings...)
	for i, s := range r.sections() {
		s.addText(&d, 2)
		for _, f := range figures[i] {
			d.Image(f.PNG, f.Alt)
		}
		d.Commands(s.Commands...)
	}
	return fmt.Appendf(nil, pageFormat, prose.Escape(r.Title), pageStyle, d.HTML())
}

// MIME renders the report's text for a notebook cell.
func (r *Report) MIME() map[string][]byte {
	var d prose.Doc
	r.addHead(&d)
	for _, s := range r.sections() {
		s.addText(&d, 4)
	}
	return d.MIME()
}

// MIMEParts renders the report for a notebook cell, with each chart as an
// output of its own.
func (r *Report) MIMEParts() (parts []map[string][]byte) {
	d := new(prose.Doc)
	r.addHead(d)
	flush := func() {
		if d.HTML() != "" {
			parts, d = append(parts, d.MIME()), new(prose.Doc)
		}
	}
	for _, s := range r.sections() {
		s.addText(d, 4)
		for _, c := range s.Charts {
			flush()
			parts = append(parts, c.MIME())
		}
		d.Commands(s.Commands...)
	}
	flush()
	return parts
}

func (r *Report) addHead(d *prose.Doc) {
	if r.Title != "" {
		d.Title(3, r.Title)
	}
	d.Warnings(r.Warnings...)
}

// MIME renders the section's text for a notebook cell.
func (s Section) MIME() map[string][]byte { return (&Report{Summary: s}).MIME() }

// MIMEParts is [Report.MIMEParts] for one section.
func (s Section) MIMEParts() []map[string][]byte { return (&Report{Summary: s}).MIMEParts() }
