package report

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
)

// The files of a report in a folder.
const (
	HTMLFile     = "report.html"
	MarkdownFile = "report.md"
	SourceFile   = "report.json"

	figureDir = "figures"
)

const (
	sourceFormat   = 1
	maxSourceBytes = 256 << 20
)

// WriteDir writes the page, the Markdown and its figures into dir. It refuses to replace
// a file that ulplab did not write. A report with no Author gets the one that dir keeps.
func (r *Report) WriteDir(dir string) (err error) {
	signed := r.forSending()
	if r.Author == (Author{}) {
		signed.Author, err = LoadAuthor(dir)
	} else {
		err = r.Author.Save(dir)
	}
	if err != nil {
		return err
	}
	files, err := signed.files()
	for i := 0; i < len(files) && err == nil; i++ {
		err = outdir.CheckOverwrite(filepath.Join(dir, files[i].name))
	}
	for i := 0; i < len(files) && err == nil; i++ {
		err = outdir.WriteFile(filepath.Join(dir, files[i].name), files[i].content)
	}
	return err
}

type file struct {
	name    string
	content []byte
}

func (r *Report) files() ([]file, error) {
	formats := append([]chart.Format{chart.PNG}, r.Formats...)
	figures, err := r.figures(formats...)
	if err != nil {
		return nil, err
	}
	files := []file{{MarkdownFile, r.markdown(figures)}, {HTMLFile, r.page(figures)}}
	for _, f := range slices.Concat(figures...) {
		for i, format := range formats {
			files = append(files, file{f.file(format), f.images[i]})
		}
	}
	return files, nil
}

// SaveHTML writes the page alone. It refuses to replace a file that ulplab did not write.
func (r *Report) SaveHTML(path string) error {
	if err := outdir.CheckOverwrite(path); err != nil {
		return err
	}
	page, err := r.HTML()
	if err != nil {
		return err
	}
	return outdir.WriteFile(path, page)
}

type source struct {
	Format int `json:"format"`
	*Report
}

// SaveSource writes the report itself, as JSON, into dir.
func (r *Report) SaveSource(dir string) error {
	text, err := json.Marshal(source{sourceFormat, r.forSending()})
	if err != nil {
		return err
	}
	return outdir.WriteFile(filepath.Join(dir, SourceFile), append(text, '\n'))
}

// LoadSource reads what [Report.SaveSource] wrote.
func LoadSource(dir string) (*Report, error) {
	path := filepath.Join(dir, SourceFile)
	text, err := textfile.Read(path, maxSourceBytes)
	if err != nil {
		return nil, err
	}
	s := source{Report: new(Report)}
	err = json.Unmarshal(text, &s)
	switch {
	case s.Format > sourceFormat:
		return nil, fmt.Errorf("%s was written by a newer ulplab: it has format %d, and this version reads format %d", path, s.Format, sourceFormat)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	case s.Format != sourceFormat:
		return nil, fmt.Errorf("%s is not a ulplab report", path)
	}
	return s.Report, nil
}
