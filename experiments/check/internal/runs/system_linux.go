package runs

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// CanLimitCores says whether [Program.OneCore] has any effect.
const CanLimitCores = true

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
