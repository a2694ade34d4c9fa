package store

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
)

// Each process appends the jobs that it finishes to a journal of its own, so
// writers never meet, even on a shared file system. A line is a CRC-32 and then
// JSON. One that a kill cut short fails its CRC, and its job is run again.
const JournalDir = "jobs"

// Record is one finished job.
type Record struct {
	ID         string             `json:"job"`
	Time       int64              `json:"unix_ns"`
	Host       string             `json:"host"`
	Traces     Traces             `json:"traces"`
	HasTraces  bool               `json:"has_traces,omitempty"`
	Repeatable bool               `json:"repeatable,omitempty"`
	Error      string             `json:"error,omitempty"`
	Metrics    []Metric           `json:"metrics,omitempty"`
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
	Review *Review `json:"review,omitempty"`
}

// Metric is one job's value of an [experiments.Metric].
type Metric struct {
	Name     string   `json:"name"`
	Help     string   `json:"help,omitempty"`
	Value    *float64 `json:"value"`
	Tick     bool     `json:"tick,omitempty"`
	Time     bool     `json:"time,omitempty"`
	Gap      float64  `json:"gap,omitempty"`
	Quantity bool     `json:"quantity,omitempty"`
	Unknown  bool     `json:"unknown,omitempty"`
}

// Review says whether a finished job still counts. The latest one holds.
type Review struct {
	Of       RecordKey `json:"of"`
	Outdated bool      `json:"outdated"` // what it used has changed, which may be undone
	Refuted  bool      `json:"refuted"`  // for good, since a job like it has given another result
}

type RecordKey struct {
	Job  string `json:"job"`
	Time int64  `json:"unix_ns"`
}

func (r *Record) Key() RecordKey { return RecordKey{r.ID, r.Time} }

// Journal is safe for concurrent use.
type Journal struct {
	mu   sync.Mutex
	file *os.File
}

func CreateJournal(dir string) (*Journal, error) {
	if err := os.MkdirAll(filepath.Join(dir, JournalDir), 0o777); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(filepath.Join(dir, JournalDir, rand.Text()+".log"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return &Journal{file: f}, err
}

func (j *Journal) Append(r *Record) error {
	text, err := json.Marshal(r)
	if err != nil { // such as a curve that is not finite
		text, _ = json.Marshal(Record{ID: r.ID, Time: r.Time, Host: r.Host, Traces: r.Traces, Error: err.Error()})
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	_, err = fmt.Fprintf(j.file, "%08x %s\n", crc32.ChecksumIEEE(text), text)
	return err
}

// Close closes the file.
func (j *Journal) Close() error { return j.file.Close() }
