package experiments

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
)

// Lab is what a running job may use.
type Lab struct {
	options Options
	scratch string // holds the traces that are not kept; made on first use
}

// TraceDir returns the folder in which to record the trace with a given name.
func (l *Lab) TraceDir(name string) string {
	if l.options.Traces == "" && l.scratch == "" {
		l.scratch = filepath.Join(os.TempDir(), "ulplab-"+rand.Text())
	}
	return filepath.Join(cmp.Or(l.options.Traces, l.scratch), name)
}

// Keep says how to record a run that the job does not read back.
func (l *Lab) Keep(name string) Keep {
	if !l.Keeps() {
		return Keep{}
	}
	return Keep{Dir: l.TraceDir(name), NoState: l.options.NoState}
}

// StateEvery returns at every how many ticks one of so many traces is to keep its state, which takes so many bytes in full.
func (l *Lab) StateEvery(traces int, bytes int64) int64 {
	const sampleBytes = 30e6
	if !l.options.SampleState {
		return 1
	}
	return int64(traces)*bytes/sampleBytes + 1
}

// Keeps reports whether traces outlive the job. If not, a job need record only
// those that it reads back.
func (l *Lab) Keeps() bool { return l != nil && l.options.Traces != "" }

// Progress reports the stage that the job is in, and how much of the job is done.
func (l *Lab) Progress(stage string, done float64) {
	if l.options.Progress != nil {
		l.options.Progress(stage, done)
	}
}
