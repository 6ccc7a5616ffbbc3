package crawl

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/document"
	"github.com/trawl/trawl/functions/internal/html/obstacle"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/read/sitemap"
	"github.com/trawl/trawl/functions/internal/runner"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// errRecorded ends a task whose page is already stored. The frontier says under which URL.
var errRecorded = &polite.StopError{State: outcome.Duplicate, Reason: outcome.SameFinalURL}

// runPage does a task of a spider or a list.
func (t *pageTask) runPage(ctx context.Context) (runner.Done, error) {
	t.chain.Read, t.chain.Vet, t.chain.Refresh = t.readBody, t.vetRedirect, t.refresh
	reply, err := t.obtain(ctx)
	switch {
	case err != nil:
		return runner.Done{}, err
	case t.download:
		return t.finish(ctx, reply, workflow.Item{Documents: []weburl.URL{reply.URL}})
	case t.kind != page.HTML:
		return t.finishText(ctx, reply)
	case t.html == nil:
		return runner.Done{}, notAPage("binary data")
	}
	return t.finishHTML(ctx, reply)
}

// readBody drops at its headers whatever is neither a page nor a document that the job wants. A
// URL that the user gave may also be text.
func (t *pageTask) readBody(ctx context.Context, u weburl.URL, response *fetch.Response) ([]byte, error) {
	if response.Status == http.StatusNoContent {
		return nil, polite.Skip(outcome.NotAPage, "the site answered 204 No Content")
	}
	if err := t.sniff(response); err != nil {
		return nil, err
	}
	job, packedSitemap := &t.plan.Config, t.isSeed() && strings.HasSuffix(u.Path(), ".xml.gz")
	switch {
	case !packedSitemap && (job.Documents || t.inTab) && t.isDownload(u, response):
		return nil, t.keepDownload(ctx, u, response)
	case t.kind != page.HTML && (packedSitemap || t.isSeed() && t.kind == page.Text):
		return t.hold.ReadAll(ctx, response, sitemap.MaxSize)
	case t.kind == page.HTML || t.kind == page.Text && t.task.Submitted:
		return t.hold.ReadAll(ctx, response, maxPage)
	}
	return nil, notAPage(response.Header.Get("Content-Type"))
}

func (t *pageTask) isDownload(u weburl.URL, response *fetch.Response) bool {
	return t.kind != page.HTML && t.plan.Config.Mode != config.ModePreview && document.Offered(u, response.Header)
}

func (t *pageTask) keepDownload(ctx context.Context, u weburl.URL, response *fetch.Response) error {
	t.download = true
	return t.documents.Keep(ctx, t.plan, t.chain, u, response)
}

func notAPage(contentType string) error {
	return polite.Skip(outcome.NotAPage, fmt.Sprintf("its content is %.100s, not HTML", cmp.Or(contentType, "of no stated type")))
}

func (t *pageTask) isSeed() bool {
	return t.task.Submitted && t.plan.Config.Spider != nil
}

// vetRedirect holds a spider's redirects to its scope, though a seed may go anywhere.
func (t *pageTask) vetRedirect(ctx context.Context, target weburl.URL) error {
	if t.plan.Scope == nil {
		return nil
	}
	recorded, err := t.frontier.Recorded(ctx, t.plan, target)
	if err != nil {
		return err
	} else if recorded {
		return errRecorded
	}
	if refusal := t.plan.Scope.Check(target); refusal != nil && !t.isSeed() && !t.wantsDocument(target) {
		return polite.Skip(refusal.Reason, "it redirects to "+target.String()+", which is kept out because "+refusal.Detail)
	}
	return nil
}

// wantsDocument reports whether the job stores the file at u. Files are often on another host, or
// outside the folder of their pages, so of a spider's scope only exclude applies.
func (t *pageTask) wantsDocument(u weburl.URL) bool {
	return t.plan.Config.Documents && document.Linked(u) && (t.plan.Scope == nil || !t.plan.Scope.Excludes(u))
}

func (t *pageTask) finishHTML(ctx context.Context, reply *polite.Reply) (runner.Done, error) {
	item := workflow.Item{Title: t.html.Title, Content: t.program.Mask(t.understood(reply).Text())}
	all := linksOf(*t.html, reply.Header, &t.plan.Config)
	links := all[:0]
	for _, link := range all {
		if t.wantsDocument(link.URL) {
			item.Documents = append(item.Documents, t.program.Adopt(link.URL))
		} else {
			links = append(links, link)
		}
	}
	done, err := t.finish(ctx, reply, item)
	// A re-extraction is given all its pages at the start.
	spider := t.plan.Config.Spider
	if err != nil || spider == nil || t.plan.Config.Mode == config.ModeReextract {
		return done, err
	}
	done.Found, done.TooLong = links, t.html.TooLong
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
func (t *pageTask) finishText(ctx context.Context, reply *polite.Reply) (runner.Done, error) {
	if t.isSeed() {
		if result, ok := readSitemap(reply); ok {
			return runner.Done{Result: result}, nil
		}
	}
	if t.kind != page.Text {
		return runner.Done{}, notAPage(reply.Header.Get("Content-Type"))
	} else if len(reply.Body) > maxPage {
		return runner.Done{}, polite.Fail(outcome.TooLarge, fmt.Sprintf("the body is larger than %d MiB", maxPage>>20))
	}
	_, text := t.plain(reply)
	if err := checkNotice(obstacle.Page{HTML: []byte(text), Text: text}, workflow.Yield{}); err != nil && !json.Valid(reply.Body) {
		return runner.Done{}, err
	}
	return t.finish(ctx, reply, workflow.Item{Content: t.program.Mask(text)})
}

func (t *pageTask) finish(ctx context.Context, reply *polite.Reply, item workflow.Item) (done runner.Done, err error) {
	if t.plan.Config.Mode == config.ModePreview {
		item.Metadata = previewOf(item)
	}
	done = t.stored(reply)
	done.Fill, done.ShortPrint = frontier.Fill{Items: 1}, t.shortPrint(reply, []workflow.Item{item})
	t.noteUnscrolled(&done.Result)
	done.Items, err = t.records(ctx, reply, []workflow.Item{item})
	return done, err
}
