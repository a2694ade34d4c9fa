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
}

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
}

func readLedger(dir string) (*ledger, error) {
	l := &ledger{dir, map[string]int64{}, map[string][]*record{}}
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
			l.records[r.ID] = append(l.records[r.ID], r)
		}
	}
}

// best returns a job's latest success, or else its latest failure, or nil.
func (l *ledger) best(id string) *record {
	if len(l.records[id]) == 0 {
		return nil
	}
	return slices.MaxFunc(l.records[id], func(a, b *record) int {
		return cmp.Or(cmp.Compare(min(len(b.Error), 1), min(len(a.Error), 1)), cmp.Compare(a.Time, b.Time))
	})
}

// done reports whether a job has succeeded, keeping at least the given traces.
func (l *ledger) done(id string, traces Traces) bool {
	r := l.best(id)
	if r == nil || r.Error != "" || r.Traces.rank() < traces.rank() {
		return false
	}
	return traces == None || !r.HasTraces || outdir.Exists(filepath.Join(l.dir, traceDir, id))
}
