// Package catalogdemo serves a small fictional web on loopback, with stand-ins for the paid providers,
// and builds a catalog from it with the configs in docs/examples/catalog.
package catalogdemo

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const gatePage = `<!doctype html><title>Age check</title><h1>Are you 18 or older?</h1>
<p>You must be of legal age to enter this site.</p>
<form method="post" action="/confirm"><button>Yes, I am 18 or older</button></form><a href="/leave">No</a>`

//go:embed world.yaml
var worldText []byte

// plan is world.yaml.
type plan struct {
	Sites    map[string]map[string]page
	Gated    []string
	Searches map[string][]string
}

type page struct {
	Title, Body, Price, Currency string
	Facts                        map[string]string
}

// World is the sites and the providers, each on a port of its own.
type World struct {
	plan    plan
	servers map[string]*httptest.Server
	// addresses puts each site's URL in place of its {name}.
	addresses *strings.Replacer
}

// Start serves the world. onCall, if there is one, is told of each call to a provider before it is answered.
func Start(onCall func(service string)) (*World, error) {
	w := &World{servers: map[string]*httptest.Server{}}
	if err := yaml.Unmarshal(worldText, &w.plan); err != nil {
		return nil, fmt.Errorf("read the demo's sites: %w", err)
	}
	w.servers[providers] = httptest.NewUnstartedServer(w.providers(onCall))
	var pairs []string
	for name, pages := range w.plan.Sites {
		handler := w.site(pages)
		if slices.Contains(w.plan.Gated, name) {
			handler = behindGate(handler)
		}
		w.servers[name] = httptest.NewUnstartedServer(handler)
		pairs = append(pairs, "{"+name+"}", w.URL(name))
	}
	w.addresses = strings.NewReplacer(pairs...)
	for _, server := range w.servers {
		server.Start()
	}
	return w, nil
}

// URL returns the address of one of world.yaml's sites.
func (w *World) URL(site string) string { return "http://" + w.servers[site].Listener.Addr().String() }

// Resolve puts each site's URL in place of its {name}.
func (w *World) Resolve(text string) string { return w.addresses.Replace(text) }

// Close stops serving.
func (w *World) Close() {
	for _, server := range w.servers {
		server.Close()
	}
}

func (w *World) site(pages map[string]page) http.HandlerFunc {
	return func(out http.ResponseWriter, r *http.Request) {
		p, found := pages[r.URL.Path]
		if !found {
			http.NotFound(out, r)
			return
		}
		out.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(out, "<!doctype html><title>%[1]s</title><main><h1>%[1]s</h1>%[2]s", html.EscapeString(p.Title), w.Resolve(p.Body))
		for _, name := range slices.Sorted(maps.Keys(p.Facts)) {
			fmt.Fprintf(out, "<p>%s: %s</p>", name, p.Facts[name])
		}
		if fmt.Fprint(out, "</main>"); p.Price != "" {
			name, _ := json.Marshal(p.Title) // a string always marshals
			fmt.Fprintf(out, `<script type="application/ld+json">{"@context": "https://schema.org", "@type": "Product", "name": %s,
				"offers": {"@type": "Offer", "price": %q, "priceCurrency": %q, "availability": "https://schema.org/InStock"}}</script>`, name, p.Price, p.Currency)
		}
	}
}

// behindGate shows an age check in place of every page, until its button has been pressed.
func behindGate(site http.HandlerFunc) http.HandlerFunc {
	pass := rand.Text()
	return func(out http.ResponseWriter, r *http.Request) {
		switch cookie, err := r.Cookie("visit"); {
		case r.URL.Path == "/confirm":
			http.SetCookie(out, &http.Cookie{Name: "visit", Value: pass, Path: "/", HttpOnly: true})
			http.Redirect(out, r, r.Referer(), http.StatusSeeOther)
		case r.URL.Path == "/robots.txt", err == nil && cookie.Value == pass:
			site(out, r)
		default:
			out.Header().Set("Content-Type", "text/html; charset=utf-8")
			fmt.Fprint(out, gatePage)
		}
	}
}
