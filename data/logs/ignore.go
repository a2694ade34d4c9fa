package logs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/lex"
	"github.com/ulplab/ulplab/internal/textfile"
)

// AddIgnoreFile adds the names in a file to MayIgnore. Line ends and commas
// part them, and a line that starts with # is a comment.
func (o *Options) AddIgnoreFile(path string) error {
	const maxBytes = 1 << 20
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return fmt.Errorf("--ignore-file: %w", err)
	}
	for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for name := range strings.SplitSeq(line, ",") {
			if name = strings.TrimSpace(name); name != "" {
				o.MayIgnore = append(o.MayIgnore, name)
			}
		}
	}
	o.IgnoreFiles = append(o.IgnoreFiles, path)
	return nil
}

// trimmed is a run without what the user has said to ignore, and with what they have called state marked so.
type trimmed struct {
	data.Stream
	ignore, values record.Names
	log            *data.Log
	keep           []int // the fields
	whole          bool  // every field is kept
	noChecksum     bool

	// hasKinds means that some name may take in only some kinds of line.
	hasKinds bool
	ignores  map[kindOfLine]bool
	tokens   []lex.Token

	frame   data.Frame
	columns []data.Column
	kept    [len(data.LineColumns)][]int // the lines of the source's frame
}

type kindOfLine struct {
	column data.LineColumn
	kind   lex.Kind
}

func trim(run data.Stream, o *record.Settings) data.Stream {
	if len(o.Ignore)+len(o.Values) == 0 {
		return run
	}
	info := run.Info()
	t := &trimmed{Stream: run, ignore: o.Ignore, values: o.Values, noChecksum: slices.Contains(o.Ignore, "checksum"), ignores: map[kindOfLine]bool{}}
	t.hasKinds = slices.ContainsFunc(o.Ignore, func(name string) bool { return strings.HasPrefix(name, "@") })
	for i, f := range info.Fields {
		if !o.Ignore.Cover(f.Name) {
			t.keep = append(t.keep, i)
		}
	}
	t.whole = len(t.keep) == len(info.Fields)
	if info.Log != nil {
		t.log = t.markState(*info.Log)
	}
	return t
}

// markState returns a log whose formats say what the user has.
func (t *trimmed) markState(log data.Log) *data.Log {
	formats := maps.Clone(log.Formats)
	names := slices.Collect(maps.Keys(formats))
	for _, c := range data.LineColumns {
		names = append(names, c.String())
	}
	for _, name := range names {
		format := formats[name]
		format.State = format.State || t.values.Cover(name) || format.Loose && t.values.Cover(data.OtherLines.String())
		formats[name] = format
		if t.ignore.Cover(name) {
			delete(formats, name)
		}
	}
	log.Formats, log.ShortTimes = formats, log.ShortTimes && !t.ignore.Cover(log.Clock.Noun())
	if t.noChecksum {
		log.ChecksumBits = 0
	}
	return &log
}

func (t *trimmed) Info() data.Info {
	info := t.Stream.Info()
	fields := []data.Field{}
	for _, i := range t.keep {
		fields = append(fields, info.Fields[i])
	}
	info.Fields, info.Log, info.Ignored = fields, t.log, slices.Concat(info.Ignored, t.ignore)
	info.Sparse = info.Sparse || slices.Contains(t.ignore, record.GapsName)
	return info
}

func (t *trimmed) Next() (*data.Frame, error) {
	f, err := t.Stream.Next()
	if err != nil {
		return nil, err
	}
	t.frame, t.columns = *f, t.columns[:0]
	if t.noChecksum {
		t.frame.Checksum = data.Digest{}
	}
	if !t.whole {
		for i := 0; i < len(t.keep) && f.HasState(); i++ {
			t.columns = append(t.columns, f.Columns[t.keep[i]])
		}
		t.frame.Columns, t.frame.Stored = t.columns, data.Hashes{} // the stored ones cover every field
	}
	if t.hasKinds && !f.Text.IsEmpty() || f.Text[data.Sequence] != "" {
		t.trimLines()
	}
	return &t.frame, nil
}

func (t *trimmed) trimLines() {
	for _, c := range data.LineColumns {
		lines := t.frame.Text.Lines(c)
		t.kept[c] = t.kept[c][:0]
		for i, line := range lines {
			if !t.ignoresLine(c, []byte(line)) {
				lines[len(t.kept[c])], t.kept[c] = line, append(t.kept[c], i)
			}
		}
		if len(t.kept[c]) < len(lines) {
			t.frame.Text[c] = strings.Join(lines[:len(t.kept[c])], "\n")
		}
	}
	if t.frame.Lines != nil {
		t.frame.Lines = keptLines{t.frame.Lines, t}
	}
}

func (t *trimmed) ignoresLine(c data.LineColumn, line []byte) bool {
	const mostKinds = 1 << 16
	if c == data.Sequence {
		of, text, isLine := data.SplitEntry(string(line))
		return t.ignore.Cover(c.String()) || isLine && t.ignoresLine(of, []byte(text)) || !isLine && t.ignore.Cover(text)
	}
	t.tokens = lex.Scan(t.tokens[:0], line)
	key := kindOfLine{c, lex.KindOf(line, t.tokens)}
	ignores, isKnown := t.ignores[key]
	if !isKnown {
		name := c.String() + ":" + lex.KindName(line, t.tokens)
		ignores = slices.ContainsFunc(t.ignore, func(ignored string) bool { return ignored[0] == '@' && record.Covers(ignored, name) })
	}
	if !isKnown && len(t.ignores) < mostKinds {
		t.ignores[key] = ignores
	}
	return ignores
}

// keptLines locates the lines that are left in a trimmed frame.
type keptLines struct {
	data.Locator
	of *trimmed
}

func (k keptLines) TextLine(c data.LineColumn, i int) int64 {
	return k.Locator.TextLine(c, k.of.kept[c][i])
}
