// Package render is what a function asks of a browser. The function decides what may be requested
// and what a page yields; the browser, which the fleet provides, only loads and handles pages.
package render

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
)

// Browser hands out tabs. It is safe for concurrent use.
type Browser interface {
	// Admit returns an error if this process is to take no batch now, and leave it to another. A
	// process that can never have a browser admits, so that Check tells its jobs why.
	Admit(ctx context.Context) error
	// Check returns an *Error if there is no browser to be had, with the way to install one.
	Check(ctx context.Context) error
	// Open waits for a tab, which the caller must close.
	Open(ctx context.Context, profile Profile) (Tab, error)
}

// Profile is what a tab is made with. A tab, with its cookies and storage, is used again only for
// the same Job and Step.
type Profile struct {
	Job  uuid.UUID
	Step int
	// Priority says whose tabs go first when memory runs out: the lowest.
	Priority int

	// Viewport is zero for the default.
	Viewport config.Viewport
	// UserAgent replaces the browser's. If it is empty, Agent is added to the browser's.
	UserAgent, Agent   string
	JavaScript, Images bool
	TLS                config.TLS
	// Proxy is the site's own, or nil.
	Proxy *url.URL
	// Named reports whether the address guard is lifted for a host, as "name" or "name:port". It
	// stays valid for as long as the job.
	Named func(ctx context.Context, host string) bool
}

// Tab is one page in a context of its own, for one goroutine at a time. Each method returns soon
// after ctx ends, with its error. Any other error is an *Error, or one that the Pilot returned.
type Tab interface {
	// Steer sets who is asked about the tab's navigations from now on.
	Steer(pilot Pilot)
	// Load shows a URL anew, and returns once the page has come as far as visit.Until. If the Pilot
	// took the response as a download, it returns nil and there is no page.
	Load(ctx context.Context, visit Visit) error
	// Act does one action, and waits for any navigation that it causes.
	Act(ctx context.Context, action config.Action) error
	// Scroll scrolls until the page stops growing. more reports that max_scrolls came first.
	Scroll(ctx context.Context, scroll config.InfiniteScroll) (more bool, err error)
	// Turn clicks Visit.Next, and waits for the items to change and settle, and for at least wait.
	// It returns false if there is no such button to click within Visit.SelectorWait.
	Turn(ctx context.Context, wait time.Duration) (clicked bool, err error)
	// AwaitNext returns once Visit.Next can be clicked, or limit has passed.
	AwaitNext(ctx context.Context, limit time.Duration) error
	// PassGate confirms an age or consent gate, giving birth if it is asked for, and waits for what
	// follows. It returns false if it found nothing to confirm.
	PassGate(ctx context.Context, birth time.Time) (confirmed bool, err error)
	// AwaitNavigation gives a page up to limit to move on by itself, and waits for the next to load.
	AwaitNavigation(ctx context.Context, limit time.Duration) (moved bool, err error)
	View(ctx context.Context) (View, error)
	// Screenshot returns a PNG.
	Screenshot(ctx context.Context, fullPage bool) ([]byte, error)
	Cookies(ctx context.Context) ([]Cookie, error)
	SetCookies(ctx context.Context, cookies []Cookie) error
	// Close gives the tab back. The Pilot is not called after it.
	Close()
}

// Visit says how to load a page and what is on it.
type Visit struct {
	URL weburl.URL
	// Method and Body are those of the first request; the default is GET.
	Method string
	Body   []byte
	// Referrer is the page that led to URL, as far as its site may know, or zero.
	Referrer weburl.URL
	// Header goes with every request of the page. Private goes only to the origins in PrivateTo.
	Header, Private http.Header
	PrivateTo       []string
	// Until is "load", "domcontentloaded" or "networkidle". A page whose network never falls idle
	// is taken as it is after a while.
	Until string
	// Timeout bounds each navigation, less the time that the Pilot takes. SelectorWait is the
	// timeout of an action that has none.
	Timeout, SelectorWait time.Duration
	// Items and Next are the CSS selectors of a list's items and of its next button, or empty.
	Items, Next string
}

// Pilot rules on each request for the tab's main document, redirect hops included. An error stops
// the request, and is returned by the tab's method that is running or that runs next. Calls do not
// overlap, and their ctx is that of such a method.
type Pilot interface {
	// Depart returns once u may be requested.
	Depart(ctx context.Context, u weburl.URL) error
	// Arrive is told of the response to the last departure. Unless it reads the body and returns
	// false, the browser goes on to show the response or to follow its redirect.
	Arrive(ctx context.Context, response Response) (show bool, err error)
}

// Response is a response at its headers.
type Response struct {
	Status int
	Header http.Header
	// Body has its Content-Encoding undone. It is valid during Arrive.
	Body io.Reader
}

// View is the page as it now stands.
type View struct {
	URL weburl.URL
	// HTML is the document in UTF-8, with three changes that let it be read with no browser: the
	// items that Scroll saw and the page has dropped are put back in order, those that were there
	// before the last Turn are left out, and a Next button that cannot be clicked is marked disabled,
	// and hidden too if it is not shown. It also has two marks: data-trawl-hidden on the top of each
	// part that styles hide for good, and data-trawl-frame on an iframe whose text is the body of a
	// frame from the page's site, with its links made absolute.
	HTML []byte
}

// Cookie is a browser's cookie. A Domain with a leading dot covers its subdomains.
type Cookie struct {
	Name, Value, Domain, Path string
	// Expires is zero for a session cookie.
	Expires          time.Time
	Secure, HTTPOnly bool
}
