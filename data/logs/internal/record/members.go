package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/folder"
	"github.com/ulplab/ulplab/internal/words"
)

// Members is how the files of a folder are read into one [File], one after the other. Rows of one tick
// then meet in one frame, whichever file they are from.
type Members struct {
	Files []folder.File // so far; nil unless the file is a folder

	firstRow int64
	kinds    []string
	framed   bool // all members are
}

// IsFolder reports whether the file is made of several.
func (m *Members) IsFolder() bool { return m.Files != nil }

// HasRows reports whether the file has given a row. For a folder, that is its latest.
func (f *File) HasRows() bool { return f.Rows > f.firstRow }

// BeginMember has the rows that follow come from another file.
func (f *File) BeginMember(m folder.File) error {
	if f.IsFolder() {
		if err := f.endMember(); err != nil {
			return err
		}
		if m.Series != f.Files[len(f.Files)-1].Series {
			clear(f.ByName)
		}
	} else {
		f.framed, f.Order.inLanes = true, true
	}
	own := *f.Options
	own.StepInName = m.Step != ""
	f.Files, f.firstRow, f.series, f.Options, f.Traits = append(f.Files, m), f.Rows, m.Series, &own, Traits{}
	return nil
}

// endMember settles the end of a file that is not the last. That one's is left to the comparison with other runs.
func (f *File) endMember() error {
	e := f.Ending
	f.Ending = ending{}
	for i := 0; i < len(e.Held) && !e.Cut; i++ {
		e.Line.Open = false
		if err := f.Add(e.Line, e.Held[i]); err != nil {
			return err
		}
	}
	if name := f.Files[len(f.Files)-1].Name; e.Cut {
		f.Doubts = append(f.Doubts, name+" is cut off.")
	}
	f.closeMember()
	return nil
}

// closeMember keeps the lines of a file that has no row.
func (f *File) closeMember() {
	if !f.HasRows() && len(f.early) > 0 {
		f.Order.See(f.Order.Tick, data.World, -1, 0, f.Spool.Position()) // going on cannot fail
		f.Rows++
		f.addEarly()
	}
	addOnce(&f.kinds, f.Kind)
	f.framed = f.framed && f.Framed
}

// EndMembers follows the last file.
func (f *File) EndMembers() {
	f.closeMember()
	f.Kind = fmt.Sprintf("folder of %d files (%s)", len(f.Files), words.Some(f.kinds))
	f.Framed = f.framed
}

// placeInStep puts a row that its format has only counted at the step in its file's name. It is then known by its place.
func (f *File) placeInStep(r *Row) (err error) {
	r.Tick, err = f.Clock.Tick([]byte(cmp.Or(f.Files[len(f.Files)-1].Step, "0")))
	if f.Counting == data.ByRow && r.Entity == data.World {
		r.Entity = f.nextRow(r.Tick)
	}
	return err
}

// lineNumber returns a line of the latest member as a [data.Locator] gives it.
func (m *Members) lineNumber(line int64) int64 {
	return data.LineIn(max(len(m.Files)-1, 0), line)
}

// NameTick says where the ticks of a file without any come from, which in a folder is the name.
func (f *File) NameTick(counting data.Counting, source, note string) {
	f.Counting = counting
	if f.IsFolder() {
		source, note = "the file's name", ""
	}
	if source != "" {
		f.Sources.Add(&f.Sources.Tick, source)
	}
	if note != "" {
		f.Note("%s", note)
	}
}

// Counts returns what the ticks of the whole file stand for.
func (f *File) Counts() data.Counting {
	if f.IsFolder() {
		return data.Ticks
	}
	return f.Counting
}

// Names returns what to call the file, or each of a folder's.
func (f *File) Names() []string {
	if !f.IsFolder() {
		return []string{f.Path}
	}
	names := make([]string, len(f.Files))
	for i, m := range f.Files {
		names[i] = m.Path
		if f.Path != f.Source { // the folder has been given a name
			names[i] = f.Path + "/" + m.Name
		}
	}
	return names
}

// SourceOf returns where one of [File.Names] can be read again.
func (f *File) SourceOf(name string) string {
	if !f.IsFolder() {
		return f.Source
	}
	return f.Files[slices.Index(f.Names(), name)].Path
}
