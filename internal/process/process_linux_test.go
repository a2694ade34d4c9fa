package process

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
)

// The daemon goes from one program to the next, so the search often meets it in the middle of an exec.
func TestADaemonIsEndedEvenAsItStartsAnotherProgram(t *testing.T) {
	testenv.Program(t, "setsid")
	pidFile := filepath.Join(t.TempDir(), "pid")
	script := `setsid sh -c 'echo $$ >"$0"; exec ` + strings.Repeat("env ", 20) + `sleep 600' "$0" >/dev/null 2>&1 & until [ -s "$0" ]; do :; done`
	for range 50 {
		os.Remove(pidFile)
		err := Command{Line: []string{"sh", "-c", script, pidFile}, Env: os.Environ()}.Run(t.Context(), io.Discard, io.Discard)
		pid, _ := os.ReadFile(pidFile)
		if err != nil || len(pid) == 0 {
			t.Fatal(err)
		}
		testenv.Until(t, "the daemon's end", func() bool {
			stat, err := os.ReadFile("/proc/" + strings.TrimSpace(string(pid)) + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}
