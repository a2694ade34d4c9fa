package check

import (
	"bytes"
	"os"
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"
)

const canLimitCores = true

// onOneCore calls run on a thread that may use one core, as then may the
// processes that it starts.
func onOneCore(run func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		var all, one unix.CPUSet
		err := unix.SchedGetaffinity(0, &all)
		for core := 0; err == nil && one.Count() == 0; core++ {
			if all.IsSet(core) {
				one.Set(core)
				err = unix.SchedSetaffinity(0, &one)
			}
		}
		if err == nil {
			err = run()
		}
		if unix.SchedSetaffinity(0, &all) == nil { // or else the thread ends here
			runtime.UnlockOSThread()
		}
		done <- err
	}()
	return <-done
}

// killMarked ends the descendants that left their process group, as a daemon
// does. They are known by a setting that they inherited.
func killMarked(setting string) {
	entries, _ := os.ReadDir("/proc") // without it there is no finding them
	for _, e := range entries {
		if pid, err := strconv.Atoi(e.Name()); err == nil {
			if env, _ := os.ReadFile("/proc/" + e.Name() + "/environ"); bytes.Contains(env, []byte(setting+"\x00")) {
				unix.Kill(pid, unix.SIGKILL)
			}
		}
	}
}
