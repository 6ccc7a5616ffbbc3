package crawl

import (
	"context"
	"errors"
	"fmt"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/budget"
	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/obtain/robots"
	"github.com/trawl/trawl/functions/internal/read/sitemap"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// usualSitemap is tried on every seed's site, whatever robots.txt lists.
const usualSitemap = "/sitemap.xml"

// robotsPath is read as a sitemap index by a job that does not obey it.
const robotsPath = "/robots.txt"

func sitemapLinks(base weburl.URL, refs []string) (links []frontier.Link) {
	for _, ref := range refs {
		if u, err := base.Resolve(ref); err == nil {
			links = append(links, frontier.Link{Kind: frontier.KindSitemap, URL: u})
		}
	}
	return links
}

func fetchSitemap(ctx context.Context, chain *polite.Chain, task frontier.Task, hold *budget.Hold) (frontier.Result, error) {
	chain.Read = func(ctx context.Context, _ weburl.URL, response *fetch.Response) ([]byte, error) {
		return hold.ReadAll(ctx, response, sitemap.MaxSize)
	}
	reply, err := chain.Get(ctx)
	if err == nil && task.URL.Target() == robotsPath {
		found := sitemapLinks(reply.URL, robots.Parse(reply.Body, polite.Agent).Sitemaps())
		return frontier.Result{State: outcome.Skipped, Reason: outcome.ReadAsSitemap, Detail: fmt.Sprintf("it lists %d sitemaps", len(found)), Found: found}, nil
	}
	if err == nil {
		if result, ok := readSitemap(reply); ok {
			return result, nil
		}
		err = polite.Fail(outcome.BadSitemap, sitemap.ErrNotSitemap.Error())
	}
	// That a site has no sitemap in the usual place is no failure.
	stop, ok := errors.AsType[*polite.StopError](err)
	if guess := task.URL.Target(); ok && (guess == usualSitemap || guess == robotsPath) && !stop.Retry && stop.Reason != outcome.TooLarge {
		err = polite.Skip(stop.Reason, stop.Detail)
	}
	return frontier.Result{}, err
}

// readSitemap returns false if the reply is no sitemap. One that breaks off fails, and still yields
// the URLs before the break.
func readSitemap(reply *polite.Reply) (frontier.Result, bool) {
	read, err := sitemap.Parse(reply.Body, reply.URL)
	if errors.Is(err, sitemap.ErrNotSitemap) {
		return frontier.Result{}, false
	}
	result := frontier.Result{
		State:  outcome.Skipped,
		Reason: outcome.ReadAsSitemap,
		Detail: fmt.Sprintf("it lists %d pages and %d sitemaps", len(read.Pages), len(read.Sitemaps)),
	}
	if err != nil {
		result.State, result.Reason, result.Detail = outcome.Failed, outcome.BadSitemap, err.Error()
	}
	if read.Invalid > 0 {
		result.Warning = fmt.Sprintf("%d entries of the sitemap %s are no usable URL", read.Invalid, reply.URL)
	}
	for _, u := range read.Pages {
		result.Found = append(result.Found, frontier.Link{Kind: frontier.KindPage, URL: u})
	}
	for _, u := range read.Sitemaps {
		result.Found = append(result.Found, frontier.Link{Kind: frontier.KindSitemap, URL: u})
	}
	return result, true
}
