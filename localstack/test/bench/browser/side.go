package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const watchEvery = 500 * time.Millisecond

// course is what both sides are set.
type course struct {
	pages, concurrency int
	until              string
}

// side is a program that writes a line of JSON for each URL to its standard output.
type side struct {
	name string
	// command prepares a run in the fresh folder tmp.
	command func(ctx context.Context, tmp string, urls []string, c course) (*exec.Cmd, error)
}

func trawlSide(program string) side {
	return side{"trawl", func(ctx context.Context, tmp string, urls []string, c course) (*exec.Cmd, error) {
		list, err := json.Marshal(urls)
		if err != nil {
			return nil, err
		}
		config := filepath.Join(tmp, "config.json")
		text := fmt.Appendf(nil, `{"urls": %s, "method": "browser", "browser": {"wait_until": %q}}`, list, c.until)
		return exec.CommandContext(ctx, program, "crawl", "--data", filepath.Join(tmp, "data"), "--config", config,
			"--rps", "0", "--concurrency", strconv.Itoa(c.concurrency)), os.WriteFile(config, text, 0o600)
	}}
}

func loopSide(program string) side {
	return side{"loop", func(ctx context.Context, _ string, urls []string, c course) (*exec.Cmd, error) {
		cmd := exec.CommandContext(ctx, program, "-concurrency", strconv.Itoa(c.concurrency), "-wait-until", c.until)
		cmd.Stdin = strings.NewReader(strings.Join(urls, "\n"))
		return cmd, nil
	}}
}

// run takes the side over a site of its own, and checks what it wrote. Meanwhile watch is called
// with the side's process id and the number of pages served so far.
func (s side) run(ctx context.Context, c course, watch func(pid, served int)) (time.Duration, error) {
	tmp, err := os.MkdirTemp("", "trawl-bench-run-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(tmp)
	// Under root, Postgres runs as another user, who has to reach the data folder.
	if err := os.Chmod(tmp, 0o755); err != nil {
		return 0, err
	}
	site := serveSite(c.pages)
	defer site.Close()
	cmd, err := s.command(ctx, tmp, site.urls, c)
	if err != nil {
		return 0, err
	}

	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	wall, err := measure(cmd, func() { watch(cmd.Process.Pid, int(site.served.Load())) })
	if err == nil {
		err = judge(site.urls, stdout.String())
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", s.name, err, &stderr)
	}
	return wall, nil
}

func measure(cmd *exec.Cmd, watch func()) (time.Duration, error) {
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 15 * time.Second
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	exited := make(chan error)
	go func() { exited <- cmd.Wait() }()
	for {
		select {
		case <-time.After(watchEvery):
			watch()
		case err := <-exited:
			return time.Since(start), err
		}
	}
}

// judge returns an error unless there is one line for each URL, with what that page's script drew.
func judge(urls []string, lines string) error {
	written := map[string]string{}
	for line := range strings.Lines(lines) {
		var record struct{ URL string }
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			return err
		}
		if written[record.URL] != "" {
			return fmt.Errorf("it wrote %s twice", record.URL)
		}
		written[record.URL] = line
	}
	for n, url := range urls {
		if !strings.Contains(written[url], drawnOn(n)) {
			return fmt.Errorf("it did not get the content of %s", url)
		}
	}
	return nil
}
