package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// process is one run of trawl. It leads a process group, as a command in a shell does.
type process struct {
	cmd            *exec.Cmd
	stdout, stderr output
	exited         chan struct{}
}

// command gives trawl none of the settings of whoever runs the tests, but for where things are installed.
func command(bin string, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command(bin, args...)
	for _, name := range []string{"PATH", "HOME", "XDG_CACHE_HOME", "BROWSER_PATH", "BROWSER_NO_SANDBOX", "PLAYWRIGHT_DRIVER_PATH", "PLAYWRIGHT_NODEJS_PATH"} {
		if value, set := os.LookupEnv(name); set {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.Env = append(cmd.Env, env...)
	cmd.Dir, cmd.SysProcAttr, cmd.WaitDelay = os.TempDir(), tied(), 5*time.Second
	return cmd
}

func launch(cmd *exec.Cmd) (*process, error) {
	p := &process{cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // the status is read from ProcessState
	}()
	return p, nil
}

// says waits for pattern on stderr, and returns its last group.
func (p *process) says(pattern string) (string, error) {
	wanted := regexp.MustCompile(pattern)
	for giveUp := time.After(patience); ; {
		if match := wanted.FindStringSubmatch(p.stderr.String()); match != nil {
			return match[len(match)-1], nil
		}
		select {
		case <-time.After(20 * time.Millisecond):
			continue
		case <-p.exited:
		case <-giveUp:
		}
		return "", fmt.Errorf("%q did not come from %s", pattern, p)
	}
}

func (p *process) listening() (url string, err error) {
	return p.says(`listening on (http://[\d.]+:\d+)\D`)
}

// status waits for the process to exit.
func (p *process) status(t testing.TB) int {
	t.Helper()
	await(t, p.exited, "trawl to exit")
	return p.cmd.ProcessState.ExitCode()
}

// interrupt does what Ctrl-C does: it signals the whole process group.
func (p *process) interrupt(t testing.TB) {
	t.Helper()
	require.NoError(t, syscall.Kill(-p.cmd.Process.Pid, syscall.SIGINT))
}

func (p *process) terminate(t testing.TB) {
	t.Helper()
	require.NoError(t, p.cmd.Process.Signal(syscall.SIGTERM))
}

// staysUp checks that the process is still running after a second.
func (p *process) staysUp(t testing.TB) {
	t.Helper()
	select {
	case <-p.exited:
		t.Fatalf("it has exited: %s", p)
	case <-time.After(time.Second):
	}
}

// kill is kill -9.
func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have exited
	<-p.exited
}

func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have exited
	select {
	case <-p.exited:
	case <-time.After(15 * time.Second):
		p.kill()
	}
}

func (p *process) String() string {
	return fmt.Sprintf("trawl %s:\n%s", strings.Join(p.cmd.Args[1:], " "), p.stderr.String())
}

// output can be read while its process writes to it.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
