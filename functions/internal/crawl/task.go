package crawl

import (
	"strings"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/budget"
	"github.com/trawl/trawl/functions/internal/html/obstacle"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/understand"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	maxPage    = 10 << 20
	sniffBytes = 512
	// redirectDelay is the longest refresh that counts as a redirect. A page that stays longer is
	// meant to be read, so it is stored, and its refresh is a link.
	redirectDelay = 2 * time.Second
	// downloadMark is set in the archived headers of a response whose body is stored as a document.
	downloadMark = "X-Crawler-Document"
)

// pageTask is a page on its way from request to result.
type pageTask struct {
	*worker
	task    frontier.Task
	request workflow.Request
	chain   *polite.Chain
	hold    *budget.Hold
	// stop is closed when the step's selectors must give up.
	stop <-chan struct{}

	// These tell of the last body: where it came from, what it is, and what it says if it is HTML.
	source   outcome.Reason
	kind     page.Kind
	download bool
	html     *page.Page
	reading  *understand.Reading
	answer   answer
	// rendered is outcome.Rendered or outcome.ByProvider if its scripts have run.
	rendered outcome.Reason
	// lacking says why it seems that scripts have yet to fill it. That is guessed if only the
	// selectors' failure speaks for it.
	lacking string
	guessed bool
	// warning is for the job's log.
	warning string

	// inTab is set once a browser makes the requests. shown is what its tab shows.
	inTab   bool
	tab     render.Tab
	shown   *polite.Reply
	picture []byte
	// unscrolled is set if the page was still growing at max_scrolls.
	unscrolled bool
	progress   obstacle.State
}

func (t *pageTask) scriptsRan() bool {
	return t.rendered != "" && (t.request.Render == nil || t.request.Render.JavaScript)
}

// isShell reports whether the last body is sure to need the scripts that were not run.
func (t *pageTask) isShell() bool { return t.lacking != "" && !t.guessed }

// sniff notes what a response from the site is.
func (t *pageTask) sniff(response *fetch.Response) (err error) {
	var head []byte
	contentType := response.Header.Get("Content-Type")
	if page.NeedsSniff(contentType) {
		head, err = response.Peek(sniffBytes)
	}
	t.source, t.kind, t.download, t.rendered = outcome.Fetched, page.Sniff(contentType, head), false, ""
	return err
}

// contentType returns a reply's, with the charset that the config insists on.
func (t *pageTask) contentType(reply *polite.Reply) string {
	contentType := reply.Header.Get("Content-Type")
	if t.request.Encoding == "" || t.rendered != "" {
		return contentType
	}
	mediaType, _, _ := strings.Cut(contentType, ";")
	return mediaType + "; charset=" + t.request.Encoding
}

func (t *pageTask) parse(reply *polite.Reply) {
	t.forgetPage()
	t.html = t.readHTML(reply)
}

func (t *pageTask) forgetPage() {
	if t.html != nil {
		t.html.Release()
	}
	t.html, t.reading = nil, nil
}

// readHTML returns nil for what is not HTML. Its URLs are as the site meant them, secrets included;
// its title has none.
func (t *pageTask) readHTML(reply *polite.Reply) *page.Page {
	if t.kind != page.HTML || t.download || t.request.JSON || page.IsBinary(reply.Body) {
		return nil
	}
	spider := t.plan.Config.Spider
	options := page.Options{Links: spider != nil || t.plan.Config.Documents, LinkText: spider != nil && spider.Strategy == config.BestFirst, Rendered: t.scriptsRan()}
	base := t.program.Reveal(reply.URL)
	read := page.Read(reply.Body, t.contentType(reply), base, options)
	read.Title = t.program.Mask(read.Title)
	if header := reply.Header.Get("Refresh"); header != "" {
		read.Refresh = page.ParseRefresh(header, base)
	}
	return &read
}

// refresh parses a reply, and returns where a browser would go from it at once.
func (t *pageTask) refresh(reply *polite.Reply) weburl.URL {
	if t.parse(reply); t.html == nil || !t.request.FollowRedirects {
		return weburl.URL{}
	}
	if refresh := t.html.Refresh; refresh.URL != t.program.Reveal(reply.URL) && refresh.Delay <= redirectDelay && !refresh.InNoscript {
		return refresh.URL
	}
	return weburl.URL{}
}
