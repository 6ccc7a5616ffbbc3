// Package child runs a server as a child process that cannot outlive its parent.
//
// A child has a process group of its own, so that Ctrl-C reaches Trawl first, and is signalled when
// its parent dies in any way, kill -9 included.
package child

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

const (
	// readyPoll is short because start-up time is felt by every command.
	readyPoll = 2 * time.Millisecond
	// stopGrace leaves room for Postgres's last checkpoint on a slow disk.
	stopGrace = time.Minute
)

// Process is a started child.
type Process struct {
	cmd  *exec.Cmd
	log  *os.File
	done chan struct{}
}

// Start starts cmd, which is sent orphaned if this process dies. Its output replaces the file at
// logPath, or with an empty logPath is kept only to explain a failure.
func Start(cmd *exec.Cmd, logPath string, orphaned syscall.Signal) (*Process, error) {
	log, err := openLog(logPath)
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr = log, log
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = true

	p := &Process{cmd: cmd, log: log, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		defer close(p.done)
		// Linux takes the end of the starting thread for the parent's death, so the thread is held.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		untie, err := startTied(cmd, orphaned)
		started <- err
		if err == nil {
			_ = cmd.Wait() // The result is read from cmd.ProcessState.
			untie()
		}
	}()
	if err := <-started; err != nil {
		log.Close()
		return nil, fmt.Errorf("start %s: %w", p.name(), err)
	}
	return p, nil
}

// PID returns the child's process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Done is closed when the child has exited.
func (p *Process) Done() <-chan struct{} { return p.done }

// AwaitReady polls ready until it is true. If the child exits first, the error has the end of its log.
func (p *Process) AwaitReady(ctx context.Context, ready func() bool) error {
	tick := time.NewTicker(readyPoll)
	defer tick.Stop()
	for !ready() {
		select {
		case <-tick.C:
		case <-p.done:
			return p.failure()
		case <-ctx.Done():
			return fmt.Errorf("wait for %s to start: %w", p.name(), context.Cause(ctx))
		}
	}
	return nil
}

// Run waits for a child that ends by itself, and kills it if ctx ends first.
func (p *Process) Run(ctx context.Context) error {
	defer p.Kill()
	select {
	case <-p.done:
		return p.exitError()
	case <-ctx.Done():
		return fmt.Errorf("wait for %s: %w", p.name(), context.Cause(ctx))
	}
}

// Stop sends signal and waits for the child to exit, killing it if it will not. It reports any end
// but a clean exit, and may be called again.
func (p *Process) Stop(signal syscall.Signal) error {
	defer p.log.Close()
	_ = p.cmd.Process.Signal(signal) // It fails only when the child has already exited.
	select {
	case <-p.done:
	case <-time.After(stopGrace):
		p.killGroup()
	}
	return p.exitError()
}

// Kill ends at once a child that has nothing to save, with the rest of its process group.
func (p *Process) Kill() {
	p.killGroup()
	p.log.Close()
}

func (p *Process) killGroup() {
	select {
	case <-p.done: // Its id may be another process's by now.
	default:
		_ = syscall.Kill(-p.PID(), syscall.SIGKILL)
		<-p.done
	}
}

func (p *Process) exitError() error {
	if p.cmd.ProcessState.Success() {
		return nil
	}
	return p.failure()
}

func (p *Process) failure() error {
	return fmt.Errorf("%s ended (%s); its log ends:\n%s", p.name(), p.cmd.ProcessState, tail(p.log))
}

func (p *Process) name() string { return filepath.Base(p.cmd.Args[0]) }
