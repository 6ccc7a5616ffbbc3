package crawl

import (
	"context"
	"errors"
	"fmt"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/fetch"
	"github.com/trawl/trawl/functions/internal/polite"
	"github.com/trawl/trawl/functions/internal/sitemap"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// usualSitemap is tried on every seed's site, whatever robots.txt lists.
const usualSitemap = "/sitemap.xml"

// sitemapsOf returns the sitemaps to read for the site of a seed.
func sitemapsOf(seed weburl.URL, listed []string) (links []frontier.Link) {
	for _, ref := range append([]string{usualSitemap}, listed...) {
		if u, err := seed.Resolve(ref); err == nil {
			links = append(links, frontier.Link{Kind: frontier.KindSitemap, URL: u})
		}
	}
	return links
}

func fetchSitemap(ctx context.Context, chain *polite.Chain, task frontier.Task) (frontier.Result, error) {
	chain.Read = func(_ weburl.URL, response *fetch.Response) ([]byte, error) {
		return response.ReadAll(sitemap.MaxSize)
	}
	reply, err := chain.Get(ctx)
	if err == nil {
		if result, ok := readSitemap(reply); ok {
			return result, nil
		}
		err = polite.Fail(outcome.BadSitemap, sitemap.ErrNotSitemap.Error())
	}
	// That a site has no sitemap in the usual place is no failure.
	stop, ok := errors.AsType[*polite.StopError](err)
	if ok && task.URL.Target() == usualSitemap && !stop.Retry && stop.Reason != outcome.TooLarge {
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
