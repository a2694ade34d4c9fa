package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
)

const maxNotesBytes = 4 << 20

// authorFlags add a person's own title and notes to a report, and what it leaves out as private.
type authorFlags struct {
	report.Author
	set            *pflag.FlagSet
	includePrivate bool
}

// notesFile reads its file at once, so that a wrong name is found before anything runs.
type notesFile struct{ notes *string }

func (notesFile) String() string { return "" }
func (notesFile) Type() string   { return "file" }

func (f notesFile) Set(path string) error {
	text, err := textfile.Read(path, maxNotesBytes)
	if err != nil {
		return err
	}
	*f.notes = string(text)
	return report.Author{Notes: *f.notes}.Validate()
}

func addAuthor(cmd *cobra.Command) *authorFlags {
	f := &authorFlags{set: cmd.Flags()}
	f.set.StringVar(&f.Title, "title", "", "your own title for the report")
	f.set.Var(notesFile{&f.Notes}, "notes", "a Markdown file of your own text for the report")
	f.set.BoolVar(&f.includePrivate, "include-private", false, "put commands, error output, host names and the home folder's path into the report")
	return f
}

func (f *authorFlags) given() bool { return f.set.Changed("title") || f.set.Changed("notes") }

// needs returns an error if there will be no report to add them to.
func (f *authorFlags) needs(flag, value string) error {
	if f.given() && value == "" {
		return errors.New("--title and --notes are for the report, so they need --" + flag)
	}
	return nil
}

// keepIn stores what was given in a folder, beside what was not.
func (f *authorFlags) keepIn(dir string) error {
	if !f.given() {
		return nil
	}
	author, err := report.LoadAuthor(dir)
	if err != nil {
		return err
	}
	if f.set.Changed("title") {
		author.Title = f.Title
	}
	if f.set.Changed("notes") {
		author.Notes = f.Notes
	}
	return author.Save(dir)
}

// addTo writes a folder's report again, if there is something to add.
func (f *authorFlags) addTo(dir string, doc func() *report.Report) error {
	err := f.keepIn(dir)
	if err != nil || !f.given() && !f.includePrivate {
		return err
	}
	full := doc()
	full.IncludePrivate = f.includePrivate
	return full.WriteDir(dir)
}

// pageFlags ask for a report as one file.
type pageFlags struct {
	path string
	*authorFlags
}

func addReport(cmd *cobra.Command) *pageFlags {
	f := new(pageFlags)
	cmd.Flags().Var(pagePath{path{"report", "file", &f.path}}, "report", "write an HTML report with charts")
	f.authorFlags = addAuthor(cmd)
	return f
}

func (f *pageFlags) check() error {
	return errors.Join(f.needs("report", f.path), outdir.CheckOverwrite(f.path))
}

func (f *pageFlags) save(doc *report.Report) error {
	if f.path == "" {
		return nil
	}
	doc.Author, doc.IncludePrivate = f.Author, f.includePrivate
	return doc.SaveHTML(f.path)
}
