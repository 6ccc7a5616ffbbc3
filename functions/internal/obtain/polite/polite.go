// Package polite makes a batch's requests the way that sites are owed. Every request, each hop of
// a redirect included, passes robots.txt, waits for its host's permit, and carries the job's
// cookies. Credentials go only to the origins that they were configured for.
package polite

import (
	"context"
	"errors"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/version"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// Agent is the name that Trawl answers to in robots.txt and robots tags.
const Agent = "trawl"

// patience is how long after its claim a task may still start. It covers the two seconds of
// allowance in a batch; a task that would start later is given back, to wait in the frontier.
const patience = 4 * time.Second

// Client is what a process shares among its batches.
type Client struct {
	frontier  *frontier.Frontier
	http      *fetch.Client
	userAgent string
	robots    *robotsCache
	accounts  *lru.Cache[accountKey, *account]
}

// NewClient returns a client whose User-Agent gives contactURL, if that is set.
func NewClient(f *frontier.Frontier, http *fetch.Client, contactURL string) *Client {
	userAgent := Agent + "/" + version.Number
	if contactURL != "" {
		userAgent += " (+" + contactURL + ")"
	}
	accounts, _ := lru.New[accountKey, *account](accountsCached) // fails only on a size under 1
	return &Client{frontier: f, http: http, userAgent: userAgent, robots: newRobotsCache(), accounts: accounts}
}

// Session is one batch's dealings with the web. It is safe for concurrent use.
type Session struct {
	*Client
	plan    *frontier.Plan
	program *workflow.Program
	startBy time.Time
	// doubtBefore is the batch's.
	doubtBefore time.Time
	jar         *jar

	mu      sync.Mutex
	hosts   map[string]*host
	news    map[string]frontier.HostNews
	contact frontier.Contact
}

// Begin starts the session for a batch.
func (c *Client) Begin(ctx context.Context, batch *frontier.Batch, program *workflow.Program) *Session {
	s := &Session{Client: c, plan: batch.Plan, program: program, hosts: map[string]*host{}, jar: newJar(), news: map[string]frontier.HostNews{}}
	urls := make([]weburl.URL, len(batch.Tasks))
	for i, task := range batch.Tasks {
		urls[i] = task.Via
	}
	// This only saves round trips: each request loads its host if need be, and reports any error.
	_ = s.load(ctx, urls)
	s.startBy, s.doubtBefore = time.Now().Add(patience), batch.DoubtBefore
	return s
}

// News returns what has been learnt of hosts and cookies since the last call.
func (s *Session) News() frontier.Report {
	s.mu.Lock()
	defer s.mu.Unlock()
	report := frontier.Report{Hosts: s.news, Cookies: s.jar.takeChanged(), Contact: s.contact}
	s.news, s.contact = map[string]frontier.HostNews{}, frontier.Contact{}
	return report
}

// StopError ends a task without a page. If its State is outcome.Open, it gives the task back.
type StopError struct {
	State  outcome.State
	Reason outcome.Reason
	Detail string
	// Retry says that another attempt, not before NotBefore, might succeed.
	Retry     bool
	NotBefore time.Time
	// OriginDown is as in frontier.Result.
	OriginDown bool
	// Fatal says that the site has refused the job's credentials, so that the whole job is to fail.
	Fatal bool

	atLogin bool
}

func (e *StopError) Error() string { return e.Detail }

// Fail returns the error that fails a task for good.
func Fail(reason outcome.Reason, detail string) *StopError {
	return &StopError{State: outcome.Failed, Reason: reason, Detail: detail}
}

// Skip returns the error that skips a task.
func Skip(reason outcome.Reason, detail string) *StopError {
	return &StopError{State: outcome.Skipped, Reason: reason, Detail: detail}
}

// ErrLater says that a host allows no request yet, so the task is to be given back.
var ErrLater = errors.New("the host allows no request yet")
