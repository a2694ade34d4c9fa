//go:build !unix

package cell

import (
	"context"
	"errors"
	"os/exec"
)

// Supported returns an error on a system where cells cannot run.
func Supported() error {
	return errors.New("notebooks need named pipes and process groups; on Windows, use WSL")
}

func (*Engine) run(context.Context, *exec.Cmd, bool) (string, error) { return "", Supported() }
