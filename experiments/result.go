package experiments

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
	"github.com/ulplab/ulplab/internal/words"
)

// Result is what a job measured.
type Result struct {
	// The job fills these in; each is optional.
	Title              string
	PageTitle, Finding string // as in [report.Report]
	Metrics            []Metric
	Warnings           []string
	Summary            report.Section
	Sections           []report.Section
	Command            string          // reproduces the result
	Details            json.RawMessage // an object, whose keys join the result's JSON

	// A sweep keeps these too.
	Outcome  string      // a word for how the run ended, by which runs are counted
	Checksum data.Digest // of results that every host should reproduce
	Curve    *Curve
	LastTick analysis.Tick // that was compared. An event that never happened may have come after it
	Clock    data.Clock    // what the ticks of the metrics and the curve stand for
	Notes    []string      // on how it was measured; a sweep's report counts the jobs that have each
	Private  []string      // more notes, which may quote a program's arguments or output, and so are not for a report
	// Launched is what the job's runs used, if they were programs.
	Launched *launch.Account
	// Repeatable means that every metric is the same each time, so that a repeat
	// is not a new sample.
	Repeatable bool

	// Running fills these in. Provenance stays if the job has set it.
	Experiment string
	Params     data.Params
	Provenance data.Provenance
	Dir        string // where it was written, or ""
}

// Metric is one number of a result.
type Metric struct {
	Name, Help string
	Value      float64 // NaN if the metric has no value
	// Tick means that it counts ticks to an event. Having no value then means that
	// the event did not happen, which statistics rank after every tick.
	Tick bool
	// Time means, beside Tick, that it gives the event's simulated time in place of its tick.
	Time bool
	// Gap is how much earlier than Value the event may have come, since the ticks before that were not compared.
	Gap float64
	// Quantity means that it is no yes or no, so that it has a median even if it is always 0 or 1.
	Quantity bool
	// Unknown means that it has no value because it could not be measured. Statistics
	// leave such a job out, and count it.
	Unknown bool
	// Err is set in what is returned for a name that no metric has. It lists the names.
	Err error
}

// TickMetric returns a metric for a tick that may not exist.
func TickMetric(name, help string, t analysis.Tick) Metric {
	if !t.OK {
		return Metric{Name: name, Help: help, Value: math.NaN(), Tick: true}
	}
	return Metric{Name: name, Help: help, Value: float64(t.N), Tick: true}
}

// MomentMetric is [TickMetric] for an event that may have come between two of the ticks that were compared.
func MomentMetric(name, help string, when analysis.Moment) Metric {
	m := TickMetric(name, help, when.Tick)
	m.Gap = float64(when.Gap())
	return m
}

// InTime returns the name of the metric that gives in simulated time what another gives in ticks, or "".
func InTime(metric string) string {
	if event, ok := strings.CutSuffix(strings.TrimSuffix(metric, "s"), "_tick"); ok {
		return event + "_time"
	}
	return ""
}

// AddTimes gives each metric in ticks a second one in time, if the runs go by times.
func (r *Result) AddTimes() {
	if r.Clock.Counting != data.Times {
		return
	}
	for _, m := range r.Metrics {
		m.Name, m.Time = InTime(m.Name), m.Tick
		m.Value = words.Significant(m.Value/math.Pow10(r.Clock.Decimals), 15)
		m.Gap /= math.Pow10(r.Clock.Decimals)
		if m.Name != "" {
			r.Metrics = append(r.Metrics, m)
		}
	}
}

// OK reports whether the metric has a value.
func (m Metric) OK() bool { return !math.IsNaN(m.Value) && !math.IsInf(m.Value, 0) }

// String returns the value, "none", "unknown", or the text of Err.
func (m Metric) String() string {
	if m.Err != nil {
		return m.Err.Error()
	}
	if m.Unknown {
		return "unknown"
	}
	if !m.OK() {
		return "none"
	}
	text, _ := json.Marshal(m.Value) // finite numbers always marshal
	return string(text)
}

// Metric returns the metric with a given name, or else an [UnknownMetric].
func (r *Result) Metric(name string) Metric {
	var known []string
	for _, m := range r.Metrics {
		if m.Name == name {
			return m
		}
		known = append(known, m.Name)
	}
	return UnknownMetric(name, known)
}

// UnknownMetric returns a metric with no value, whose Err lists the known names.
func UnknownMetric(name string, known []string) Metric {
	err := fmt.Errorf("there is no metric %q; there are %s", name, cmp.Or(strings.Join(known, ", "), "none"))
	return Metric{Name: name, Value: math.NaN(), Err: err}
}

// Report returns the result as a document, with its metrics and provenance.
func (r *Result) Report() *report.Report {
	doc := &report.Report{Title: cmp.Or(r.Title, r.Experiment), PageTitle: r.PageTitle, Finding: r.Finding, Warnings: r.Warnings, Summary: r.Summary}
	doc.Summary.Notes = slices.Concat(r.Summary.Notes, r.Notes)
	if len(r.Metrics) > 0 {
		metrics := report.Table{Columns: []string{"metric", "value", "meaning"}}
		for _, m := range r.Metrics {
			if m.Gap > 0 && m.OK() {
				m.Help += ", at the latest"
			}
			if isInTimeToo := r.Clock.Counting == data.Times && r.Metric(InTime(m.Name)).Err == nil; !isInTimeToo {
				metrics.Add(m.Name, m.String(), m.Help)
			}
		}
		doc.Summary.Tables = append([]report.Table{metrics}, doc.Summary.Tables...)
	}
	if len(r.Private) > 0 {
		doc.Summary.Public = new(doc.Summary)
		doc.Summary.Notes = slices.Concat(doc.Summary.Notes, r.Private)
	}
	origin := report.Section{Title: "How and where this was run", Appendix: true, Tables: []report.Table{report.ProvenanceTable(r.Provenance)}}
	if len(r.Params) > 0 {
		origin.Tables[0].Add("Parameters", r.Params.String())
	}
	if r.Launched != nil { // the command has the program's arguments
		origin.Public = new(origin)
	}
	if r.Command != "" {
		origin.Say("The command below runs this again.")
		origin.Commands = []string{r.Command}
	}
	doc.Sections = append(slices.Clone(r.Sections), origin)
	return doc
}

// MIME renders the result's text for a notebook cell.
func (r *Result) MIME() map[string][]byte { return r.Report().MIME() }

// MIMEParts renders the result for a notebook cell, with its charts.
func (r *Result) MIMEParts() []map[string][]byte { return r.Report().MIMEParts() }

// MarshalJSON writes one flat object: the metrics, null where they have no
// value, then the details, warnings, parameters and provenance.
func (r *Result) MarshalJSON() ([]byte, error) {
	var metrics [][]byte
	for _, m := range r.Metrics {
		name, _ := json.Marshal(m.Name) // a string always marshals
		value := "null"
		if m.OK() {
			value = m.String()
		}
		metrics = append(metrics, fmt.Appendf(nil, "{%s:%s}", name, value))
	}
	rest, err := json.Marshal(struct {
		Warnings   []string        `json:"warnings"`
		Experiment string          `json:"experiment"`
		Params     data.Params     `json:"params"`
		Provenance data.Provenance `json:"provenance"`
	}{append([]string{}, r.Warnings...), r.Experiment, r.Params, r.Provenance})
	return mergeObjects(append(metrics, r.Details, rest)...), err
}

func mergeObjects(objects ...[]byte) []byte {
	var members [][]byte
	for _, o := range objects {
		o = bytes.TrimSpace(o)
		if len(o) > 2 {
			members = append(members, o[1:len(o)-1])
		}
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}

const (
	resultFile   = "result.json"
	resultFormat = 1
)

// contents is what result.json has beyond the result's own JSON.
type contents struct {
	Format int      `json:"ulplab_result_format"`
	Files  []string `json:"files"`
}

// write fills dir, which is to replace r.Dir. The author's title and notes carry over.
func (r *Result) write(dir string) (err error) {
	doc := r.Report()
	doc.Author, err = report.LoadAuthor(r.Dir)
	if err == nil {
		err = cmp.Or(doc.WriteDir(dir), doc.SaveSource(dir))
	}
	if err != nil {
		return err
	}
	files, err := outdir.Files(dir)
	if err != nil {
		return err
	}
	own, err := json.Marshal(r)
	if err != nil {
		return err
	}
	listing, _ := json.Marshal(contents{resultFormat, files}) // strings always marshal
	var text bytes.Buffer
	if err := json.Indent(&text, mergeObjects(own, listing), "", "  "); err != nil {
		return err
	}
	return outdir.WriteFile(filepath.Join(dir, resultFile), append(text.Bytes(), '\n'))
}

var resultFolder = outdir.Kind{Name: "result", Marker: resultFile, Owned: func(dir string) ([]string, error) {
	var c contents
	if text, err := textfile.Read(filepath.Join(dir, resultFile), 64<<20); err != nil || json.Unmarshal(text, &c) != nil || c.Format == 0 {
		return nil, nil
	}
	if c.Format > resultFormat {
		return nil, fmt.Errorf("%s was written by a newer ulplab, so it will not be replaced", dir)
	}
	return c.Files, nil
}}
