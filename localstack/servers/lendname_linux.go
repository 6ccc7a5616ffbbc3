package servers

import (
	"os"
	"os/exec"
	"syscall"
)

// lendName makes cmd see its user as "nobody", through a user namespace. To the rest of the system,
// and on the files that it writes, it stays this user.
func lendName(cmd *exec.Cmd) bool {
	const nobody = 65534
	cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
	cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Geteuid(), Size: 1}}
	cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Getegid(), Size: 1}}
	return true
}
