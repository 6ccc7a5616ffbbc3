package servers

import (
	"context"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/trawl/trawl/localstack/internal/child"
)

// Redis is a running server that keeps nothing on disk.
type Redis struct {
	url  string
	stop func()
	done <-chan struct{}
}

// StartRedis starts redis-server on a private unix socket, or where that is not installed, a slower
// stand-in inside this process. ctx bounds only the start.
func StartRedis(ctx context.Context) (*Redis, error) { return startRedis(ctx, "") }

// URL returns the server's address, for redis.ParseURL. It may hold a password.
func (r *Redis) URL() string { return r.url }

// Stop returns when the server has exited. With nothing to save, it cannot fail.
func (r *Redis) Stop() error {
	r.stop()
	return nil
}

func (r *Redis) exited() <-chan struct{} { return r.done }

// FindRedis returns the installed server's program, or "" if there is none.
func FindRedis() string {
	for _, program := range []string{"redis-server", "valkey-server", filepath.Join(userInstallDir("redis"), "redis-server")} {
		if path, err := exec.LookPath(program); err == nil {
			return path
		}
	}
	return ""
}

func startRedis(ctx context.Context, socketParent string) (*Redis, error) {
	program := FindRedis()
	if program == "" {
		return startMiniredis()
	}
	dir, err := newSocketDir(socketParent)
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(dir, "redis")
	cmd := account{}.command(program, "--port", "0", "--unixsocket", socket, "--unixsocketperm", "700",
		"--dir", dir, "--save", "", "--appendonly", "no", "--maxmemory", "256mb", "--maxmemory-policy", "volatile-lru")
	process, err := child.Start(cmd, "", syscall.SIGKILL)
	if err != nil {
		os.RemoveAll(dir)
		return nil, err
	}
	stop := func() {
		process.Kill()
		os.RemoveAll(dir)
	}
	err = process.AwaitReady(ctx, func() bool {
		conn, err := net.Dial("unix", socket)
		if err == nil {
			conn.Close()
		}
		return err == nil
	})
	if err != nil {
		stop()
		return nil, err
	}
	return &Redis{url: (&url.URL{Scheme: "unix", Path: socket}).String(), stop: stop, done: process.Done()}, nil
}
