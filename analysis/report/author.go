package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
)

// Author is what a person adds to a report. A folder keeps it, for each later report there.
type Author struct {
	Title string `json:"title"`
	// Notes is Markdown, with TeX formulas. HTML in it stays text, and an image becomes a link, since a page loads nothing.
	Notes string `json:"notes"`
}

// Validate returns an error if the notes are not text, which a page could show only garbled.
func (a Author) Validate() error {
	number := 0
	for line := range strings.Lines(a.Notes) {
		number++
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return fmt.Errorf("the notes are not valid UTF-8 text, from line %d on; save them as UTF-8", number)
		}
	}
	return nil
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
	err := cmp.Or(a.Validate(), outdir.CheckOverwrite(path))
	if err != nil {
		return err
	}
	text, _ := json.Marshal(storedAuthor{authorFormat, a}) // strings always marshal
	return outdir.WriteFile(path, append(text, '\n'))
}
