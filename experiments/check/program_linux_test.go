package check

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/ulplab/ulplab/internal/testenv"
)

// The children hold a pipe open, so reading it ends only once they are all gone.
func TestNoProcessIsLeftBehind(t *testing.T) {
	testenv.Program(t, "setsid")
	for ending, want := range map[string]Outcome{"exit 7": Crashed, "trap '' INT; sleep 1000": TimedOut} {
		fifo := filepath.Join(t.TempDir(), "held")
		if err := syscall.Mkfifo(fifo, 0o600); err != nil {
			t.Fatal(err)
		}
		held, err := os.OpenFile(fifo, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer held.Close()
		o := Options{Command: []string{"sh", "-c", `exec 3>"$0"; sleep 1000 & setsid sleep 1000 & ` + ending, fifo}, AllowWrite: []string{fifo}}
		if want == TimedOut {
			o.Timeout = 300 * time.Millisecond
		}
		if r := run(t, o); r.Legs[0].Outcome != want {
			t.Error(r.Report().Text())
		}
		if _, err := io.Copy(io.Discard, held); err != nil {
			t.Error(err)
		}
	}
}

func TestAPipeAtOutDoesNotHangTheCheck(t *testing.T) {
	testenv.Program(t, "mkfifo")
	for ending, want := range map[string]Outcome{"exit 0": NoOutput, `exec 3<>"$0"; echo tick 0 hash ab12 >&3; sleep 1000`: TimedOut} {
		o := Options{Command: []string{"sh", "-c", `mkfifo "$0"; ` + ending, "{out}"}}
		if want == TimedOut {
			o.Timeout = 300 * time.Millisecond
		}
		if r := run(t, o); r.Legs[0].Outcome != want {
			t.Error(r.Report().Text())
		}
	}
}
