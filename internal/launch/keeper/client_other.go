//go:build !unix

package keeper

import (
	"context"
	"errors"
	"os/exec"
	"strconv"
)

// Keeper starts programs itself on Windows. Their descendants are known only by the outputs that they hold open.
type Keeper struct{ Confined, Traced bool }

// Start returns a keeper.
func Start(Setup) (*Keeper, error) { return new(Keeper), nil }

// Close does nothing.
func (*Keeper) Close() {}

// Run runs a program, and ends it with its children once ctx is done.
func (*Keeper) Run(ctx context.Context, p Program, w Watch) error {
	cmd := exec.Command(p.Path, p.Args[1:]...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = p.Env, p.Dir, w.Stdout, w.Stderr
	if err := cmd.Start(); err != nil {
		return StartError{err.Error()}
	}
	defer context.AfterFunc(ctx, func() {
		exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
		cmd.Process.Kill()
	})()
	err := cmd.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return ExitError{Code: exit.ExitCode()}
	}
	return err
}
