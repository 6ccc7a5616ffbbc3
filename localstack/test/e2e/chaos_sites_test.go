package e2e

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// growingSite makes up pages for as long as faults come, so that its job is at work however long they
// take. A page is the same every time that it is served.
type growingSite struct {
	*origin
	chaos *chaos
	// write returns a page's markup when it is first asked for, and may call add.
	write func(s *growingSite, path string) string
	// delay is how long a reply takes while faults come.
	delay func(unasked int) time.Duration
	// scripted has a script draw each page, so that only a browser sees its markup.
	scripted bool

	mu      sync.Mutex
	pages   map[string]*sitePage
	unasked int
}

type sitePage struct {
	// title and label are random, so that no page can pass for another. The label is given where the page is listed.
	title, label string
	markup       string
}

func (c *chaos) serve(t testing.TB, s *growingSite) *growingSite {
	s.chaos, s.pages = c, map[string]*sitePage{}
	if s.delay == nil {
		s.delay = func(int) time.Duration { return 200 * time.Millisecond }
	}
	s.origin = serve(t, site{"/robots.txt": text("User-agent: *", "Allow: /"), "*": s.reply})
	return s
}

// add makes up n pages, and returns their paths.
func (s *growingSite) add(prefix string, n int) (paths []string) {
	for range n {
		path := fmt.Sprint(prefix, len(s.pages))
		s.pages[path] = &sitePage{title: rand.Text(), label: rand.Text()}
		paths, s.unasked = append(paths, path), s.unasked+1
	}
	return paths
}

func (s *growingSite) markupOf(path string) (markup string, delay time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.pages[path]
	if p == nil {
		return "", 0
	}
	if p.markup == "" {
		s.unasked--
		p.markup = fmt.Sprintf("<h1>%s</h1>%s<p>The end of %s</p>", p.title, s.write(s, path), path)
	}
	if s.scripted {
		return p.document("<script>document.currentScript.outerHTML = " + literal(p.markup) + "</script>"), s.delay(s.unasked)
	}
	return p.document(p.markup), s.delay(s.unasked)
}

// document is written as a browser would write it out.
func (p *sitePage) document(body string) string {
	return "<!DOCTYPE html><html><head><title>" + p.title + "</title></head><body>" + body + "</body></html>"
}

func (s *growingSite) reply(w http.ResponseWriter, r *http.Request) {
	markup, delay := s.markupOf(r.RequestURI)
	if markup == "" {
		http.NotFound(w, r)
		return
	}
	select {
	case <-time.After(delay):
	case <-s.chaos.calm:
	case <-r.Context().Done():
	}
	s.chaos.answer(w, r, "text/html; charset=utf-8", markup)
}

// answer breaks off half-way while the origins' replies are being cut.
func (c *chaos) answer(w http.ResponseWriter, r *http.Request, contentType, content string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	if c.cutReplies.strikes() {
		_, _ = io.WriteString(w, content[:len(content)/2])
		_ = http.NewResponseController(w).Flush() // the client may have gone
		hangUp(w, r)
	}
	_, _ = io.WriteString(w, content)
}

// linking writes pages whose new links keep a spider so many pages behind. They also link back to
// pages that it has found before, which a Redis that was emptied no longer knows.
func linking(backlog int) func(*growingSite, string) string {
	return func(s *growingSite, _ string) string {
		links := []string{"/p0", fmt.Sprint("/p", len(s.pages)/2), fmt.Sprint("/p", len(s.pages)-1)}
		if s.chaos.stormy() {
			links = append(links, s.add("/p", backlog-s.unasked)...)
		}
		return forEach(`<a href="{n}">more</a>`, links...)
	}
}

// listing writes a paged list, and its items.
func listing(s *growingSite, path string) string {
	if !strings.HasPrefix(path, "/list") {
		return ""
	}
	var list strings.Builder
	for _, item := range s.add("/p", max(8-s.unasked, 1)) {
		fmt.Fprintf(&list, `<li><a href="%s">%s</a></li>`, item, s.pages[item].label)
	}
	if s.chaos.stormy() {
		list.WriteString(forEach(`<a class="next" href="{n}">Next</a>`, s.add("/list", 1)...))
	}
	return list.String()
}
