//go:build amd64 || arm64

package tracer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// ask tells the observer of the files in a stopped thread's call, and returns whether it may be made.
func ask(thread int, o Observer) bool {
	accesses, err := decode(thread)
	hasEnded := errors.Is(err, unix.ESRCH)
	if err != nil && !hasEnded {
		o.LoseSight(err.Error())
	}
	for _, a := range accesses {
		if !o.See(a) {
			return false
		}
	}
	return true
}

func decode(thread int) (accesses []Access, err error) {
	info, err := stoppedCall(thread)
	if err != nil {
		return nil, err
	}
	if int(info.index) >= len(calls) {
		return nil, errors.New("a program is built for another processor")
	}
	c := calls[info.index]
	for i, operand := range c.paths {
		a := Access{Thread: thread, Op: operand.op, Follows: operand.follows}
		a.Creates = a.Op == Create || a.Op == Replace || a.Op == Move && i == 1
		a.Path, err = operand.locate(thread, info.arguments)
		switch {
		case c.atFlags != 0 && info.arguments[c.atFlags]&unix.AT_SYMLINK_NOFOLLOW != 0:
			a.Follows = false
		case c.openFlags != 0:
			a.open(info.arguments[c.openFlags])
		case c.openHow != 0:
			var flags [8]byte
			readMemory(thread, uintptr(info.arguments[c.openHow]), flags[:]) // a bad address fails the call
			a.open(binary.NativeEndian.Uint64(flags[:]))
		}
		if err != nil {
			return nil, fmt.Errorf("a program's call of %s could not be read: %w", c.name, err)
		}
		if strings.HasPrefix(a.Path, "/") { // and so no pipe
			accesses = append(accesses, a)
		}
	}
	return accesses, nil
}

// open takes the operation from the flags of open(2).
func (a *Access) open(flags uint64) {
	has := func(flag uint64) bool { return flags&flag == flag }
	a.Follows, a.Creates = !has(unix.O_NOFOLLOW), has(unix.O_CREAT)
	switch {
	case has(unix.O_TMPFILE):
		a.Op, a.Path, a.Creates = Create, a.Path+"/(a temporary file)", true
	case has(unix.O_CREAT | unix.O_EXCL):
		a.Op, a.Follows = Create, false
	case has(unix.O_TRUNC):
		a.Op = Replace
	case has(unix.O_WRONLY):
		a.Op = Write
	case has(unix.O_RDWR), a.Creates:
		a.Op = Update
	}
}

// locate returns the absolute path of an operand, or "" if the call will fail for want of one.
func (o operand) locate(thread int, arguments [6]uint64) (path string, err error) {
	if o.path != none && arguments[o.path] != 0 {
		path, err = readString(thread, uintptr(arguments[o.path]))
	}
	if err != nil || strings.HasPrefix(path, "/") {
		return path, err
	}
	start := fmt.Sprintf("/proc/%d/cwd", thread)
	if o.folder != cwd && int32(arguments[o.folder]) != unix.AT_FDCWD {
		start = fmt.Sprintf("/proc/%d/fd/%d", thread, int32(arguments[o.folder]))
	} else if path == "" {
		return "", nil
	}
	folder, err := os.Readlink(start)
	if errors.Is(err, os.ErrNotExist) || strings.HasSuffix(folder, Deleted) {
		return "", nil
	}
	return strings.TrimSuffix(folder+"/"+path, "/"), err
}

// readString reads no further than the page in which the string ends, since the next may not exist.
func readString(thread int, address uintptr) (string, error) {
	var piece [256]byte
	var text []byte
	for len(text) <= unix.PathMax {
		size := len(piece) - int(address%uintptr(len(piece)))
		if err := readMemory(thread, address, piece[:size]); err != nil {
			return "", err
		}
		part, _, hasEnded := bytes.Cut(piece[:size], []byte{0})
		text, address = append(text, part...), address+uintptr(size)
		if hasEnded {
			break
		}
	}
	return string(text), nil
}

func readMemory(thread int, address uintptr, into []byte) error {
	_, err := unix.ProcessVMReadv(thread, []unix.Iovec{{Base: &into[0], Len: uint64(len(into))}}, []unix.RemoteIovec{{Base: address, Len: len(into)}}, 0)
	return err
}
