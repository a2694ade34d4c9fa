//go:build unix

package procgroup

import (
	"context"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// Run runs cmd in a process group of its own, none of which outlives it.
func Run(ctx context.Context, cmd *exec.Cmd) error { return RunStoppedBy(ctx, cmd, syscall.SIGINT) }

// RunStoppedBy is [Run] with the signals that are sent once ctx is done, each with its [Grace].
// SIGQUIT goes to the process alone, since others might dump core.
func RunStoppedBy(ctx context.Context, cmd *exec.Cmd, signals ...syscall.Signal) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.WaitDelay = Grace
	dieWithParent(cmd.SysProcAttr)
	runtime.LockOSThread() // on Linux the parent is this thread
	defer runtime.UnlockOSThread()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	group := -cmd.Process.Pid
	defer syscall.Kill(group, syscall.SIGKILL)
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	for _, signal := range signals {
		if signal == syscall.SIGQUIT {
			cmd.Process.Signal(signal)
		} else {
			syscall.Kill(group, signal)
		}
		select {
		case <-done:
			return ctx.Err()
		case <-time.After(Grace):
		}
	}
	syscall.Kill(group, syscall.SIGKILL)
	<-done
	return ctx.Err()
}
