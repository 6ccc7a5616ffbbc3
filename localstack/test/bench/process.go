package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"time"
)

// process is a running command, whose whole tree of processes is being watched.
type process struct {
	cmd    *exec.Cmd
	stderr transcript
	exited chan struct{}
	err    error
	used   usage
}

func start(ctx context.Context, path string, args ...string) (*process, error) {
	p := &process{cmd: exec.CommandContext(ctx, path, args...), exited: make(chan struct{})}
	p.cmd.Stderr = &p.stderr
	p.cmd.Cancel = func() error { return p.cmd.Process.Signal(os.Interrupt) }
	p.cmd.WaitDelay = 30 * time.Second
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	waited := make(chan error)
	go func() { waited <- p.cmd.Wait() }()
	go func() {
		defer close(p.exited)
		for seen := (tree{}); ; {
			select {
			case <-time.After(sampleEvery):
				seen.sample(p.cmd.Process.Pid)
			case p.err = <-waited:
				p.used = seen.usage()
				return
			}
		}
	}()
	return p, nil
}

func (p *process) wait() (usage, error) {
	if <-p.exited; p.err != nil {
		return usage{}, fmt.Errorf("%w\n%s", p.err, p.stderr.String())
	}
	return p.used, nil
}

func (p *process) stop() (usage, error) {
	_ = p.cmd.Cancel() // It may have exited already.
	return p.wait()
}

// await returns what pattern captures, once the process has written a match.
func (p *process) await(pattern *regexp.Regexp) (string, error) {
	for {
		if match := pattern.FindStringSubmatch(p.stderr.String()); match != nil {
			return match[1], nil
		}
		select {
		case <-time.After(10 * time.Millisecond):
		case <-p.exited:
			return "", fmt.Errorf("it ended without writing %q", pattern)
		}
	}
}

// transcript is a buffer that can be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(b)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
