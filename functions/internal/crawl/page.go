package crawl

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/budget"
	"github.com/trawl/trawl/functions/internal/fetch"
	"github.com/trawl/trawl/functions/internal/page"
	"github.com/trawl/trawl/functions/internal/polite"
	"github.com/trawl/trawl/functions/internal/runner"
	"github.com/trawl/trawl/functions/internal/sitemap"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fingerprint"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/warc"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	maxPage = 10 << 20
	// redirectDelay is the longest refresh that counts as a redirect. A page that stays longer is
	// meant to be read, so it is stored, and its refresh is a link.
	redirectDelay = 2 * time.Second
)

// errRecorded ends a task whose page is already stored. The frontier says under which URL.
var errRecorded = &polite.StopError{State: outcome.Duplicate, Reason: outcome.SameFinalURL}

// pageTask is a page on its way from request to result.
type pageTask struct {
	*worker
	task  frontier.Task
	chain *polite.Chain
	hold  *budget.Hold
	// kind is that of the last body read.
	kind page.Kind
}

func (w *worker) fetchPage(ctx context.Context, chain *polite.Chain, task frontier.Task, hold *budget.Hold) (runner.Done, error) {
	t := &pageTask{worker: w, task: task, chain: chain, hold: hold}
	chain.Read, chain.Vet = t.readBody, t.vetRedirect
	reply, err := chain.Get(ctx)
	for err == nil {
		if t.kind != page.HTML {
			return t.finishText(reply)
		}
		if page.IsBinary(reply.Body) {
			return runner.Done{}, notAPage("binary data")
		}
		read := t.readHTML(reply)
		if !t.redirects(read.Refresh, reply.URL) {
			return t.finishHTML(ctx, reply, read)
		}
		reply, err = chain.Redirect(ctx, read.Refresh.URL)
	}
	return runner.Done{}, err
}

// readBody drops at its headers whatever is no page. A URL that the user gave may also be text.
func (t *pageTask) readBody(ctx context.Context, u weburl.URL, response *fetch.Response) (head []byte, err error) {
	if response.Status == http.StatusNoContent {
		return nil, polite.Skip(outcome.NotAPage, "the site answered 204 No Content")
	}
	contentType := response.Header.Get("Content-Type")
	if page.NeedsSniff(contentType) {
		if head, err = response.Peek(512); err != nil {
			return nil, err
		}
	}
	switch t.kind = page.Sniff(contentType, head); {
	case t.kind != page.HTML && t.isSeed() && (t.kind == page.Text || strings.HasSuffix(u.Path(), ".xml.gz")):
		return t.hold.ReadAll(ctx, response, sitemap.MaxSize)
	case t.kind == page.HTML || t.kind == page.Text && t.task.Submitted:
		return t.hold.ReadAll(ctx, response, maxPage)
	}
	return nil, notAPage(contentType)
}

func notAPage(contentType string) error {
	return polite.Skip(outcome.NotAPage, fmt.Sprintf("its content is %.100s, not HTML", cmp.Or(contentType, "of no stated type")))
}

func (t *pageTask) isSeed() bool {
	return t.task.Submitted && t.plan.Config.Spider != nil
}

// vetRedirect holds a spider's redirects to its scope, though a seed may go anywhere.
func (t *pageTask) vetRedirect(ctx context.Context, target weburl.URL) error {
	if !t.plan.Config.FollowRedirects {
		return polite.Skip(outcome.RedirectNotFollowed, "it redirects to "+target.String()+", and follow_redirects is off")
	}
	if t.plan.Scope == nil {
		return nil
	}
	recorded, err := t.frontier.Recorded(ctx, t.plan, target)
	if err != nil {
		return err
	} else if recorded {
		return errRecorded
	}
	if refusal := t.plan.Scope.Check(target); refusal != nil && !t.isSeed() {
		return polite.Skip(refusal.Reason, "it redirects to "+target.String()+", which is kept out because "+refusal.Detail)
	}
	return nil
}

func (t *pageTask) readHTML(reply *polite.Reply) page.Page {
	spider := t.plan.Config.Spider
	options := page.Options{Links: spider != nil, LinkText: spider != nil && spider.Strategy == config.BestFirst}
	read := page.Read(reply.Body, reply.Header.Get("Content-Type"), reply.URL, options)
	if header := reply.Header.Get("Refresh"); header != "" {
		read.Refresh = page.ParseRefresh(header, reply.URL)
	}
	return read
}

// redirects reports whether a browser would leave the page at once.
func (t *pageTask) redirects(refresh page.Refresh, from weburl.URL) bool {
	return t.plan.Config.FollowRedirects && !refresh.URL.IsZero() && refresh.URL != from &&
		refresh.Delay <= redirectDelay && !refresh.InNoscript
}

func (t *pageTask) finishHTML(ctx context.Context, reply *polite.Reply, read page.Page) (runner.Done, error) {
	done := stored(reply, read.Title, read.Text)
	spider := t.plan.Config.Spider
	if spider == nil {
		return done, nil
	}
	done.Found, done.TooLong = linksOf(read, reply.Header), read.TooLong
	if t.isSeed() && spider.Sitemaps {
		rules, err := t.chain.Robots(ctx, reply.URL)
		if err != nil {
			return runner.Done{}, err
		}
		listed := rules.Sitemaps()
		if !t.plan.Config.Global.RespectRobots { // it has not been read, and still says where the sitemaps are
			listed = []string{robotsPath}
		}
		done.Found = append(done.Found, sitemapLinks(reply.URL, append([]string{usualSitemap}, listed...))...)
	}
	return done, nil
}

// finishText stores a text as it is, unless it is a seed that turns out to be a sitemap or a feed.
func (t *pageTask) finishText(reply *polite.Reply) (runner.Done, error) {
	if t.isSeed() {
		if result, ok := readSitemap(reply); ok {
			return runner.Done{Result: result}, nil
		}
	}
	contentType := reply.Header.Get("Content-Type")
	if t.kind != page.Text {
		return runner.Done{}, notAPage(contentType)
	} else if len(reply.Body) > maxPage {
		return runner.Done{}, polite.Fail(outcome.TooLarge, fmt.Sprintf("the body is larger than %d MB", maxPage>>20))
	}
	return stored(reply, "", page.ReadText(reply.Body, contentType)), nil
}

func stored(reply *polite.Reply, title, content string) runner.Done {
	return runner.Done{
		Result: frontier.Result{
			State: outcome.Stored,
			Response: &frontier.Response{
				FetchedAt: reply.At, HTTPStatus: reply.Status, FinalURL: reply.URL.String(), ContentType: reply.Header.Get("Content-Type"),
				ETag: reply.Header.Get("ETag"), LastModified: reply.Header.Get("Last-Modified"),
			},
			CheckedAt: reply.At,
			Items:     []frontier.Item{{Title: title, Content: content, Print: fingerprint.Of(fingerprint.Page{Title: title, Text: content})}},
			Fill:      frontier.Fill{Items: 1},
		},
		Raw: warc.Encode(warc.Response{URL: reply.URL.String(), Date: reply.At, Status: reply.Status, Header: reply.Header, Body: reply.Body}),
	}
}
