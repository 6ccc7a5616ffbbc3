package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// unlimited are the flags for a crawl that only the machine holds back.
var unlimited = []string{"--rps", "0", "--concurrency", "16"}

var listening = regexp.MustCompile(`listening on (http://\S+)\n`)

// folder is where one crawl keeps its data and writes its records.
type folder string

func (f folder) data() string   { return filepath.Join(string(f), "data") }
func (f folder) output() string { return filepath.Join(string(f), "out.jsonl") }

func inNewFolder(do func(folder) error) error {
	dir, err := os.MkdirTemp("", "trawl-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	// Under root, Postgres runs as another user, who has to reach the data folder.
	if err := os.Chmod(dir, 0o755); err != nil {
		return err
	}
	return do(folder(dir))
}

// result is one crawl. Its time runs from the first command's start to the last one's exit.
type result struct {
	usage
	records int
	wall    time.Duration
	// database and archive are the bytes that Trawl keeps of it, without Postgres's log.
	database, archive int64
}

// crawler crawls from seeds, and writes a line to the folder's output for each page.
type crawler func(ctx context.Context, f folder, seeds ...string) (result, error)

func program(path string, args ...string) crawler {
	return func(ctx context.Context, f folder, seeds ...string) (result, error) {
		began := time.Now()
		p, err := start(ctx, path, slices.Concat(args, []string{"-o", f.output()}, seeds)...)
		if err != nil {
			return result{}, err
		}
		used, err := p.wait()
		if err != nil {
			return result{}, err
		}
		return f.weigh(used, time.Since(began))
	}
}

func embedded(trawl string, flags ...string) crawler {
	return func(ctx context.Context, f folder, seeds ...string) (result, error) {
		return program(trawl, append([]string{"crawl", "--data", f.data()}, flags...)...)(ctx, f, seeds...)
	}
}

// split starts a control plane, two functions, a fleet and the emulators, crawls, and stops them.
func split(trawl string, flags ...string) crawler {
	return func(ctx context.Context, f folder, seeds ...string) (result, error) {
		began := time.Now()
		stack, err := start(ctx, trawl, "up", "--split", "--data", f.data(), "--listen", "127.0.0.1:0", "--allow-net", "127.0.0.0/8")
		if err != nil {
			return result{}, err
		}
		var client result
		server, err := stack.await(listening)
		if err == nil {
			client, err = program(trawl, append([]string{"crawl", "--server", server}, flags...)...)(ctx, f, seeds...)
		}
		used, stopErr := stack.stop()
		if err := errors.Join(err, stopErr); err != nil {
			return result{}, err
		}
		return f.weigh(used.plus(client.usage), time.Since(began))
	}
}

// weigh completes a result with what the crawl left in the folder.
func (f folder) weigh(used usage, wall time.Duration) (r result, err error) {
	r = result{usage: used, wall: wall}
	r.database = sizeOf(filepath.Join(f.data(), "postgres", "data", "base"))
	r.archive = sizeOf(filepath.Join(f.data(), "archive")) + sizeOf(filepath.Join(f.data(), "gcs"))
	if r.records, err = countLines(f.output()); err == nil && r.records == 0 {
		err = errors.New("it crawled no page")
	}
	return r, err
}

// sizeOf returns the bytes in the files under dir, which need not exist.
func sizeOf(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		return nil
	})
	return size
}

func countLines(path string) (lines int, err error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	for buffer := make([]byte, 1<<20); ; {
		n, err := f.Read(buffer)
		if lines += bytes.Count(buffer[:n], []byte("\n")); errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return 0, err
		}
	}
}
