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
func Run(ctx context.Context, cmd *exec.Cmd) error {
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
	syscall.Kill(group, syscall.SIGINT)
	select {
	case <-done:
	case <-time.After(Grace):
		syscall.Kill(group, syscall.SIGKILL)
		<-done
	}
	return ctx.Err()
}
