package report

import (
	"github.com/ulplab/ulplab/analysis/internal/prose"
)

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
