package tracer

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// refuse makes a stopped thread skip its call, which then fails with EACCES.
func refuse(thread int) {
	const callNumberSet = 0x404 // NT_ARM_SYSTEM_CALL
	var registers unix.PtraceRegs
	if unix.PtraceGetRegs(thread, &registers) != nil {
		return
	}
	registers.Regs[0] = ^uint64(unix.EACCES) + 1
	unix.PtraceSetRegs(thread, &registers)
	noCall := int32(-1)
	set := unix.Iovec{Base: (*byte)(unsafe.Pointer(&noCall)), Len: uint64(unsafe.Sizeof(noCall))}
	unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_SETREGSET, uintptr(thread), callNumberSet, uintptr(unsafe.Pointer(&set)), 0, 0)
}
