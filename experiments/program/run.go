package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/words"
)

// output is what one run gave to compare.
type output struct {
	subject.Run
	values data.Params
	line   []string // as it was written, with its values
	path   string
	launch.Ending
}

// failure returns the error of a run, with the end of what it printed.
func (o output) failure(reason string) error {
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

// runOnce runs the command, keeps its output under the run's name, and undoes all else that it wrote.
func (s *shared) runOnce(ctx context.Context, at site, run subject.Run, values data.Params) (o output, err error) {
	fill := func(out string) []string {
		return s.template.Fill(append(slices.Clip(values), data.Param{Name: cmdline.Out, Value: out}))
	}
	place := at.folder.Spare
	if err := os.Mkdir(place, 0o777); err != nil {
		return o, err
	}
	o = output{Run: run, values: values, line: fill("{out}")}
	at.folder.Needed = s.named(o.line)
	command := launch.Command{
		Line: s.withCopiedInputs(fill(filepath.Join(place, cmdline.Out))), Env: slices.Concat(unbound, os.Environ()),
		Folder: at.folder, Timeout: s.Timeout, Lingering: s.pool.Lingering(),
	}
	file, stdoutFile := "stdout", filepath.Join(place, "stdout")
	outFiles := s.template.OutFiles()
	if len(outFiles) > 0 {
		file, stdoutFile = outFiles[0], ""
	}
	o.Ending, err = at.Capture(ctx, command, stdoutFile)
	if err != nil {
		return o, err
	}
	ownPaths := strings.NewReplacer(place+string(filepath.Separator), "", at.folder.Dir+string(filepath.Separator), "")
	for i, line := range o.LastLines {
		o.LastLines[i] = ownPaths.Replace(line)
	}
	if reason := s.whyItFailed(o.Ending, filepath.Join(place, file), len(outFiles) > 0); reason != "" {
		return o, o.failure(reason)
	}
	o.path = filepath.Join(at.outputs, run.Name, file)
	return o, cmp.Or(o.CheckUnchanged(), os.Rename(place, filepath.Join(at.outputs, run.Name)), at.folder.Reset())
}

// whyItFailed returns a clause about a run that ended with an error or left nothing at path, or else "".
func (s *shared) whyItFailed(end launch.Ending, path string, hasOut bool) string {
	_, notStarted := errors.AsType[launch.StartError](end.Err)
	written, missing := os.Stat(path)
	switch {
	case notStarted:
		return "does not start: " + end.Err.Error()
	case end.Err == launch.ErrTimeout && len(end.Lingering) > 0:
		return fmt.Sprintf("timed out after %v, since it left %s running", s.Timeout, words.Some(end.Lingering))
	case end.Err == launch.ErrTimeout:
		return fmt.Sprintf("timed out after %v", s.Timeout)
	case end.Err == launch.ErrFlood:
		return "was stopped: " + end.Err.Error()
	case end.Err != nil:
		return "ended with " + end.Err.Error()
	case missing == nil && (written.Mode().IsRegular() && written.Size() > 0 || written.IsDir()):
		return ""
	case !hasOut:
		return "gave nothing to compare on standard output"
	}
	others, _ := filepath.Glob(path + ".*") // the pattern is only a temporary path
	if len(others) > 0 {
		return fmt.Sprintf("wrote %s, but nothing to {out} itself", filepath.Base(others[0]))
	}
	return "wrote nothing to {out}"
}
