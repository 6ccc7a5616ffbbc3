package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const installHint = "apt-get install nginx-light python3.11-doc postgresql-doc-15 debian-handbook openjdk-17-doc"

var debianSites = []string{
	"/usr/share/doc/python3.11/html",
	"/usr/share/doc/postgresql-doc-15/html",
	"/usr/share/doc/debian-handbook/html",
	"/usr/share/doc/openjdk-17-jre-headless/api",
}

// nginxConfig takes nginx's folder and its server blocks. Everything that it writes stays in that
// folder, so it needs no privileges.
const nginxConfig = `
daemon off;
worker_processes 1;
pid %[1]s/nginx.pid;
error_log stderr crit;
events { worker_connections 4096; }
http {
	include /etc/nginx/mime.types;
	client_body_temp_path %[1]s/temp;
	proxy_temp_path %[1]s/temp;
	fastcgi_temp_path %[1]s/temp;
	uwsgi_temp_path %[1]s/temp;
	scgi_temp_path %[1]s/temp;
	sendfile on;
	autoindex on;
	keepalive_requests 100000;
	log_format served '$status\t$sent_http_content_type\t$server_addr$request_uri';
	access_log %[1]s/access.log served;
	%[2]s
}
`

// sites is a running nginx. Each site has its own address, and so counts as its own host.
type sites struct {
	seeds  []string
	log    string
	nginx  *exec.Cmd
	exited chan struct{}
}

func serveSites(ctx context.Context, home string, roots []string) (*sites, error) {
	s := &sites{log: filepath.Join(home, "access.log"), exited: make(chan struct{})}
	var servers strings.Builder
	for i, root := range roots {
		if _, err := os.Stat(root); err != nil {
			return nil, fmt.Errorf("%s is missing; run: %s", root, installHint)
		}
		address, err := freeAddress(fmt.Sprintf("127.0.1.%d", i+1))
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&servers, "server { listen %s; root %q; }\n", address, root)
		s.seeds = append(s.seeds, "http://"+address+"/")
	}
	config := filepath.Join(home, "nginx.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, nginxConfig, home, &servers), 0o600); err != nil {
		return nil, err
	}

	program, err := exec.LookPath("nginx")
	if err != nil {
		program = "/usr/sbin/nginx" // Only root has it on the path.
	}
	s.nginx = exec.Command(program, "-e", "stderr", "-c", config)
	s.nginx.Stderr = os.Stderr
	if err := s.nginx.Start(); err != nil {
		return nil, fmt.Errorf("starting nginx: %w; run: %s", err, installHint)
	}
	go func() {
		defer close(s.exited)
		_ = s.nginx.Wait() // It has said why on stderr.
	}()
	if err := s.awaitReady(ctx); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func freeAddress(ip string) (string, error) {
	listener, err := net.Listen("tcp", ip+":0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func (s *sites) awaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for s.ping(ctx) != nil {
		select {
		case <-s.exited:
			return errors.New("nginx exited at its start")
		case <-ctx.Done():
			return fmt.Errorf("waiting for nginx: %w", ctx.Err())
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

// ping asks for something that is no page. As nginx has one worker, an answer also means that all
// earlier responses are in the log.
func (s *sites) ping(ctx context.Context) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodHead, s.seeds[0]+"ping", nil)
	if err != nil {
		return err
	}
	resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

// takeServed returns how often each HTML page was served since the last call.
func (s *sites) takeServed(ctx context.Context) (map[string]int, error) {
	if err := s.ping(ctx); err != nil {
		return nil, err
	}
	log, err := os.ReadFile(s.log)
	if err != nil {
		return nil, err
	}
	return countPages(string(log)), os.Truncate(s.log, 0)
}

func countPages(log string) map[string]int {
	served := map[string]int{}
	for line := range strings.Lines(log) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(fields) == 3 && fields[0] == "200" && strings.HasPrefix(fields[1], "text/html") {
			served[fields[2]]++
		}
	}
	return served
}

func (s *sites) stop() {
	_ = s.nginx.Process.Signal(syscall.SIGTERM) // It may have exited already.
	<-s.exited
}
