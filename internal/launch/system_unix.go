//go:build unix

package launch

import "golang.org/x/sys/unix"

func userMayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }
