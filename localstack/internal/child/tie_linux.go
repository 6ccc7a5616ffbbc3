package child

import (
	"os/exec"
	"syscall"
)

// startTied starts cmd so that the kernel sends it orphaned when this process dies.
func startTied(cmd *exec.Cmd, orphaned syscall.Signal) (untie func(), err error) {
	cmd.SysProcAttr.Pdeathsig = orphaned
	return func() {}, cmd.Start()
}
