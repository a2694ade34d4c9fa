//go:build unix

package cell

import (
	"context"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// Supported returns an error on a system where cells cannot run.
func Supported() error { return nil }

// grace is how long an interrupted process has to end by itself.
const grace = time.Second

// runGroup runs cmd in a process group of its own, none of which outlives it.
func runGroup(ctx context.Context, cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.WaitDelay = grace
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
	case <-time.After(grace):
		syscall.Kill(group, syscall.SIGKILL)
		<-done
	}
	return ctx.Err()
}
