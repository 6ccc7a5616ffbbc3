package servers

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// KeepIfAsked runs the keeper and exits, if [Join] started this process to be one; otherwise it does
// nothing. Call it first in main, or in TestMain.
func KeepIfAsked() {
	if !isKeeper() {
		return
	}
	dropInheritedFiles()
	if err := keep(folder(os.Args[1]), os.NewFile(keeperLockFD, "lock"), os.NewFile(keeperFirstFD, "first command")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func isKeeper() bool { return len(os.Args) == 2 && os.Args[0] == keeperName }

// spawnKeeper hands lock to a new keeper and returns a connection to it. The keeper has its own
// session and none of the command's streams, so neither Ctrl-C nor a reader of its output involves it.
func spawnKeeper(f folder, lock *os.File) (*net.UnixConn, error) {
	if isKeeper() {
		return nil, errors.New("this program must call servers.KeepIfAsked before anything else")
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this program's file: %w", err)
	}
	if dir, proven := keeperSocketDir(f); proven {
		os.RemoveAll(dir) // Left by a keeper that was killed.
	}
	if err := lock.Truncate(0); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(f.logPath(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer ours.Close()
	defer theirs.Close()

	cmd := &exec.Cmd{
		Path:        self,
		Args:        []string{keeperName, string(f)},
		Stderr:      log,
		ExtraFiles:  []*os.File{lock, theirs},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start the process that keeps the servers: %w", err)
	}
	go func() { _ = cmd.Wait() }() // Only reaps it: the keeper may well outlive this command.
	return unixConn(ours)
}

func socketPair() (a, b *os.File, err error) {
	// macOS has no SOCK_CLOEXEC, so no fork may come between making the pair and marking it.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "socket"), os.NewFile(uintptr(fds[1]), "socket"), nil
}

// unixConn returns a connection on a copy of socket.
func unixConn(socket *os.File) (*net.UnixConn, error) {
	conn, err := net.FileConn(socket)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UnixConn), nil
}

// dropInheritedFiles closes what the command's shell had open, such as the pipe of -o >(gzip), whose
// reader would otherwise wait for the keeper. Go's own files are told apart by being close-on-exec.
func dropInheritedFiles() {
	syscall.CloseOnExec(keeperLockFD)
	syscall.CloseOnExec(keeperFirstFD)
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		fd, err := strconv.Atoi(entry.Name())
		if err != nil || fd <= keeperFirstFD {
			continue
		}
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 {
			syscall.Close(fd)
		}
	}
}
