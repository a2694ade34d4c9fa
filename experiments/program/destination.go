package program

import (
	"path/filepath"

	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/internal/launch"
)

// destination is where a run writes what is compared.
type destination struct {
	name   string // for messages; "" is standard output
	stdout string // the file that keeps standard output, if that is compared
	prefix string // how the paths of the output's files start otherwise
	// collect returns the output's path or pattern in the folder's spare place, or "" if there is none.
	collect func() (string, error)
}

// destination makes one ready for a command line that has been filled in.
func (s *shared) destination(f *launch.Folder, line []string) (destination, error) {
	if compared := cmdline.Compared(s.Compare); compared != "" {
		collect := func() (string, error) { return compared.Collect(f, f.Spare) }
		return destination{name: s.Compare, prefix: compared.Prefix(f), collect: collect}, nil
	}
	if files := s.template.OutFiles(); len(files) > 0 {
		path := filepath.Join(f.Spare, files[0])
		collect := func() (string, error) { return cmdline.Written(path), nil }
		return destination{name: "{out}", prefix: path, collect: collect}, cmdline.PrepareOut(path, line)
	}
	path := filepath.Join(f.Spare, "stdout")
	return destination{stdout: path, collect: func() (string, error) { return path, nil }}, nil
}
