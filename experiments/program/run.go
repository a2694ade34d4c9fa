package program

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim/fp"
)

// order says how a run is to be made.
type order struct {
	subject.Run
	side
	afterBytes int64         // as in [launch.Arithmetic]
	timeout    time.Duration // unless the user has given one
}

// output is what one run gave to compare.
type output struct {
	order
	line []string // as it was written, with its values
	path string
	took time.Duration
	launch.Ending

	mayAlterSetUp bool // its arithmetic, which no experiment could tell
	hasTraces     bool
}

// failure returns the error of a run, with the end of what it printed.
func (o *output) failure(reason string) error {
	if o.arith != fp.Strict {
		return &subject.ArithmeticError{Arith: o.arith, Err: o.plainFailure(reason)}
	}
	return o.plainFailure(reason)
}

func (o *output) plainFailure(reason string) error {
	if len(o.Refused) > 0 {
		reason += ". " + launch.Explain(o.Refused)
	} else if o.Unseen != "" && !o.Unconfined {
		reason += ". If it has to write outside its copy of the folder, add --allow-write PATH"
	}
	if len(o.LastLines) == 0 {
		return fmt.Errorf("run %s %s. It printed nothing", o.Name, reason)
	}
	return fmt.Errorf("run %s %s. Its last output: %s", o.Name, reason, strings.Join(o.LastLines, " | "))
}

// unbound keeps Open MPI 4 and 5 from pinning the ranks of every job to the same first cores.
// The user's own settings come later, and so win.
var unbound = []string{"OMPI_MCA_hwloc_base_binding_policy=none", "PRTE_MCA_hwloc_default_binding_policy=none"}

// site is where a setup's runs take place.
type site struct {
	*launch.Launcher
	folder  *launch.Folder
	outputs string // the folder that keeps them
}

// runOnce runs the command, keeps its output, and undoes all else that it wrote.
func (s *shared) runOnce(ctx context.Context, at site, order order) (o *output, err error) {
	fill := func(out string) []string {
		return s.template.Fill(append(slices.Clip(order.values), data.Param{Name: cmdline.Out, Value: out}))
	}
	place := at.folder.Spare
	if err := os.Mkdir(place, 0o777); err != nil {
		return o, err
	}
	o = &output{order: order, line: fill("{out}")}
	at.folder.Needed = s.named(o.line)
	command := launch.Command{
		Line: s.withCopiedInputs(fill(filepath.Join(place, cmdline.Out))), Env: slices.Concat(unbound, os.Environ()),
		Folder: at.folder, Timeout: cmp.Or(s.Timeout, order.timeout), Lingering: s.pool.Lingering(),
	}
	to, err := s.destination(at.folder, command.Line)
	if err != nil {
		return o, err
	}
	command.Arithmetic = launch.Arithmetic{Mode: modes[order.arith], AfterBytes: order.afterBytes, Output: to.prefix}
	if order.afterBytes > 0 {
		unbuffer(&command, to.stdout != "")
	}
	start := time.Now()
	o.Ending, err = at.Capture(ctx, command, to.stdout)
	o.took = time.Since(start)
	if err != nil {
		return o, err
	}
	ownPaths := strings.NewReplacer(place+string(filepath.Separator), "", at.folder.Dir+string(filepath.Separator), "")
	for i, line := range o.LastLines {
		o.LastLines[i] = ownPaths.Replace(line)
	}
	written, err := to.collect()
	if err != nil {
		return o, err
	}
	if reason := whyItFailed(o.Ending, command.Timeout, written, to.name); reason != "" {
		return o, cmp.Or(at.folder.Reset(), o.failure(reason))
	}
	kept := filepath.Join(at.outputs, rand.Text())
	o.path = kept + strings.TrimPrefix(written, place)
	return o, cmp.Or(o.CheckUnchanged(), os.Rename(place, kept), at.folder.Reset())
}

// unbuffer asks the usual runtimes to write their output at once, so that an arithmetic which waits for the first tick is not late.
func unbuffer(c *launch.Command, isStdout bool) {
	c.Env = append(c.Env, "PYTHONUNBUFFERED=1", "GFORTRAN_UNBUFFERED_ALL=y")
	if stdbuf, err := exec.LookPath("stdbuf"); err == nil && isStdout {
		c.Line = append([]string{stdbuf, "-oL"}, c.Line...)
	}
}

// whyItFailed returns a clause about a run that ended with an error or wrote nothing, or else "". name is that of its [destination].
func whyItFailed(end launch.Ending, timeout time.Duration, path, name string) string {
	_, notStarted := errors.AsType[launch.StartError](end.Err)
	written, missing := os.Stat(path)
	switch {
	case notStarted:
		return "does not start: " + end.Err.Error()
	case end.Err == launch.ErrTimeout && len(end.Lingering) > 0:
		return fmt.Sprintf("timed out after %v, since it left %s running", timeout, words.Some(end.Lingering))
	case end.Err == launch.ErrTimeout:
		return fmt.Sprintf("timed out after %v", timeout.Round(time.Millisecond))
	case end.Err == launch.ErrFlood:
		return "was stopped: " + end.Err.Error()
	case end.Err != nil:
		return "ended with " + end.Err.Error()
	case missing == nil && (written.Mode().IsRegular() && written.Size() > 0 || written.IsDir()), missing != nil && path != "":
		return ""
	case name == "":
		return "gave nothing to compare on standard output"
	}
	return "wrote nothing to " + name
}
