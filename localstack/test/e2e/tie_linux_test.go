package e2e

import "syscall"

// tied ends a process with the test binary, even if that panics or times out.
func tied() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
