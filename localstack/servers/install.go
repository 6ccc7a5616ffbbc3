package servers

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
)

// brewPostgres is the version to suggest to Homebrew, which has no formula for "the current one".
const brewPostgres = 17

// installCommand returns the command that installs the given major version of Postgres here.
func installCommand(major int) string {
	sudo, version := "sudo ", ""
	if os.Geteuid() == 0 {
		sudo = ""
	}
	if major != anyMajor {
		version = fmt.Sprint(major)
	}
	switch {
	case runtime.GOOS == "darwin" && major == anyMajor:
		return fmt.Sprint("brew install postgresql@", brewPostgres)
	case runtime.GOOS == "darwin":
		return "brew install postgresql@" + version
	case installed("dnf"):
		return sudo + "dnf install postgresql" + version + "-server"
	case installed("zypper"):
		return sudo + "zypper install postgresql" + version + "-server"
	case installed("apk"):
		return sudo + "apk add postgresql" + version
	case installed("pacman"):
		return sudo + "pacman -S postgresql"
	case major == anyMajor:
		return sudo + "apt-get install postgresql"
	default:
		return sudo + "apt-get install postgresql-" + version
	}
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
