package report

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
)

// forSending returns a copy of the report with only the public form of each section, and with ~ for the home folder.
func (r *Report) forSending() *Report {
	public := *r
	if r.IncludePrivate {
		return &public
	}
	public.Summary, public.Sections = r.Summary.public(), nil
	for _, s := range r.Sections {
		if s = s.public(); !reflect.ValueOf(s).IsZero() {
			public.Sections = append(public.Sections, s)
		}
	}
	return public.withoutHome()
}

func (s Section) public() Section {
	if s.Public != nil {
		return *s.Public
	}
	return s
}

// withoutHome goes through the report's JSON, which has every text of it but the author's own.
func (r *Report) withoutHome() *Report {
	home, _ := os.UserHomeDir() // without one there is none to hide
	home = filepath.Clean(home)
	if !filepath.IsAbs(home) || filepath.Dir(home) == home {
		return r
	}
	spellings := []string{home}
	if real, err := filepath.EvalSymlinks(home); err == nil {
		spellings = []string{real, home}
	}
	for i, path := range spellings {
		quoted, _ := json.Marshal(path) // a string always marshals
		spellings[i] = regexp.QuoteMeta(string(quoted[1 : len(quoted)-1]))
	}
	inText := regexp.MustCompile(`(?:` + strings.Join(spellings, "|") + `)([^\pL\pN_-])`)
	text, _ := json.Marshal(r) // a report is made to be stored so
	if !inText.Match(text) {
		return r
	}
	hidden := &Report{Author: r.Author, Formats: r.Formats}
	json.Unmarshal(inText.ReplaceAll(text, []byte("~$1")), hidden) // it was just written
	return hidden
}
