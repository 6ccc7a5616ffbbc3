package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A generated page links to a menu that all share, to its children in a tree that holds every page,
// and to a few pages anywhere in its site. So most links are known by the time that they are found.
const (
	menuLinks    = 10
	childLinks   = 5
	relatedLinks = 5
	paragraphs   = 6
	wordsInEach  = 60
)

// vocabulary is made-up words, mixed with enough English for a page to be read as English.
var vocabulary = sync.OnceValue(func() []string {
	words := strings.Fields("the of and to in is that for it with as was on be by this are from or have")
	draw := rand.New(rand.NewPCG(1, 1))
	for len(words) < 20_000 {
		var word []byte
		for range 2 + draw.IntN(3) {
			word = append(word, "bcdfghlmnprstv"[draw.IntN(14)], "aeiou"[draw.IntN(5)])
		}
		words = append(words, string(word))
	}
	return words
})

// generated is a web of made-up sites, each on a loopback address of its own. Every page has its own text.
type generated struct {
	seeds  []string
	server *http.Server
	pages  int
	delay  time.Duration

	mu sync.Mutex
	// served counts the requests for each page of each host.
	served [][]uint8
	// arrivals holds when each host was asked for anything, if delay is set.
	arrivals [][]arrival
}

type arrival struct {
	at   time.Time
	page bool
}

// generate serves hosts that each have the given number of pages, and answer after delay.
func generate(hosts, pages int, delay time.Duration) (*generated, error) {
	g := &generated{pages: pages, delay: delay, served: make([][]uint8, hosts), arrivals: make([][]arrival, hosts)}
	numbers := map[string]int{}
	var listeners []net.Listener
	for host := range hosts {
		listener, err := net.Listen("tcp", fmt.Sprintf("127.2.%d.%d:0", host/250, host%250+1))
		if err != nil {
			for _, listener := range listeners {
				listener.Close()
			}
			return nil, err
		}
		numbers[listener.Addr().String()], g.served[host] = host, make([]uint8, pages)
		listeners, g.seeds = append(listeners, listener), append(g.seeds, "http://"+listener.Addr().String()+pathOf(0))
	}
	g.server = &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { g.answer(w, r, numbers[r.Host]) })}
	for _, listener := range listeners {
		go func() { _ = g.server.Serve(listener) }() // It ends when the server is closed.
	}
	return g, nil
}

func (g *generated) stop() { _ = g.server.Close() }

func pathOf(page int) string { return "/articles/" + strconv.Itoa(page) + ".html" }

func (g *generated) answer(w http.ResponseWriter, r *http.Request, host int) {
	page, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, "/articles/"), ".html"))
	found := err == nil && page >= 0 && page < g.pages
	g.mu.Lock()
	if found {
		g.served[host][page]++
	}
	if g.delay > 0 {
		g.arrivals[host] = append(g.arrivals[host], arrival{time.Now(), found})
	}
	g.mu.Unlock()
	if time.Sleep(g.delay); !found {
		http.NotFound(w, r)
		return
	}
	body := g.write(host, page)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // The crawler's records show whether it arrived.
}

func (g *generated) write(host, page int) []byte {
	draw, words := rand.New(rand.NewPCG(uint64(host), uint64(page))), vocabulary()
	b := make([]byte, 0, 6<<10)
	text := func(n int) {
		for range n { // A product of draws favours the first words, as language does.
			b = append(append(b, words[int(draw.Float64()*draw.Float64()*draw.Float64()*draw.Float64()*float64(len(words)))]...), ' ')
		}
	}
	links := func(tag string, n int, target func(int) int) {
		b = append(b, "<"+tag+"><ul>"...)
		for i := range n {
			if to := target(i); to < g.pages {
				b = append(b, `<li><a href="`+pathOf(to)+`">`...)
				text(2)
				b = append(b, "</a></li>"...)
			}
		}
		b = append(b, "</ul></"+tag+">"...)
	}
	b = fmt.Appendf(b, `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Article %d</title></head><body>`, page)
	links("nav", menuLinks, func(i int) int { return i })
	b = fmt.Appendf(b, "<main><article><h1>Article %d</h1>", page)
	for range paragraphs {
		b = append(b, "<p>"...)
		text(wordsInEach)
		b = append(b, ".</p>"...)
	}
	b = append(b, "</article></main>"...)
	links("aside", childLinks, func(i int) int { return page*childLinks + i + 1 })
	links("footer", relatedLinks, func(int) int { return draw.IntN(g.pages) })
	return append(b, "</body></html>"...)
}

// judge returns an error unless every page was fetched once and has a record.
func (g *generated) judge(r result) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	var faults []error
	if all := len(g.served) * g.pages; r.records != all {
		faults = append(faults, fmt.Errorf("trawl wrote %d records of %d pages", r.records, all))
	}
	for host, counts := range g.served {
		for page, times := range counts {
			if times != 1 {
				return errors.Join(append(faults, fmt.Errorf("trawl fetched %s of host %d %d times", pathOf(page), host, times))...)
			}
		}
	}
	return errors.Join(faults...)
}

// crawl crawls all of the sites on a new data folder, and judges the result.
func (g *generated) crawl(ctx context.Context, trawl string, flags ...string) (r result, err error) {
	limit := []string{"--max-pages", strconv.Itoa(len(g.seeds) * g.pages)}
	err = inNewFolder(func(f folder) (err error) {
		r, err = embedded(trawl, append(limit, flags...)...)(ctx, f, g.seeds...)
		return err
	})
	if err != nil {
		return r, err
	}
	return r, g.judge(r)
}
