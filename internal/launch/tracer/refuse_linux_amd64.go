package tracer

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// refuse makes a stopped thread skip its call, which then fails with EACCES.
func refuse(thread int) {
	var registers unix.PtraceRegs
	const noCall, result = ^uintptr(0), ^uintptr(unix.EACCES) + 1
	request(unix.PTRACE_POKEUSR, thread, unsafe.Offsetof(registers.Orig_rax), noCall)
	request(unix.PTRACE_POKEUSR, thread, unsafe.Offsetof(registers.Rax), result)
}
