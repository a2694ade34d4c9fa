package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/cmdline"
	"github.com/ulplab/ulplab/internal/process"
	"github.com/ulplab/ulplab/internal/scratch"
	"github.com/ulplab/ulplab/internal/words"
)

// output is what one run gave to compare.
type output struct {
	name      string   // of the run
	line      []string // as it was written, with its values
	path      string
	lastLines []string
}

// failure returns the error of a run, with the end of what it printed.
func (o output) failure(reason string) error {
	if len(o.lastLines) == 0 {
		return fmt.Errorf("run %s %s. It printed nothing", o.name, reason)
	}
	return fmt.Errorf("run %s %s. Its last output: %s", o.name, reason, strings.Join(o.lastLines, " | "))
}

// unbound keeps Open MPI 4 and 5 from pinning the ranks of every job to the same first cores.
// The user's own settings come later, and so win.
var unbound = []string{"OMPI_MCA_hwloc_base_binding_policy=none", "PRTE_MCA_hwloc_default_binding_policy=none"}

// runOnce runs the command in a fresh folder under dir, which afterwards has the run's name.
func (s *shared) runOnce(ctx context.Context, dir *scratch.Dir, name string, values data.Params) (output, error) {
	place := filepath.Join(dir.Path, "run")
	work, temp := filepath.Join(place, "work"), filepath.Join(place, "tmp")
	err := errors.Join(os.MkdirAll(work, 0o777), os.Mkdir(temp, 0o777), s.copyInputs(work))
	if err != nil {
		return output{}, err
	}
	o := output{name: name, line: s.template.Fill(append(slices.Clip(values), data.Param{Name: cmdline.Out, Value: "{out}"}))}
	r, err := s.resolve(s.template.Fill(append(slices.Clip(values), data.Param{Name: cmdline.Out, Value: filepath.Join(place, cmdline.Out)})))
	if err != nil {
		return o, err
	}
	env := slices.Concat(unbound, os.Environ(), []string{"PWD=" + work, "TMPDIR=" + temp, dir.Mark()})
	command := process.Command{Line: r.line, Env: env, Dir: work, Timeout: s.Timeout}
	file, stdoutFile := "stdout", filepath.Join(place, "stdout")
	outFiles := s.template.OutFiles()
	if len(outFiles) > 0 {
		file, stdoutFile = outFiles[0], ""
	}
	end, err := process.Capture(ctx, stdoutFile, command.Run)
	if err != nil {
		return o, err
	}
	for _, line := range end.LastLines {
		o.lastLines = append(o.lastLines, strings.ReplaceAll(line, place+string(filepath.Separator), ""))
	}
	reason := s.whyItFailed(end.Err, filepath.Join(place, file), len(outFiles) > 0)
	if reason != "" {
		return o, o.failure(reason + s.inputHint(o, work))
	}
	o.path = filepath.Join(dir.Path, name, file)
	return o, errors.Join(os.RemoveAll(work), os.Rename(place, filepath.Join(dir.Path, name)))
}

// whyItFailed returns a clause about a run that ended with an error or left nothing at path, or else "".
func (s *shared) whyItFailed(ended error, path string, hasOut bool) string {
	_, notStarted := errors.AsType[process.StartError](ended)
	written, missing := os.Stat(path)
	switch {
	case notStarted:
		return "does not start: " + ended.Error()
	case ended == process.ErrTimeout:
		return fmt.Sprintf("timed out after %v", s.Timeout)
	case ended == process.ErrFlood:
		return "was stopped: " + ended.Error()
	case ended != nil:
		return "ended with " + ended.Error()
	case missing == nil && (written.Size() > 0 || written.IsDir()):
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

var pathInText = regexp.MustCompile(`[\pL\pN_./-]*[\pL\pN_]`)

// printedPaths returns the words of a run's last output that could name a file. It leaves out
// the command's own words, since a program often starts an error message with its name.
func (o output) printedPaths() []string {
	isInCommand := func(path string) bool {
		return slices.ContainsFunc(o.line, func(argument string) bool { return filepath.Base(argument) == filepath.Base(path) })
	}
	paths := pathInText.FindAllString(strings.Join(o.lastLines, "\n"), -1)
	return slices.DeleteFunc(paths, isInCommand)
}

// inputHint names the files that a run may have missed in its fresh folder, work: those of the
// user's folder that its command or its last output names.
func (s *shared) inputHint(o output, work string) string {
	named := s.otherFiles(slices.Concat(o.line, shellWords(o.line), o.printedPaths()))
	wasInReach := func(path string) bool { return filepath.IsAbs(path) || isFile(filepath.Join(work, path)) }
	absent := slices.DeleteFunc(named, wasInReach)
	slices.Sort(absent)
	absent = slices.Compact(absent)
	if len(absent) == 0 {
		return ""
	}
	return fmt.Sprintf(". Its fresh folder has no %s; --input copies a file there", words.List(absent))
}
