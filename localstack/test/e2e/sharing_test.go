package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestAListOfHungHostsStarvesNoOtherJob(t *testing.T) {
	t.Parallel()
	for name, w := range map[string]way{"embedded": embedded, "split": split(1)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := own(t, w)
			var asked, ended atomic.Int32
			hung := site{"/robots.txt": http.NotFound, "*": func(_ http.ResponseWriter, r *http.Request) {
				asked.Add(1)
				<-r.Context().Done()
				ended.Add(1)
			}}
			// They are more than a process has room for, and than may then wait in the queue.
			var urls []string
			for range 100 {
				urls = append(urls, numbered(serve(t, hung).url+"/", 40)...)
			}
			const patient = `{"rate_limit": {"requests_per_second": 0, "concurrent_pages": 20}, "timeout": {"http_request": 600}}`
			slow := s.start(t, &newJob{Urls: urls, Priority: new(int32(3)), GlobalConfig: patient})
			until(t, "every request to be taken", func() bool { return asked.Load() >= 512 })

			for _, priority := range []int32{10, 3} {
				fast := s.crawl(t, &newJob{SeedUrls: []string{serve(t, tree(10)).url}, Priority: &priority})
				assert.Len(t, fast.records, 11)
			}
			assert.Zero(t, ended.Load(), "they waited for no hung request, and cut none off")
			s.cancel(t, slow)
		})
	}
}

// withFileLimit is a way whose processes may have only so many files open.
func withFileLimit(files int) way {
	return func(t testing.TB) func(*stack, string) error {
		script := fmt.Sprintf("#!/bin/sh\nulimit -n %d\nexec '%s' \"$@\"\n", files, binary(t))
		bin := filepath.Join(t.TempDir(), "trawl")
		require.NoError(t, os.WriteFile(bin, []byte(script), 0o700))
		return func(s *stack, dir string) error {
			s.bin, s.serverArgs = bin, []string{"up", "--data", filepath.Join(dir, "data"), "--allow-net", allowedNet}
			return s.startServer()
		}
	}
}

func TestTheFileLimitCostsNoURLAnAttempt(t *testing.T) {
	t.Parallel()
	const files = 256
	s := own(t, withFileLimit(files))
	assertOneAttemptEach := func(r result, urls int) {
		t.Helper()
		assert.Len(t, r.outcomes, urls)
		for _, o := range r.outcomes {
			assert.Equal(t, trawlv1.UrlState_URL_STATE_STORED, o.State, o.Url)
			assert.EqualValues(t, 1, o.Attempts, o.Url)
		}
	}

	var urls []string
	for i := range files + 50 {
		urls = append(urls, serve(t, site{"/": page(fmt.Sprint("host ", i))}).url+"/")
	}
	assertOneAttemptEach(s.crawl(t, &newJob{Urls: urls}), len(urls))
	assert.NotContains(t, s.server.String(), "too many open files")

	// Callers of the API use up the files while a page waits to redirect to a new host.
	var callers []net.Conn
	var redirected atomic.Bool
	full := make(chan struct{})
	target := serve(t, site{"/": page("target")})
	first := serve(t, site{"/": func(w http.ResponseWriter, r *http.Request) {
		redirected.Store(true)
		select {
		case <-full:
			http.Redirect(w, r, target.url, http.StatusFound)
		case <-r.Context().Done():
		}
	}})
	id := s.start(t, &newJob{Urls: []string{first.url}, GlobalConfig: `{"retry": {"max_attempts": 1}}`})
	until(t, "the first request", redirected.Load)
	logs, err := s.jobs.StreamLogs(patiently(t), &trawlv1.StreamLogsRequest{Id: id})
	require.NoError(t, err)
	defer logs.Close()
	for range files {
		callers = append(callers, must(net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))))
	}
	_, err = s.server.says("too many open files")
	require.NoError(t, err)
	close(full)
	for !strings.Contains(logs.Msg().String(), "this machine could open no connection") {
		require.True(t, logs.Receive(), logs.Err())
	}
	for _, caller := range callers {
		require.NoError(t, caller.Close())
	}
	assertOneAttemptEach(s.finish(t, id), 1)
}
