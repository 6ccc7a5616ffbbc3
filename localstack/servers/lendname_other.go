//go:build !linux

package servers

import "os/exec"

// lendName reports that only Linux can give a nameless user a name.
func lendName(*exec.Cmd) bool { return false }
