package read

import (
	"errors"
	"fmt"
	"strings"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/robots"
	"github.com/trawl/trawl/functions/internal/read/sitemap"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	// usualSitemap is tried on every seed's site, whatever robots.txt lists.
	usualSitemap = "/sitemap.xml"
	// robotsPath is read as a sitemap index by a job that does not obey it.
	robotsPath = "/robots.txt"
)

// isSitemap also claims a seed that may turn out to be a sitemap or a feed.
func isSitemap(r *Reader, b *Body, media page.Kind) bool {
	return r.Task.Kind == frontier.KindSitemap || media == page.Text && r.IsSeed() && !r.ReadByStep() || media == page.Other && isPackedSitemap(r, b)
}

func isPackedSitemap(r *Reader, b *Body) bool {
	return r.IsSeed() && strings.HasSuffix(b.URL.Path(), ".xml.gz")
}

// readSitemap fails one that breaks off, and still gives the URLs before the break.
func readSitemap(r *Reader, b *Body) (Reading, error) {
	reading, asked := Reading{State: outcome.Skipped, Reason: outcome.ReadAsSitemap}, r.Task.Kind == frontier.KindSitemap
	if asked && r.Task.URL.Target() == robotsPath {
		reading.Links = sitemapLinks(b.URL, robots.Parse(b.Bytes, robots.Agent).Sitemaps())
		reading.Detail = fmt.Sprintf("it lists %d sitemaps", len(reading.Links))
		return reading, nil
	}
	listed, err := sitemap.Parse(b.Bytes, b.URL)
	switch none := errors.Is(err, sitemap.ErrNotSitemap); {
	case none && asked:
		return Reading{}, taskerr.Fail(outcome.BadSitemap, sitemap.ErrNotSitemap.Error())
	case none && b.Media() == page.Text:
		return readText(r, b)
	case none:
		return Reading{}, notAPage(b.Header.Get("Content-Type"))
	case err != nil:
		reading.State, reading.Reason, reading.Detail = outcome.Failed, outcome.BadSitemap, err.Error()
	default:
		reading.Detail = fmt.Sprintf("it lists %d pages and %d sitemaps", len(listed.Pages), len(listed.Sitemaps))
	}
	if listed.Invalid > 0 {
		reading.Warning = fmt.Sprintf("%d entries of the sitemap %s are no usable URL", listed.Invalid, b.URL)
	}
	for _, u := range listed.Pages {
		reading.Links = append(reading.Links, frontier.Link{Kind: frontier.KindPage, URL: u})
	}
	for _, u := range listed.Sitemaps {
		reading.Links = append(reading.Links, frontier.Link{Kind: frontier.KindSitemap, URL: u})
	}
	return reading, nil
}

// SeedSitemaps returns the sitemaps to try on the site of the seed at u, whose robots.txt is given.
func (r *Reader) SeedSitemaps(u weburl.URL, rules *robots.Rules) []frontier.Link {
	listed := rules.Sitemaps()
	if !r.Plan.Config.Global.RespectRobots { // it has not been read, and still says where the sitemaps are
		listed = []string{robotsPath}
	}
	return sitemapLinks(u, append([]string{usualSitemap}, listed...))
}

func sitemapLinks(base weburl.URL, refs []string) (links []frontier.Link) {
	for _, ref := range refs {
		if u, err := base.Resolve(ref); err == nil {
			links = append(links, frontier.Link{Kind: frontier.KindSitemap, URL: u})
		}
	}
	return links
}

// ExcuseSitemap turns a sitemap task's error into a skip if its URL was only a guess. That a site
// has no sitemap in the usual place is no failure.
func ExcuseSitemap(asked weburl.URL, err error) error {
	stop, ok := errors.AsType[*taskerr.Error](err)
	if guess := asked.Target(); ok && (guess == usualSitemap || guess == robotsPath) && !stop.Retry && stop.Reason != outcome.TooLarge {
		return taskerr.Skip(stop.Reason, stop.Detail)
	}
	return err
}
