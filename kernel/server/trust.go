package server

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
)

// unchangedNotebooks returns those of a folder that are, byte for byte, what this program carries. To trust a
// notebook lets the scripts in its outputs run, so a name alone is not enough, even in a checkout.
func unchangedNotebooks(own fs.FS, dir string) (paths []string) {
	if own == nil {
		return nil
	}
	names, _ := fs.Glob(own, "notebooks/*.ipynb") // the pattern is valid
	for _, name := range names {
		file := filepath.Join(dir, path.Base(name))
		shipped, errShipped := fs.ReadFile(own, name)
		have, errHave := os.ReadFile(file)
		if errShipped == nil && errHave == nil && bytes.Equal(have, shipped) {
			paths = append(paths, file)
		}
	}
	return paths
}

// trust signs notebooks, with the jupyter-trust that was installed with a program of Jupyter's.
func trust(ctx context.Context, jupyter string, notebooks []string) error {
	if len(notebooks) == 0 {
		return nil
	}
	installed, err := filepath.EvalSymlinks(jupyter) // pipx links only some programs onto PATH
	if err != nil {
		return err
	}
	output, err := exec.CommandContext(ctx, filepath.Join(filepath.Dir(installed), "jupyter-trust"), notebooks...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w %s", err, bytes.TrimSpace(output))
	}
	return nil
}
