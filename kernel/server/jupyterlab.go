package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
)

// findJupyter returns the command that starts JupyterLab: the user's own, or
// else one in ulplab's cache, which it offers to install.
func (l Lab) findJupyter(ctx context.Context) ([]string, error) {
	if path, err := absolute("jupyter-lab"); err == nil {
		return []string{path}, nil
	}
	if path, err := absolute("jupyter"); err == nil && exec.CommandContext(ctx, path, "lab", "--version").Run() == nil {
		return []string{path, "lab"}, nil
	}
	env, err := cacheDir("jupyter")
	if err != nil {
		return nil, err
	}
	program, whole := filepath.Join(env, "bin", "jupyter-lab"), filepath.Join(env, ".ulplab-installed")
	if outdir.Exists(whole) && outdir.Exists(program) {
		return []string{program}, nil
	}
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		installer, err := absolute(name)
		if err != nil {
			continue
		}
		if l.Agree == nil || !l.Agree(fmt.Sprintf("JupyterLab is not installed. Install it from conda-forge into %s, with %s?", env, name)) {
			return nil, errors.New("JupyterLab is not installed; to install it into ulplab's cache, run: ulplab lab --yes")
		}
		if err := l.install(ctx, installer, env); err != nil {
			return nil, err
		}
		return []string{program}, outdir.WriteFile(whole, nil)
	}
	return nil, errors.New("JupyterLab is not installed; install it with: python3 -m pip install jupyterlab")
}

func (l Lab) install(ctx context.Context, installer, env string) error {
	if err := os.MkdirAll(filepath.Dir(env), 0o777); err != nil {
		return err
	}
	lock, err := outdir.TryLock(env + ".lock")
	if err != nil {
		return fmt.Errorf("%s: %w", env, err)
	}
	defer outdir.Release(lock)
	if err := os.RemoveAll(env); err != nil { // what an interrupted install left
		return err
	}
	cmd := exec.CommandContext(ctx, installer, "create", "--yes", "--quiet", "--prefix", env, "--override-channels", "--channel", "conda-forge", "jupyterlab")
	cmd.Stdout, cmd.Stderr = l.Log, l.Log
	l.say("Installing JupyterLab. That can take a few minutes.")
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s failed: %w", words.Printable(strings.Join(cmd.Args, " ")), err)
	}
	return nil
}
