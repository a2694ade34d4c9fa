package cell

import "syscall"

// dieWithParent ends a cell whose kernel is killed outright.
func dieWithParent(a *syscall.SysProcAttr) { a.Pdeathsig = syscall.SIGKILL }
