package sweep

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/outdir"
)

// Each process appends the jobs that it finishes to a journal of its own, so
// writers never meet, even on a shared file system. A line is a CRC-32 and then
// JSON. One that a kill cut short fails its CRC, and its job is run again.
const journalDir = "jobs"

// record is one finished job.
type record struct {
	ID         string             `json:"job"`
	Time       int64              `json:"unix_ns"`
	Host       string             `json:"host"`
	Traces     Traces             `json:"traces"`
	HasTraces  bool               `json:"has_traces,omitempty"`
	Repeatable bool               `json:"repeatable,omitempty"`
	Error      string             `json:"error,omitempty"`
	Metrics    []metric           `json:"metrics,omitempty"`
	Outcome    string             `json:"outcome,omitempty"`
	Checksum   string             `json:"checksum,omitempty"`
	Warnings   []string           `json:"warnings,omitempty"`
	Notes      []string           `json:"notes,omitempty"`
	LastTick   analysis.Tick      `json:"last_tick,omitzero"`
	Clock      data.Clock         `json:"clock,omitzero"`
	Curve      *experiments.Curve `json:"curve,omitempty"`
	// These are notes and a warning that are not for a report.
	Private []string `json:"private,omitempty"`
	Refused string   `json:"refused,omitempty"`
	// Allowed is what the runs could write when one was refused.
	Allowed []string `json:"allowed,omitempty"`
	// Exclusive says that it measures real scheduling or time.
	Exclusive bool `json:"exclusive,omitempty"`
	// Used names the records of what the job's runs used. A job that was not launched has none.
	Used []string `json:"used,omitempty"`
	// Basis is the same for jobs that differ only in how their runs are compared.
	Basis string `json:"basis,omitempty"`
	// Review makes the line no job of its own, but a later word on one.
	Review *review `json:"review,omitempty"`
}

// review says whether a finished job still counts. The latest one holds.
type review struct {
	Of       recordKey `json:"of"`
	Outdated bool      `json:"outdated"` // what it used has changed, which may be undone
	Refuted  bool      `json:"refuted"`  // for good, since a job like it has given another result
}

type recordKey struct {
	Job  string `json:"job"`
	Time int64  `json:"unix_ns"`
}

func (r *record) key() recordKey { return recordKey{r.ID, r.Time} }

type journal struct {
	mu   sync.Mutex
	file *os.File
}

func createJournal(dir string) (*journal, error) {
	if err := os.MkdirAll(filepath.Join(dir, journalDir), 0o777); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(filepath.Join(dir, journalDir, rand.Text()+".log"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return &journal{file: f}, err
}

func (j *journal) append(r *record) error {
	text, err := json.Marshal(r)
	if err != nil { // such as a curve that is not finite
		text, _ = json.Marshal(record{ID: r.ID, Time: r.Time, Host: r.Host, Traces: r.Traces, Error: err.Error()})
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	_, err = fmt.Fprintf(j.file, "%08x %s\n", crc32.ChecksumIEEE(text), text)
	return err
}

// ledger is what all journals of a folder say.
type ledger struct {
	dir     string
	offsets map[string]int64
	records map[string][]*record // by job
	reviews map[recordKey]*record
}

func readLedger(dir string) (*ledger, error) {
	l := &ledger{dir, map[string]int64{}, map[string][]*record{}, map[recordKey]*record{}}
	return l, l.refresh()
}

// refresh reads what has been appended since the last time.
func (l *ledger) refresh() error {
	entries, err := os.ReadDir(filepath.Join(l.dir, journalDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, e := range entries {
		if err == nil && filepath.Ext(e.Name()) == ".log" {
			err = l.read(e.Name())
		}
	}
	return err
}

func (l *ledger) read(name string) error {
	f, err := os.Open(filepath.Join(l.dir, journalDir, name))
	if err != nil {
		return err
	}
	defer f.Close()
	for lines := bufio.NewReader(io.NewSectionReader(f, l.offsets[name], 1<<62)); ; {
		line, err := lines.ReadBytes('\n')
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		l.offsets[name] += int64(len(line))
		crc, text, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
		if r := new(record); string(crc) == fmt.Sprintf("%08x", crc32.ChecksumIEEE(text)) && json.Unmarshal(text, r) == nil {
			l.add(r)
		}
	}
}

func (l *ledger) add(r *record) {
	if r.Review == nil {
		l.records[r.ID] = append(l.records[r.ID], r)
	} else if known := l.reviews[r.Review.Of]; known == nil || known.Time <= r.Time {
		l.reviews[r.Review.Of] = r
	}
}

// reviewOf returns the latest word on a record.
func (l *ledger) reviewOf(r *record) review {
	if latest := l.reviews[r.key()]; latest != nil {
		return *latest.Review
	}
	return review{Of: r.key()}
}

// successes returns a job's runs that came to a result, the earliest first.
func (l *ledger) successes(id string) []*record {
	list := slices.DeleteFunc(slices.Clone(l.records[id]), func(r *record) bool { return r.Error != "" })
	slices.SortStableFunc(list, byTime)
	return list
}

func byTime(a, b *record) int { return cmp.Compare(a.Time, b.Time) }

// standing returns those of a job's successes that still count.
func (l *ledger) standing(id string) []*record {
	return slices.DeleteFunc(l.successes(id), func(r *record) bool { return l.reviewOf(r).Outdated })
}

// best returns a job's latest success that still counts, or else its latest run if that failed, or nil.
func (l *ledger) best(id string) *record {
	if standing := l.standing(id); len(standing) > 0 {
		return standing[len(standing)-1]
	}
	if len(l.records[id]) == 0 {
		return nil
	}
	if latest := slices.MaxFunc(l.records[id], byTime); latest.Error != "" {
		return latest
	}
	return nil
}

// ownsTraces reports whether what the job's folder of traces holds is from this run of it.
func (l *ledger) ownsTraces(r *record) bool {
	isLater := func(other *record) bool { return other.HasTraces && other.Time > r.Time }
	return r.HasTraces && !slices.ContainsFunc(l.records[r.ID], isLater) && outdir.Exists(filepath.Join(l.dir, traceDir, r.ID))
}

// done reports whether a job has succeeded, keeping at least the given traces.
func (l *ledger) done(id string, traces Traces) bool {
	r := l.best(id)
	if r == nil || r.Error != "" || r.Traces.rank() < traces.rank() {
		return false
	}
	return traces == None || !r.HasTraces || l.ownsTraces(r)
}
