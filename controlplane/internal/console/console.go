// Package console serves the web console. The console is static files that call the public API from the
// browser, so it has the API's rules, scopes and limits, and none of its own.
package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"
)

const (
	root   = "/console/"
	assets = root + "assets/"
	// policy lets the console load only its own files. With no Trusted Types policy allowed, the browser
	// refuses every way of turning a string into markup, so crawled text cannot become any.
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; frame-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
	// frame shows a crawled page. Its policy gives it an origin of its own, however it is opened, and lets
	// it load nothing that the page's CSS could name.
	frame       = "frame/frame.html"
	framePolicy = "sandbox allow-scripts; default-src 'none'; script-src 'self'; style-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'self'; require-trusted-types-for 'script'; trusted-types 'none'"
)

//go:embed web
var web embed.FS

// mediaTypes stands in for the system's table, which may give scripts a type that browsers refuse.
var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml",
}

// Mount adds the console to mux. Its files hold no data, so they need no key.
func Mount(mux *http.ServeMux) {
	mux.Handle("GET /{$}", http.RedirectHandler(root, http.StatusFound))
	mux.HandleFunc("GET "+root, func(w http.ResponseWriter, r *http.Request) { serve(w, r, "index.html") })
	mux.HandleFunc("GET "+assets, func(w http.ResponseWriter, r *http.Request) { serve(w, r, strings.TrimPrefix(r.URL.Path, assets)) })
}

func serve(w http.ResponseWriter, r *http.Request, name string) {
	content, err := fs.ReadFile(web, "web/"+name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Type", mediaTypes[path.Ext(name)])
	header.Set("Content-Security-Policy", policy)
	if name == frame {
		header.Set("Content-Security-Policy", framePolicy)
	}
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	// The browser asks each time, so an upgrade never leaves it with files of two releases.
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}
