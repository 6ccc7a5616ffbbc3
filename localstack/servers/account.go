package servers

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// account is the user that Postgres runs as. Postgres refuses to run as root, so root borrows
// another; for everyone else the zero value stands for themselves.
type account struct {
	name       string
	credential *syscall.Credential
}

func postgresAccount() (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	for _, name := range []string{"postgres", "_postgres", "nobody"} {
		found, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(found.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(found.Gid, 10, 32)
		if uidErr == nil && gidErr == nil {
			return account{name: name, credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, nil
		}
	}
	return account{}, errors.New(`as root, Postgres must run as another user, and there is no "postgres" or "nobody"; ` +
		"add one (useradd --system postgres), or run trawl as an ordinary user")
}

func (a account) borrowed() bool { return a.credential != nil }

// command prepares a program to run as the account. It gets none of this process's secrets, nor the
// PG* variables that were meant for some other server.
func (a account) command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: a.credential}
	cmd.Env = []string{"LC_ALL=C", "TZ=UTC"}
	for _, variable := range os.Environ() {
		if slices.ContainsFunc([]string{"PATH=", "LD_", "DYLD_", "NSS_WRAPPER_"}, func(prefix string) bool {
			return strings.HasPrefix(variable, prefix)
		}) {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	return cmd
}

// give hands a folder that this process has just made to the account.
func (a account) give(dir string) error {
	if !a.borrowed() {
		return nil
	}
	return os.Lchown(dir, int(a.credential.Uid), int(a.credential.Gid))
}

// checkReach names the outermost folder, if any, that keeps the account out of dir, which need not
// exist yet.
func (a account) checkReach(dir string) error {
	if !a.borrowed() {
		return nil
	}
	for !exists(dir) {
		dir = filepath.Dir(dir)
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	closed := ""
	for ; dir != closed && a.shutOutOf(dir); dir = filepath.Dir(dir) {
		closed = dir
	}
	if closed == "" {
		return nil
	}
	return fmt.Errorf("as root, Postgres must run as the user %q, who may not enter %s", a.name, closed)
}

// shutOutOf tries the folder, since mode bits alone would overlook ACLs.
func (a account) shutOutOf(dir string) bool {
	cmd := a.command("/bin/sh", "-c", ":")
	cmd.Dir = dir
	return errors.Is(cmd.Run(), fs.ErrPermission)
}
