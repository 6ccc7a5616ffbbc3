package browsertest

import (
	"bytes"
	"fmt"
	"os"
	"syscall"
)

// Lives reports whether a process is running. On Linux, one that only waits to be reaped is not.
func Lives(pid int) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return !bytes.Contains(status, []byte("(zombie)")) && syscall.Kill(pid, 0) == nil
}
