//go:build unix && !linux

package cell

import "syscall"

func dieWithParent(*syscall.SysProcAttr) {}
