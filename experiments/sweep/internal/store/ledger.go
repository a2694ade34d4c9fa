package store

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ulplab/ulplab/internal/outdir"
)

// Ledger is what all journals of a folder say.
type Ledger struct {
	Dir     string
	offsets map[string]int64
	Records map[string][]*Record // by job
	reviews map[RecordKey]*Record
}

func ReadLedger(dir string) (*Ledger, error) {
	l := &Ledger{dir, map[string]int64{}, map[string][]*Record{}, map[RecordKey]*Record{}}
	return l, l.Refresh()
}

// Refresh reads what has been appended since the last time.
func (l *Ledger) Refresh() error {
	entries, err := os.ReadDir(filepath.Join(l.Dir, JournalDir))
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

func (l *Ledger) read(name string) error {
	f, err := os.Open(filepath.Join(l.Dir, JournalDir, name))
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
		if r := new(Record); string(crc) == fmt.Sprintf("%08x", crc32.ChecksumIEEE(text)) && json.Unmarshal(text, r) == nil {
			l.Add(r)
		}
	}
}

func (l *Ledger) Add(r *Record) {
	if r.Review == nil {
		l.Records[r.ID] = append(l.Records[r.ID], r)
	} else if known := l.reviews[r.Review.Of]; known == nil || known.Time <= r.Time {
		l.reviews[r.Review.Of] = r
	}
}

// ReviewOf returns the latest word on a record.
func (l *Ledger) ReviewOf(r *Record) Review {
	if latest := l.reviews[r.Key()]; latest != nil {
		return *latest.Review
	}
	return Review{Of: r.Key()}
}

// Successes returns a job's runs that came to a result, the earliest first.
func (l *Ledger) Successes(id string) []*Record {
	list := slices.DeleteFunc(slices.Clone(l.Records[id]), func(r *Record) bool { return r.Error != "" })
	slices.SortStableFunc(list, ByTime)
	return list
}

func ByTime(a, b *Record) int { return cmp.Compare(a.Time, b.Time) }

// Standing returns those of a job's successes that still count.
func (l *Ledger) Standing(id string) []*Record {
	return slices.DeleteFunc(l.Successes(id), func(r *Record) bool { return l.ReviewOf(r).Outdated })
}

// Best returns a job's latest success that still counts, or else its latest run if that failed, or nil.
func (l *Ledger) Best(id string) *Record {
	if standing := l.Standing(id); len(standing) > 0 {
		return standing[len(standing)-1]
	}
	if len(l.Records[id]) == 0 {
		return nil
	}
	if latest := slices.MaxFunc(l.Records[id], ByTime); latest.Error != "" {
		return latest
	}
	return nil
}

// OwnsTraces reports whether what the job's folder of traces holds is from this run of it.
func (l *Ledger) OwnsTraces(r *Record) bool {
	isLater := func(other *Record) bool { return other.HasTraces && other.Time > r.Time }
	return r.HasTraces && !slices.ContainsFunc(l.Records[r.ID], isLater) && outdir.Exists(filepath.Join(l.Dir, TraceDir, r.ID))
}

// Done reports whether a job has succeeded, keeping at least the given traces.
func (l *Ledger) Done(id string, traces Traces) bool {
	r := l.Best(id)
	if r == nil || r.Error != "" || r.Traces.Rank() < traces.Rank() {
		return false
	}
	return traces == None || !r.HasTraces || l.OwnsTraces(r)
}

// Enter puts reviews into the ledger, and into a journal if they are to last.
func (l *Ledger) Enter(reviews []Review, lasting bool) error {
	var lines []*Record
	for _, r := range reviews {
		line := &Record{Time: time.Now().UnixNano(), Review: &r}
		if known := l.reviews[r.Of]; known != nil {
			line.Time = max(line.Time, known.Time+1) // that may be by another machine's clock
		}
		l.Add(line)
		lines = append(lines, line)
	}
	if !lasting || len(lines) == 0 {
		return nil
	}
	journal, err := CreateJournal(l.Dir)
	for i := 0; i < len(lines) && err == nil; i++ {
		err = journal.Append(lines[i])
	}
	if journal != nil {
		err = cmp.Or(err, journal.Close())
	}
	return err
}
