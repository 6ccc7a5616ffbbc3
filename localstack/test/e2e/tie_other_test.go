//go:build !linux

package e2e

import "syscall"

// tied leaves the ending of a process to its test, since only Linux can tie it to the test binary.
func tied() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}
