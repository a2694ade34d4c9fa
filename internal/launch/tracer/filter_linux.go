//go:build amd64 || arm64

package tracer

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Filter makes the calls of this thread that name a file stop for its tracer, and those of all that it
// starts. Without a tracer they would fail.
func Filter() error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	code := filterCode()
	program := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	// By default a filter also turns on defences that slow a program down.
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	return nil
}

// The offsets in struct seccomp_data.
const (
	numberOffset       = 0
	architectureOffset = 4
	argumentsOffset    = 16
)

// filterCode returns a BPF program. A stop carries the index of its call, or one past the last for an unknown architecture.
func filterCode() (code []unix.SockFilter) {
	for a, architecture := range architectures {
		known := []unix.SockFilter{load(numberOffset)}
		// io_uring opens files without further calls. Programs do without it, as they must in containers.
		known = append(known, when(unix.BPF_JEQ, unix.SYS_IO_URING_SETUP, answer(unix.SECCOMP_RET_ERRNO|uint32(unix.ENOSYS)))...)
		for i, c := range calls {
			if c.numbers[a] != none {
				known = append(known, when(unix.BPF_JEQ, uint32(c.numbers[a]), c.stop(i)...)...)
			}
		}
		known = append(known, answer(unix.SECCOMP_RET_ALLOW))
		code = append(append(code, load(architectureOffset)), when(unix.BPF_JEQ, architecture, known...)...)
	}
	return append(code, answer(unix.SECCOMP_RET_TRACE|uint32(len(calls))))
}

// stop lets fstat pass, which glibc makes as a call with an empty path.
func (c call) stop(index int) (code []unix.SockFilter) {
	if c.atFlags != 0 && c.paths[0].op == Look {
		code = append(code, load(argumentsOffset+8*uint32(c.atFlags)))
		code = append(code, when(unix.BPF_JSET, unix.AT_EMPTY_PATH, answer(unix.SECCOMP_RET_ALLOW))...)
	}
	return append(code, answer(unix.SECCOMP_RET_TRACE|uint32(index)))
}

func load(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

func answer(action uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
}

// when skips a body of up to 255 instructions, unless a test of the loaded word holds.
func when(test uint16, value uint32, body ...unix.SockFilter) []unix.SockFilter {
	return append([]unix.SockFilter{{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: uint8(len(body))}}, body...)
}
