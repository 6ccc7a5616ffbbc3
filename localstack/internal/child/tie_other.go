//go:build !linux

package child

import (
	"fmt"
	"os/exec"
	"strconv"
	"syscall"
)

// startTied starts cmd so that it is sent orphaned when this process dies. Without help from the
// kernel, a shell does that when it reads the end of a pipe that only this process holds.
func startTied(cmd *exec.Cmd, orphaned syscall.Signal) (untie func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", `read -r pid && { read -r _; kill "-$0" "$pid"; }`, strconv.Itoa(int(orphaned)))
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := watcher.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watcher.Start(); err != nil {
		return nil, err
	}
	untie = func() {
		_ = watcher.Process.Kill()
		_ = watcher.Wait()
	}
	if err := cmd.Start(); err != nil {
		untie()
		return nil, err
	}
	fmt.Fprintln(lifeline, cmd.Process.Pid)
	return untie, nil
}
