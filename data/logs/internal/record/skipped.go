package record

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data/logs/internal/lex"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
)

// Sources says where the ticks and entities came from.
type Sources struct {
	Lines    int64 // that gave something
	Examples []Line
	Tick     []string // the names or labels
	Entity   []string
}

func (s *Sources) Add(list *[]string, name string) {
	const most = 16
	if !slices.Contains(*list, name) && len(*list) < most {
		*list = append(*list, name)
	}
}

// Skipped is the lines that were left out for one reason.
type Skipped struct {
	Reason   string
	Lines    int64
	Examples []Line

	Worrying bool
}

// Line is the start of a line of a file.
type Line struct {
	Number int64
	Text   string
}

const mostExamples = 3

func exampleLine(l *lineio.Line) Line {
	const longest = 160
	return Line{l.Number, strings.ToValidUTF8(string(l.Text[:min(len(l.Text), longest)]), "?")}
}

// Reason is why a line is skipped.
type Reason uint8

const (
	NoLabels Reason = iota
	OnlyTick
	NoMatch
	AboveHeader
	NotARecord
	NoTickKey
	NoPayload
	CutOff
	// The user hears of these without asking.
	NoTickYet
	Garbled
	NotARow
	BrokenRecord
	reasons
)

var reasonTexts = [reasons]string{
	"no tick, checksum or entity's values", "a tick, but nothing to compare on the line", "no match for --pattern", "above the header",
	"not a JSON object", "an object without a tick", "an object with neither checksum nor entity", "cut off",
	"no tick is known for it", "its checksum is neither hexadecimal nor decimal", "not a row of the table", "broken JSON",
}

// performanceReport matches the lines in which LAMMPS says how long a run took, and how it shared the work.
var performanceReport = regexp.MustCompile(`^(Loop time of \S+ on \d+ procs|Performance: .*/(day|s)\b|\S+% CPU use with|Per MPI rank memory|` +
	`(Pair|Bond|Kspace|Neigh|Comm|Output|Modify|Reduce|Sync|Other) +\||(Nlocal|Nghost|Neighs|FullNghs): .* ave |Histogram:( \d+){10}$|` +
	`Total # of neighbors =|Ave neighs/atom =)`)

// Skip accounts for a line that gives no values.
func (f *File) Skip(l *lineio.Line, why Reason) {
	f.CountSkipped(l, why)
	switch {
	case len(l.Text) == 0 || why == CutOff:
	case why == NoMatch:
		f.Remarks.SetAside(lex.AsidePattern, l.Text)
	case why == NotARow && performanceReport.Match(l.Text):
		f.Remarks.SetAside("the report on performance", l.Text)
	default:
		f.remarkOther(l)
	}
}

func (f *File) CountSkipped(l *lineio.Line, why Reason) {
	if len(l.Text) == 0 {
		return
	}
	s := &f.Skipped[why]
	s.Lines++
	if len(s.Examples) < mostExamples {
		s.Reason, s.Worrying, s.Examples = reasonTexts[why], why >= NoTickYet, append(s.Examples, exampleLine(l))
	}
}
