package tracer

import (
	"fmt"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// CanSteer says whether a [Steering] has any effect on this system.
const CanSteer = true

// steer acts on a stopped thread. Threads and children inherit the register, but a new program starts with the default.
func (s *Steering) steer(thread int, status unix.WaitStatus) {
	if s.threads == nil {
		s.threads = map[int]*threadState{}
	}
	state, isKnown := s.threads[thread]
	if !isKnown {
		// Whoever started it had the mode, unless that was held back.
		state = &threadState{hasMode: s.Begins == nil && s.begun.Load()}
		s.threads[thread] = state
	}
	if event(status) == unix.PTRACE_EVENT_EXEC {
		state.hasMode = false
		request(unix.PTRACE_SETOPTIONS, thread, 0, options|unix.PTRACE_O_TRACEEXIT) // for a last look at the register
	}
	if s.isWaiting() && status.StopSignal() == callStop {
		s.seeCall(thread, state)
	}
	switch {
	case s.isWaiting(), s.Begins == nil && !state.hasMode && event(status) != unix.PTRACE_EVENT_EXEC:
	case !state.hasMode:
		state.hasMode = s.set(thread)
	case event(status) == unix.PTRACE_EVENT_SECCOMP, event(status) == unix.PTRACE_EVENT_EXIT:
		s.check(thread)
	}
	if event(status) == unix.PTRACE_EVENT_EXIT {
		delete(s.threads, thread)
	}
}

var writeCalls = []uint64{unix.SYS_WRITE, unix.SYS_WRITEV, unix.SYS_PWRITE64, unix.SYS_PWRITEV, unix.SYS_PWRITEV2}

// seeCall takes a thread that enters or leaves a system call. If that lets the mode begin, it stops all that are computing.
func (s *Steering) seeCall(thread int, state *threadState) {
	var registers unix.PtraceRegs
	if unix.PtraceGetRegs(thread, &registers) != nil {
		return
	}
	result := int64(registers.Rax)
	state.inCall = result == -int64(unix.ENOSYS)
	if result <= 0 || !slices.Contains(writeCalls, registers.Orig_rax) {
		return
	}
	file, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread, int32(registers.Rdi))) // it may be closed by now
	if !s.Begins(file, result) {
		return
	}
	s.begun.Store(true)
	for other, theirs := range s.threads {
		if other != thread && !theirs.inCall {
			request(unix.PTRACE_INTERRUPT, other, 0, 0) // it may have ended
		}
	}
}

// floatRegisters is struct user_fpregs_struct.
type floatRegisters struct {
	_     [24]byte
	mxcsr uint32
	_     [484]byte
}

func (r *floatRegisters) transfer(what, thread int) bool {
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(what), uintptr(thread), 0, uintptr(unsafe.Pointer(r)), 0, 0)
	return errno == 0
}

// set fails only for a thread that has been killed.
func (s *Steering) set(thread int) bool {
	var r floatRegisters
	if !r.transfer(unix.PTRACE_GETFPREGS, thread) {
		return false
	}
	r.mxcsr = r.mxcsr&^s.Mode.mask() | uint32(s.Mode)
	if !r.transfer(unix.PTRACE_SETFPREGS, thread) {
		return false
	}
	s.begun.Store(true)
	return true
}

func (s *Steering) check(thread int) {
	var r floatRegisters
	if r.transfer(unix.PTRACE_GETFPREGS, thread) && r.mxcsr&s.Mode.mask() != uint32(s.Mode) {
		s.undone.Store(true)
	}
}
