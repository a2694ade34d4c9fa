package hazards

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"

	"github.com/ulplab/ulplab/data"
)

// Go reads GODEBUG's processor settings once, as a process starts. To run one
// binary both ways, cpu-dispatch starts it again with this variable set, and
// the new process only computes exponentials. That happens in init because the
// binary may be anyone's: ulplab, a test, or a notebook cell.
const twinVariable = "ULPLAB_EXP_TWIN"

func init() {
	n, err := strconv.Atoi(os.Getenv(twinVariable))
	if err != nil || n < 1 || n > maxBodies {
		return
	}
	which, values := make([]byte, 1), make([]float64, n)
	raw := data.NewColumn("", values).Bytes()
	for {
		io.ReadFull(os.Stdin, which) // the next read fails too
		if _, err := io.ReadFull(os.Stdin, raw); err != nil || int(which[0]) >= len(exps) {
			os.Exit(0)
		}
		exponentiate(which[0], values)
		os.Stdout.Write(raw)
	}
}

// startTwin returns a function that replaces one value for each body with its
// exponential, as computed under the given GODEBUG.
func (s *study) startTwin(godebug string) func(exp byte, values []float64) {
	self, err := os.Executable()
	s.check(err)
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), "GODEBUG="+godebug, fmt.Sprint(twinVariable, "=", s.bodies))
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if !s.check(inErr) || !s.check(outErr) || !s.check(cmd.Start()) {
		return func(byte, []float64) {}
	}
	s.cleanups = append(s.cleanups, func() { in.Close(); cmd.Wait() })
	return func(exp byte, values []float64) {
		raw := data.NewColumn("", values).Bytes()
		_, err := in.Write(append([]byte{exp}, raw...))
		if err == nil {
			_, err = io.ReadFull(out, raw)
		}
		if err != nil {
			s.check(fmt.Errorf("the second process failed: %w", err))
		}
	}
}
