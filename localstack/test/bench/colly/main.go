// Command colly is the peer that Trawl is raced against: the same job, written with Colly.
//
//	colly [-fields] -o OUT SEED...
//
// It fetches every page on the seeds' hosts, 16 at once per host, and keeps its state in memory.
// Each page's title and text go to OUT as a JSON line, and its HTML to OUT.html.gz, through Trawl's
// gzip library at Trawl's level. With -fields, the line also has five values that CSS selectors find.
package main

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/gocolly/colly/v2"
)

const perHost = 16

func main() {
	out := flag.String("o", "pages.jsonl", "file for the JSON lines")
	gcPercent := flag.Int("gc", 100, "the garbage collector's GOGC")
	withFields := flag.Bool("fields", false, "also select five fields from each page")
	flag.Parse()
	debug.SetGCPercent(*gcPercent)
	if err := run(*out, *withFields, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "colly:", err)
		os.Exit(1)
	}
}

func run(path string, withFields bool, seeds []string) error {
	c, origins, err := newCollector(seeds)
	if err != nil {
		return err
	}
	out, err := createOutput(path)
	if err != nil {
		return err
	}

	// Colly's own check for visited URLs parses and hashes each link, and is not atomic.
	var seen sync.Map
	visit := func(link string) {
		link, _, _ = strings.Cut(link, "#")
		for _, origin := range origins {
			if !strings.HasPrefix(link, origin) {
				continue
			}
			if _, known := seen.LoadOrStore(link, true); !known {
				_ = c.Visit(link) // A link that Colly refuses is simply not followed.
			}
			return
		}
	}

	c.OnResponseHeaders(func(r *colly.Response) {
		if !strings.Contains(r.Headers.Get("Content-Type"), "html") {
			r.Request.Abort()
		}
	})
	c.OnHTML("a[href]", func(e *colly.HTMLElement) {
		visit(e.Request.AbsoluteURL(e.Attr("href")))
	})
	c.OnHTML("html", func(e *colly.HTMLElement) {
		r := record{
			URL:   e.Request.URL.String(),
			Title: e.DOM.Find("title").First().Text(),
			Text:  textOf(e.DOM.Find("body")),
		}
		if withFields {
			r.Fields = selectFields(e.DOM)
		}
		out.write(r, e.Response.Body)
	})

	for _, seed := range seeds {
		visit(seed)
	}
	c.Wait()
	return out.close()
}

// newCollector also returns the prefix that the URLs of each seed's site share.
func newCollector(seeds []string) (*colly.Collector, []string, error) {
	if len(seeds) == 0 {
		return nil, nil, errors.New("no seed URLs; usage: colly -o OUT SEED")
	}
	c := colly.NewCollector(colly.Async())
	// The default of two idle connections per host would have it reconnect all the time.
	c.WithTransport(&http.Transport{MaxIdleConnsPerHost: perHost})

	var origins []string
	for _, seed := range seeds {
		u, err := url.Parse(seed)
		if err != nil {
			return nil, nil, err
		}
		origins = append(origins, u.Scheme+"://"+u.Host+"/")
		// A rule's parallelism is shared by all the hosts that it matches, so each gets its own.
		if err := c.Limit(&colly.LimitRule{DomainGlob: u.Host, Parallelism: perHost}); err != nil {
			return nil, nil, err
		}
	}
	return c, origins, nil
}
