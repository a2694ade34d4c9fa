//go:build !unix

package procgroup

import (
	"cmp"
	"context"
	"os/exec"
	"strconv"
)

// Run runs cmd, and ends it with its children once ctx is done.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	cmd.WaitDelay = Grace
	if err := cmd.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() {
		exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
		cmd.Process.Kill()
	})()
	err := cmd.Wait()
	return cmp.Or(ctx.Err(), err)
}
