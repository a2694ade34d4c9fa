package process

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// KillMarked ends the descendants that left their process group, as a daemon
// does. They are known by a setting that they inherited.
func KillMarked(setting string) {
	entries, _ := os.ReadDir("/proc") // without it there is no finding them
	for _, e := range entries {
		pid, err := strconv.Atoi(e.Name())
		if err != nil {
			continue
		}
		env, _ := os.ReadFile("/proc/" + e.Name() + "/environ") // it may be gone, or another user's
		if bytes.Contains(env, []byte(setting+"\x00")) {
			syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
