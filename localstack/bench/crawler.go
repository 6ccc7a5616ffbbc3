package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// crawler is one side of the race.
type crawler struct {
	name    string
	program string
	// args gives what precedes "-o OUT SEED...", for a run in the fresh folder tmp.
	args func(tmp string) []string
	// archives says that it leaves WARC files under tmp/data/archive.
	archives bool
	results  []result
}

// result is one run of one crawler.
type result struct {
	served   map[string]int // times that nginx served each page
	records  int
	archived int
	wall     time.Duration
	cpu      time.Duration // with the children that it waited for, such as Postgres
	peakRSS  int64         // in bytes, without its children
}

func (c *crawler) run(ctx context.Context, s *sites) (result, error) {
	tmp, err := os.MkdirTemp("", "trawl-bench-run-")
	if err != nil {
		return result{}, err
	}
	defer os.RemoveAll(tmp)
	// Under root, Postgres runs as another user, who has to reach the data folder.
	if err := os.Chmod(tmp, 0o755); err != nil {
		return result{}, err
	}

	out := filepath.Join(tmp, "out.jsonl")
	args := append(append(c.args(tmp), "-o", out), s.seeds...)
	r, err := measure(exec.CommandContext(ctx, c.program, args...))
	if err != nil {
		return result{}, err
	}
	if r.served, err = s.takeServed(ctx); err != nil {
		return result{}, err
	}
	if r.records, err = countLines(out); err != nil {
		return result{}, err
	}
	if r.records == 0 || len(r.served) == 0 {
		return result{}, errors.New("it crawled no page")
	}
	if c.archives {
		r.archived, err = countArchived(filepath.Join(tmp, "data", "archive"))
	}
	return r, err
}

// measure runs cmd to its end, and fills in a result's times and memory.
func measure(cmd *exec.Cmd) (result, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 15 * time.Second

	start := time.Now()
	if err := cmd.Start(); err != nil {
		return result{}, err
	}
	exited := make(chan error)
	go func() { exited <- cmd.Wait() }()

	var r result
	for {
		r.peakRSS = max(r.peakRSS, peakRSS(cmd.Process.Pid))
		select {
		case <-time.After(50 * time.Millisecond):
		case err := <-exited:
			if err != nil {
				return result{}, fmt.Errorf("%w\n%s", err, &stderr)
			}
			r.wall = time.Since(start)
			r.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			return r, nil
		}
	}
}

// peakRSS returns a live process's high-water mark, and 0 once it has gone. The figure that comes
// with its exit status will not do: that may be a child's.
func peakRSS(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, mark, _ := bytes.Cut(status, []byte("VmHWM:"))
	var kB int64
	_, _ = fmt.Sscan(string(mark), &kB)
	return kB << 10
}

func countLines(path string) (int, error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	lines := bufio.NewScanner(f)
	lines.Buffer(nil, 64<<20)
	n := 0
	for lines.Scan() {
		n++
	}
	return n, lines.Err()
}
