//go:build !unix

package cell

import (
	"context"
	"errors"
)

// Supported returns an error on a system where cells cannot run.
func Supported() error {
	return errors.New("notebooks need named pipes and process groups; on Windows, use WSL")
}

func (*Engine) run(context.Context, process) (string, error) { return "", Supported() }
