package launch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/launch/tracer"
	"github.com/ulplab/ulplab/internal/testenv"
)

func TestAModeGivesTheBitsOfAProgramThatSetsItItself(t *testing.T) {
	p := newProject(t)
	sim := filepath.Join(p.Source, "sim")
	if out, err := exec.Command(testenv.Program(t, "gcc"), "-O1", "-static", "-pthread", "testdata/threads.c", "-o", sim).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	plain, _ := exec.Command(sim).Output()
	for _, mode := range []tracer.Mode{tracer.RoundUp, tracer.RoundDown, tracer.RoundZero, tracer.FlushToZero} {
		for afterBytes, setting := range []string{"EARLY=1", "LATE=1"} {
			itself := exec.Command(sim, fmt.Sprint(mode))
			itself.Env = []string{setting}
			want, _ := itself.Output()
			var got strings.Builder
			c := Command{Line: []string{"sh", "-c", "./sim; true"}, Env: os.Environ(), Folder: p.Folder, Stdout: &got}
			c.Arithmetic = Arithmetic{Mode: mode, AfterBytes: int64(afterBytes)}
			end, err := p.Launcher.Run(t.Context(), c)
			if err != nil || end.Err != nil || got.String() != string(want) || end.ModeUndone {
				t.Errorf("mode %#x, %s: got\n%swant\n%s%v, %+v", mode, setting, &got, want, err, end.Err)
			}
			if got.String() == string(plain) {
				t.Errorf("mode %#x, %s: nothing changed", mode, setting)
			}
		}
	}
}
