package procgroup

import "syscall"

// dieWithParent ends a process whose parent is killed outright.
func dieWithParent(a *syscall.SysProcAttr) { a.Pdeathsig = syscall.SIGKILL }
