// Package arrays makes a run of files of arrays. One dimension gives the ticks, each variable is a field, and each
// of its cells an entity. docs/arrays.md has the rules.
package arrays

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/arrayfile"
	"github.com/ulplab/ulplab/data/logs/internal/folder"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/words"
)

// Member is a file of arrays. Its place in a folder is zero if it stands alone.
type Member struct {
	folder.File
	*arrayfile.Dataset
}

// Source is the arrays of a file or a folder, with their ticks worked out. It keeps no file open.
type Source struct {
	// File has no rows. It has the clock and the findings, so that arrays are lined up as logs are.
	File *record.File

	pieces   []*piece // by their first tick
	fields   []*field
	byName   map[string]*field
	isFolder bool
	isCut    bool
}

// piece is arrays that share their ticks: those of one file, or of .npy files with the same numbers in their names.
type piece struct {
	folder.File
	variables []*variable
	timeline
}

// variable is an array of a piece.
type variable struct {
	*arrayfile.Variable
	name  string // with that of its series
	axis  int    // of the ticks, or [arrayfile.Whole]
	field *field // nil if it is ignored
	fill  *data.Value
}

// NewSource fills in f, which is empty. The error may be a [record.StyleError].
func NewSource(ctx context.Context, f *record.File, members []Member) (*Source, error) {
	s := &Source{File: f, byName: map[string]*field{}, isFolder: len(members) > 1}
	var kinds []string
	for _, m := range members {
		s.addMember(m)
		if !slices.Contains(kinds, m.Kind) {
			kinds = append(kinds, m.Kind)
		}
	}
	f.Kind = kinds[0]
	if s.isFolder {
		f.Kind = fmt.Sprintf("folder of %d files (%s)", len(members), words.Some(kinds))
	}
	if err := s.findTicks(ctx); err != nil {
		return nil, err
	}
	for _, p := range s.pieces {
		if err := s.addFields(p); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(s.pieces, func(a, b *piece) int { return cmp.Compare(a.tick(0), b.tick(0)) })
	switch {
	case slices.ContainsFunc(s.fields, (*field).hasValues):
		return s, nil
	case len(f.IgnoredText) > 0:
		return nil, errors.New("--ignore leaves nothing of it to compare")
	}
	return nil, errors.New(strings.TrimSpace("it has no array to compare. " + strings.Join(f.Doubts[:min(len(f.Doubts), 2)], " ")))
}

func (s *Source) addMember(m Member) {
	p := &piece{File: m.File}
	isBare := len(m.Variables) == 1 && m.Variables[0].Name == ""
	if n := len(s.pieces); n > 0 && isBare && s.pieces[n-1].takesBare(m.File) {
		p = s.pieces[n-1]
	} else {
		s.pieces = append(s.pieces, p)
	}
	for _, v := range m.Variables {
		p.variables = append(p.variables, &variable{Variable: v, name: p.distinct(fieldName(m.Series, v.Name))})
	}
	s.describe(m)
}

func (p *piece) takesBare(f folder.File) bool {
	return p.Step == f.Step && p.Piece == f.Piece && len(p.variables) > 0 && p.variables[0].Name == ""
}

func fieldName(series, variable string) string {
	name := cmp.Or(strings.Trim(series+"."+variable, "."), "value")
	return words.Printable(name)
}

// distinct numbers a name that the piece has already.
func (p *piece) distinct(name string) string {
	if slices.ContainsFunc(p.variables, func(v *variable) bool { return v.name == name }) {
		return p.distinct(name + " #2")
	}
	return name
}

// describe notes what a file has beside its values, and what is wrong with it.
func (s *Source) describe(m Member) {
	const mostInBanner = 10_000
	f, subject := s.File, "It"
	if s.isFolder {
		subject = m.Name
	}
	for _, u := range m.Unread {
		if name := fieldName(m.Series, u.Name); !f.IgnoresText(name) && !slices.Contains(f.Settling, name) {
			f.Doubts, f.Settling = append(f.Doubts, fmt.Sprintf("%s was not read, since it has %s.", name, u.What)), append(f.Settling, name)
		}
	}
	if m.Cut {
		s.isCut = true
		f.Note("%s is cut off. The records before that were read.", subject)
	}
	if m.Stray > 0 {
		f.Doubts = append(f.Doubts, fmt.Sprintf("%s has %s after its arrays, which were not read. It may have been appended to, or not closed.", subject, words.Count(m.Stray, "byte")))
	}
	list := func(owner string, attributes []arrayfile.Attribute) {
		for _, a := range attributes[:min(len(attributes), mostInBanner-len(f.Banner))] {
			text := fmt.Sprintf("%s:%s = %.500s", owner, a.Name, a.Value)
			f.Banner = append(f.Banner, data.Line{Text: words.Printable(text)})
		}
	}
	list(m.Name, m.Attributes)
	for _, v := range m.Variables {
		list(fieldName(m.Series, v.Name), v.Attributes)
	}
}

// Column is what Inspect shows of a field.
type Column struct{ Name, Reading string }

// Columns describes the variables.
func (s *Source) Columns() (list []Column) {
	for _, f := range s.fields {
		if !f.hasValues() {
			continue
		}
		reading := fmt.Sprintf("%s, %s", f.Type, shapeOf(f.first.slice(0).Shape()))
		if f.isStatic {
			reading += ", once"
		}
		if f.format.Looks != "" && !f.format.State {
			reading += fmt.Sprintf("; a difference in it is doubtful (%s)", f.format.Looks)
		}
		list = append(list, Column{f.Name, reading})
	}
	return list
}

func (v *variable) slice(index int64) arrayfile.Slice {
	return arrayfile.Slice{Variable: v.Variable, Axis: v.axis, Index: index}
}

func shapeOf(dims []arrayfile.Dim) data.Shape {
	shape := make(data.Shape, len(dims))
	for i, d := range dims {
		shape[i] = data.Axis{Name: baseName(d.Name), Len: d.Len}
	}
	return shape
}

// baseName returns a name without the groups that it is in.
func baseName(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }
