package e2e

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// document returns a small page. Its links' text says nothing of where they lead.
func document(title string, links ...string) string {
	return "<!doctype html><title>" + title + "</title><p>About " + title + "</p>" +
		strings.Join(each(links, func(href string) string { return `<a href="` + href + `">more</a>` }), " ")
}

func page(title string, links ...string) http.HandlerFunc { return html(document(title, links...)) }

// longPage has too much text to be taken for a notice, whatever stood at its URL before.
func longPage(title string) http.HandlerFunc {
	return html(document(title) + "<h1>" + title + "</h1><p>" + strings.Repeat("The river runs past the mill and on to the sea. ", 20))
}

func html(markup string) http.HandlerFunc { return body("text/html", markup) }

func text(lines ...string) http.HandlerFunc { return body("text/plain", strings.Join(lines, "\n")) }

// body answers with content, in which {origin} stands for the site's own URL.
func body(contentType, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Content-Type", contentType); contentType == "" {
			w.Header()["Content-Type"] = nil // keeps net/http from guessing one
		}
		_, _ = io.WriteString(w, strings.ReplaceAll(content, "{origin}", "http://"+r.Host))
	}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(code)
		_, _ = io.WriteString(w, document(http.StatusText(code), "/from-an-error-page"))
	}
}

func redirect(location string) http.HandlerFunc {
	return with("Location", location, status(http.StatusFound))
}

func with(header, value string, reply http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add(header, value)
		reply(w, r)
	}
}

// inTurn gives the first request the first reply, and so on; the last reply is repeated.
func inTurn(replies ...http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		replies[min(r.Context().Value(earlier{}).(int), len(replies)-1)](w, r)
	}
}

func slow(delay time.Duration, reply http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(delay)
		reply(w, r)
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// gate holds requests until it is opened, which lets a test act in mid-crawl.
type gate struct {
	reached, opened chan struct{}
	reach, open     func()
}

func newGate() *gate {
	g := &gate{reached: make(chan struct{}), opened: make(chan struct{})}
	g.reach, g.open = sync.OnceFunc(func() { close(g.reached) }), sync.OnceFunc(func() { close(g.opened) })
	return g
}

func (g *gate) before(reply http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		g.reach()
		select {
		case <-g.opened:
			reply(w, r)
		case <-r.Context().Done():
			hangUp(w, r)
		}
	}
}

// numbered returns prefix+"0", prefix+"1" and so on.
func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return names
}

// hub returns a site whose home links to the pages /p0 to /p(n-1). Each page's title is its path.
func hub(n int) site {
	s := site{"/": page("/", numbered("/p", n)...)}
	for _, path := range numbered("/p", n) {
		s[path] = page(path)
	}
	return s
}

// tree returns the pages of hub(n), each linking to the next three in a tree, and back home.
func tree(n int) site {
	paths := append([]string{"/"}, numbered("/p", n)...)
	s := site{}
	for i, path := range paths {
		s[path] = page(path, slices.Concat(paths[min(3*i+1, len(paths)):min(3*i+4, len(paths))], paths[:1])...)
	}
	return s
}

// titlesOf returns the titles of hub(n) and of tree(n).
func titlesOf(n int) []string { return append([]string{"/"}, numbered("/p", n)...) }

// gated puts a gate before some of a site's pages.
func (s site) gated(g *gate, paths ...string) site {
	for _, path := range paths {
		s[path] = g.before(s[path])
	}
	return s
}
