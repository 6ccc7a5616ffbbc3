package ledger

import (
	"time"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// Report is a group of results from one batch, with what the worker learnt along the way.
type Report struct {
	Results []Result
	Hosts   map[string]HostNews
	Cookies []Cookie
}

// Result is what came of one task.
type Result struct {
	Task int64
	// State is outcome.Open for a task that is given back unattempted.
	State      outcome.State
	Reason     outcome.Reason
	Detail     string
	HTTPStatus int
	// Retry is set on a failure that another attempt may not meet.
	Retry bool
	// Outage is set if the failure came while the host's breaker was open.
	Outage bool
	// NotBefore holds back a task that is given back or retried.
	NotBefore time.Time
	// Requests is how many were made to the host of the task's Via.
	Requests int
	// FinalURL is where Hops redirects led; it is zero if there were none. A task that is given
	// back goes on from there.
	FinalURL weburl.URL
	Hops     int
	// Page is set if State is outcome.Stored.
	Page *Page
	// Found is what the page or sitemap leads to.
	Found []Link
	// TooLong holds the beginnings of links that are over the size limit of a URL.
	TooLong []string
	// Warning is for the job's log.
	Warning string
}

// Link is a URL that a task found.
type Link struct {
	Kind     Kind
	URL      weburl.URL
	Text     string
	NoFollow bool
}

// Page is a fetched page whose response is already in the archive.
type Page struct {
	ContentType string
	Title       string
	Content     string
	FetchedAt   time.Time

	StorageURI           string
	RawOffset, RawLength int64
}

// HostNews is what a worker's requests showed of a host.
type HostNews struct {
	// NotBefore is the earliest that the job may ask the host again.
	NotBefore time.Time
	// Rest binds every job.
	Rest       Rest
	Latency    time.Duration
	CrawlDelay time.Duration
}

// Rest is a time for which a host is left alone, after Retry-After or by its breaker.
type Rest struct {
	Until time.Time
	Cause string
}
