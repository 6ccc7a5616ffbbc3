package e2e

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// The address is fixed, since the release's backup knows its pages by it.
const (
	releaseHost  = "127.77.255.1:8071"
	releaseURL   = "http://" + releaseHost
	releaseToken = "open-sesame"
)

// releaseSite is what the pinned release crawled, in editions 0 and 1. Edition 2 is for after the upgrade.
type releaseSite struct{ edition atomic.Int32 }

// serveReleaseSite waits for any other test that has the address.
func serveReleaseSite(t *testing.T) *releaseSite {
	var (
		listener net.Listener
		err      error
	)
	until(t, releaseHost+" to be free", func() bool {
		listener, err = net.Listen("tcp", releaseHost)
		return !errors.Is(err, syscall.EADDRINUSE)
	})
	if errors.Is(err, syscall.EADDRNOTAVAIL) {
		t.Skip("this machine has no loopback address but 127.0.0.1")
	}
	require.NoError(t, err)

	s := &releaseSite{}
	// An edition with no text is a 404, and the last one stands for those after it.
	editions := func(title string, texts ...string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if text := texts[min(int(s.edition.Load()), len(texts)-1)]; text == "" {
				http.NotFound(w, r)
			} else {
				body("text/html", fmt.Sprintf("<title>%s</title><h1>%[1]s</h1><p>%s</p>", title, text))(w, r)
			}
		}
	}
	newOrigin(t, listener, site{
		"/":          page("Home", "/price", "/offer", "/hours", "/tender", "/notice", "/terms.pdf"),
		"/price":     editions("Price", "The kettle costs 19.00.", "The kettle costs 21.50."),
		"/offer":     editions("Offer", "Two kettles for one, this week only.", ""),
		"/hours":     editions("Hours", "We are open from 9:00 to 17:30."),
		"/tender":    editions("Tender", "Bids close at 14:30.", "Bids close at 14:30.", "Bids close at 09:00."),
		"/notice":    editions("Notice", "Posted 1 hour ago.", "Posted 1 hour ago.", "Posted 3 hours ago."),
		"/terms.pdf": pdf("%PDF terms"),
		"/late":      editions("Late", "", "Here at last."),
		"/shop":      needsHeader("X-Key", releaseToken, page("Shop", "/shop/1", "/shop/2")),
		"/shop/1":    editions("Kettle", "やかん, order 9007199254740993123, until 12:00."),
		"/shop/2":    editions("Teapot", "A teapot for six cups."),
		"/hook":      body("text/plain", "taken"),
	}).start()
	return s
}

const releaseSpider = `{"seed_urls": ["` + releaseURL + `/"], "documents": true, "markdown": true, ` + noRateLimit + `}`

// awaitCreated returns the id of the job that a call made, once it has completed.
func (a api) awaitCreated(t *testing.T, created answer) string {
	t.Helper()
	id, ok := created.at("data.job_id").(string)
	require.True(t, ok, created.body)
	job := a.watch(t, id, ended)
	require.Equal(t, trawlv1.JobStatus_JOB_STATUS_COMPLETED, job.Status, "%v", job)
	return id
}

func (a api) recordsOfJob(t *testing.T, id string) []*trawlv1.Page {
	return must(a.pages.ListPages(t.Context(), &trawlv1.ListPagesRequest{JobId: id, Limit: 1000})).Items
}
