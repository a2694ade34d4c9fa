//go:build amd64 || arm64

package tracer

import (
	"cmp"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const options = unix.PTRACE_O_TRACESECCOMP | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_EXITKILL |
	unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_TRACESYSGOOD

// callStop is the signal of a thread that enters or leaves a system call, if it was resumed to stop there.
const callStop = unix.SIGTRAP | 0x80

// ownTracees makes a wait leave the children of this process's other threads alone.
const ownTracees = unix.WALL | unix.WNOTHREAD

// Attach traces all that a thread of another process starts, until that thread and they have ended. They
// are killed if this process ends first. It returns false where tracing is not allowed.
func Attach(thread int, o Observer) bool {
	attached := make(chan bool)
	onChildlessThread(func() {
		err := request(unix.PTRACE_SEIZE, thread, 0, options)
		if err == nil {
			err = canReadCalls(thread)
		}
		attached <- err == nil
		if err == nil {
			follow(thread, o)
		}
	})
	return <-attached
}

// onChildlessThread starts work on a thread of its own that has no children, whose ends a tracer's
// waits would take from whoever started them. The main thread may inherit some at any time.
func onChildlessThread(work func()) {
	found := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		var info unix.Siginfo
		isChildless := unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|ownTracees, nil) == unix.ECHILD
		if isChildless && unix.Gettid() != unix.Getpid() {
			close(found)
			work()
		} else {
			onChildlessThread(work) // on another, since this one is taken meanwhile
			close(found)
		}
		runtime.UnlockOSThread()
	}()
	<-found
}

// canReadCalls stops a new tracee once, to try the requests that an old kernel or a container may refuse. It lets go of it if one fails.
func canReadCalls(thread int) error {
	err := request(unix.PTRACE_INTERRUPT, thread, 0, 0)
	var status unix.WaitStatus
	for err == nil {
		if _, err = unix.Wait4(thread, &status, ownTracees, nil); err != unix.EINTR {
			break
		}
		err = nil
	}
	if err == nil {
		var info callInfo
		info, err = stoppedCall(thread)
		err = cmp.Or(err, readMemory(thread, uintptr(info.instruction), make([]byte, 1)))
	}
	if err != nil {
		unix.PtraceDetach(thread)
		return err
	}
	return resume(thread, status, unix.PTRACE_CONT)
}

func follow(starter int, o Observer) {
	for {
		thread, status, err := awaitStop()
		switch {
		case err == unix.EINTR, err == nil && !status.Stopped():
			continue
		case err != nil: // none is left
			return
		case event(status) == unix.PTRACE_EVENT_SECCOMP && thread != starter && !ask(thread, o):
			refuse(thread)
		case event(status) == unix.PTRACE_EVENT_CLONE && thread != starter:
			o.SeeThread()
		}
		how := unix.PTRACE_CONT
		if s := o.Steering(); s != nil && thread != starter {
			s.steer(thread, status)
			if s.isWaiting() {
				how = unix.PTRACE_SYSCALL
			}
		}
		resume(thread, status, how) // it may have been killed
	}
}

// awaitStop looks for a stop a little while before it sleeps. Calls come in bursts, and waking up takes longer than handling one.
func awaitStop() (thread int, status unix.WaitStatus, err error) {
	const patience = 200 * time.Microsecond
	for start := time.Now(); time.Since(start) < patience; unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) {
		if thread, err = unix.Wait4(-1, &status, ownTracees|unix.WNOHANG, nil); thread != 0 {
			return thread, status, err
		}
	}
	thread, err = unix.Wait4(-1, &status, ownTracees, nil)
	return thread, status, err
}

func event(status unix.WaitStatus) int { return int(status >> 16) }

// resume lets a thread do what it would have without a tracer. how is the request that says where it is to stop next.
func resume(thread int, status unix.WaitStatus, how int) error {
	switch signal := status.StopSignal(); {
	case event(status) == 0 && signal != callStop:
		return request(how, thread, 0, uintptr(signal))
	case event(status) == unix.PTRACE_EVENT_STOP && signal != unix.SIGTRAP: // as by SIGSTOP
		return request(unix.PTRACE_LISTEN, thread, 0, 0)
	}
	return request(how, thread, 0, 0)
}

func request(what, thread int, address, data uintptr) error {
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(what), uintptr(thread), address, data, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// callInfo is struct ptrace_syscall_info, at a stop by seccomp.
type callInfo struct {
	_           uint64 // the kind of stop, and the architecture
	instruction uint64
	_           [2]uint64 // the stack pointer, and the call's number
	arguments   [6]uint64
	index       uint32 // that the filter gave
	_           uint32
}

func stoppedCall(thread int) (info callInfo, err error) {
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(thread), unsafe.Sizeof(info), uintptr(unsafe.Pointer(&info)), 0, 0)
	if errno != 0 {
		return info, errno
	}
	return info, nil
}
