package workflow

import (
	"net/http"
	"net/url"
	"time"

	"golang.org/x/text/encoding"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// Task is one page of one step. It is stored, and never holds a secret.
type Task struct {
	Step int
	URL  weburl.URL
	// Identity tells apart the requests to one URL, by method, body and headers.
	Identity string
	// Input holds the fields carried to the task, and where it stands in its list.
	Input []byte
	// Next marks the task that follows a page in its list.
	Next bool
	// Click is set if that page is reached by a click in the browser that shows this one.
	Click bool
	// After, in a sample, is a page to get first, whose cookies the task may need.
	After *Task
}

// Request says how to fetch a task's URL.
type Request struct {
	Method string
	Body   []byte
	// Submits, if set, says that a form gives the URL, the method and the body instead.
	Submits Submits
	// Header may go to any origin. Private holds credentials, cookies and custom headers, and goes
	// only to an origin that is Configured. Both are the caller's to change.
	Header, Private http.Header
	// Auth is nil unless a request must be made to get credentials.
	Auth            *Auth
	Proxy           *url.URL
	Timeout         time.Duration
	FollowRedirects bool
	// RetryOn lists the statuses to try again; nil is the default.
	RetryOn                    []int
	RetryAfterHeader, Encoding string
	// JSON is set if the answer is read as JSON.
	JSON bool
	// Reusable is set if an earlier record of the URL may stand for this one, given the same Recipe.
	Reusable bool
	// Recipe differs if the selectors, the shape of the request, what a browser does or the carried fields do.
	Recipe [16]byte
	// Render is nil if the step never uses a browser, and Gates unless the job may pass gates.
	Render *Render
	Gates  *Gates
}

// Render says what a browser does with a page. Its variables are filled in and its defaults set.
// The config's extra_headers and user_agent are in the Request's headers.
type Render struct {
	WaitUntil          string
	Viewport           config.Viewport
	JavaScript, Images bool
	// Cookies and Actions may hold secrets. A cookie with no domain is for the page's own host, if
	// that is Configured.
	Cookies []config.BrowserCookie
	Actions []config.Action
	// TypesSecret is set if an action holds one. The task's origin is then Configured, and the
	// actions are for no page whose origin is not.
	TypesSecret bool
	// Scroll and Screenshot are nil unless they are enabled.
	Scroll                 *config.InfiniteScroll
	Screenshot             *config.Screenshot
	PageLoad, SelectorWait time.Duration
	// Items and Next are the CSS selectors of a list's items and of its next button, or empty.
	Items, Next string
	// Clicks is how many clicks on Next lie between the task's URL and its page.
	Clicks         int
	WaitAfterClick time.Duration
}

// Gates says how to pass a site's age or consent gate.
type Gates struct {
	// Cookie is the configured cookies as a Cookie header, or empty. If it holds a secret, it goes
	// only to an origin that is Configured.
	Cookie string
	// Birth is the date to give to a form that asks for one.
	Birth time.Time
}

// Answer is a site's successful response to a task.
type Answer struct {
	// URL is the final one, concealed.
	URL weburl.URL
	// Header is the response's, with its secrets hidden. It may be nil.
	Header http.Header
	// Text is the body in UTF-8.
	Text []byte
	// Charset is the page's own, in which a browser encodes the queries of its links; nil is UTF-8.
	Charset encoding.Encoding
	// Rendered is set if a browser made Text, so that its noscript is no part of it and its #/ routes
	// are pages.
	Rendered bool
	// Plain gives the page's own title and main text. It is called only if no selector gives them.
	Plain func() (title, text string)
	// Language gives the page's, like "en-GB", or "". Markdown converts a piece of HTML whose links are relative to base.
	Language func() string
	Markdown func(fragment string, base weburl.URL) string
	// Stop, once closed, makes the selectors give up. It may be nil.
	Stop <-chan struct{}
	// Room is asked for all the memory that the reading needs so far, each time before it takes more. Its
	// error ends the reading as too large. It may be nil.
	Room func(bytes int64) error
	// WhyEmpty reads what an HTML page with no items says of that. It may be nil.
	WhyEmpty func() (noItems, trouble bool)

	// parsed, if set, has Text as a tree of HTML, which no reading changes.
	parsed *page
}

// Yield is what a page gave.
type Yield struct {
	Items []Item
	Tasks []Task
	// Weight is about how many bytes of memory those take until they are committed.
	Weight int64
	// ItemCount is how many items were read, and Filled how many of them had each field.
	ItemCount int64
	Filled    map[string]int64
	// Unconverted tells, by field, of the values that could not be given their type. A nested field is "outer.inner".
	Unconverted map[string]Unconverted
	// Filtered is set if the page is one item, and the step's where has dropped it.
	Filtered bool
	// Note and Warning are lines for the job's log.
	Note, Warning string
	// Cut is set if the list goes on and is not followed, or items were dropped, which leaves the job incomplete.
	Cut bool
	// Limited is set instead if it is the pagination's max_pages that stops the list, which is no fault.
	Limited bool
	// Unexplained is set if a list's first page has no items and does not say that there are none, or
	// a page that a full one promised has none. Abrupt is set if any full page is followed by no items.
	Unexplained, Abrupt bool
	// Fleeting is set if the way on depends on what a stored copy of the answer cannot give: a form's
	// tokens and cookies, or the lack of a header. The next run must fetch it in full.
	Fleeting bool
	// NeedsClick is set if the list may go on by a button with no link, and the answer was not
	// Rendered. Warning says so too.
	NeedsClick bool
	// NextWait is how long the browser that shows the page should give its next button to come
	// back, before the list is taken to have ended. It is zero if the end is sure.
	NextWait time.Duration
}

// Unconverted counts a field's values that are null because they could not be converted. Example is the
// first of them, and Why says what is wrong with it. Neither holds a secret.
type Unconverted struct {
	Count        int64
	Example, Why string
}

// Item is one record's worth of values.
type Item struct {
	// Key tells a listed item from the others, in this run and the next. A whole page has none.
	Key            string
	Title, Content string
	// Metadata is a JSON object.
	Metadata string
	// Fields, Extra and Headings are those of fingerprint.Page.
	Fields, Extra string
	Headings      []string
	Documents     []weburl.URL
	// Markup is the HTML that a selector chose as a whole page's content, if the job asks for Markdown.
	Markup string
}

// Error is why a task failed.
type Error struct {
	Reason outcome.Reason
	Detail string
}

func (e *Error) Error() string { return e.Detail }
