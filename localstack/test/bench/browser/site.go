package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
)

// A page holds its data and no content, as a single-page application's does. Its script has run by
// the load event, so that every wait condition gets the same content.
const (
	pageMarkup = `<!doctype html><meta charset="utf-8"><title>Loading</title><div id="root"></div>
<script>const item = %s</script><script src="/app.js"></script>`

	appScript = `
const add = (parent, tag, text = "") => parent.appendChild(Object.assign(document.createElement(tag), {textContent: text}));
const article = add(document.getElementById("root"), "article");
add(article, "h1", document.title = "Item " + item.Number);
for (const paragraph of item.Paragraphs) add(article, "p", paragraph);
add(article, "p", "The price of item " + item.Number + " is " + (3 * item.Number + 7) + " crowns.");`
)

// drawnOn is a sentence that is on page n only once its script has run.
func drawnOn(n int) string { return fmt.Sprintf("The price of item %d is %d crowns.", n, 3*n+7) }

// site is served on 127.0.0.1, and lets nothing be cached, which would favour a context that is used again.
type site struct {
	*httptest.Server
	urls   []string
	served atomic.Int64
}

func serveSite(pages int) *site {
	s, mux := &site{}, http.NewServeMux()
	mux.HandleFunc("GET /app.js", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, "text/javascript", appScript)
	})
	s.Server = httptest.NewUnstartedServer(mux)
	for n := range pages {
		path := fmt.Sprint("/items/", n)
		s.urls = append(s.urls, "http://"+s.Listener.Addr().String()+path)
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
			s.served.Add(1)
			reply(w, "text/html", fmt.Sprintf(pageMarkup, itemData(n)))
		})
	}
	s.Start()
	return s
}

func reply(w http.ResponseWriter, contentType, content string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, content) // A side that hung up is found to lack the page.
}

// itemData returns 20 paragraphs that are unlike those of any other item, as JSON.
func itemData(n int) []byte {
	words := strings.Fields("kettle leaf cup steam clay spout green black smoked spring water pour rest warm tin scoop lid tray handle glaze")
	random := rand.New(rand.NewPCG(uint64(n), 0))
	item := struct {
		Number     int
		Paragraphs [20]string
	}{Number: n}
	for i := range item.Paragraphs {
		for range 40 {
			item.Paragraphs[i] += words[random.IntN(len(words))] + " "
		}
	}
	data, _ := json.Marshal(item) // It holds only numbers and text.
	return data
}
