package demo

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"slices"
)

const productsPerPage = 3

//go:embed templates/*.html
var templates embed.FS

// Handler serves the site at the root of any host.
func Handler() http.Handler {
	mux, look := http.NewServeMux(), new(design)
	look.addSwitch(mux)
	mux.Handle("GET /{$}", page("home", articles))
	mux.Handle("GET /products", productList(look))
	for _, p := range products {
		mux.Handle("GET "+p.Path, look.page("product", p))
	}
	for _, a := range articles {
		mux.Handle("GET "+a.Path, page("article", a))
	}
	mux.Handle("GET "+unlinked.Path, page("article", unlinked))
	mux.Handle("GET "+disallowed.Path, page("article", disallowed))
	mux.Handle("GET /shop", http.RedirectHandler("/products", http.StatusMovedPermanently))
	mux.HandleFunc("GET /robots.txt", robots)
	mux.HandleFunc("GET /sitemap.xml", sitemap)
	addCatalogue(mux)
	addGuides(mux)
	addAPI(mux)
	addDownloads(mux, look)
	mux.Handle("GET /tastings", page("tastings", tastings))
	return mux
}

// page renders the named template inside the layout.
func page(name string, data any) http.HandlerFunc {
	t := template.Must(template.ParseFS(templates, "templates/layout.html", "templates/"+name+".html"))
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = t.Execute(w, data) // The data is fixed, so only a client that left can fail it.
	}
}

type listPage struct {
	Number   int
	Products []product
	Next     string
}

func productList(look *design) http.HandlerFunc {
	chunks := slices.Collect(slices.Chunk(products, productsPerPage))
	byNumber := map[string]http.HandlerFunc{}
	for i, chunk := range chunks {
		list := listPage{Number: i + 1, Products: chunk}
		if list.Number < len(chunks) {
			list.Next = fmt.Sprintf("/products?page=%d", list.Number+1)
		}
		byNumber[fmt.Sprint(list.Number)] = look.page("list", list)
	}
	return byPage(byNumber, http.NotFound)
}

// byPage serves the page that ?page numbers, which by default is the first.
func byPage(pages map[string]http.HandlerFunc, pastEnd http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		serve, ok := pages[cmp.Or(r.URL.Query().Get("page"), "1")]
		if !ok {
			serve = pastEnd
		}
		serve(w, r)
	}
}

func robots(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = fmt.Fprintf(w, "User-agent: *\nDisallow: %s\n\nSitemap: %s/sitemap.xml\n", disallowed.Path, origin(r))
}

func sitemap(w http.ResponseWriter, r *http.Request) {
	paths := []string{"/", unlinked.Path}
	for _, a := range articles {
		paths = append(paths, a.Path)
	}
	w.Header().Set("Content-Type", "application/xml")
	_, _ = fmt.Fprintln(w, `<?xml version="1.0" encoding="UTF-8"?>`)
	_, _ = fmt.Fprintln(w, `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`)
	for _, path := range paths {
		_, _ = fmt.Fprintf(w, "  <url><loc>%s%s</loc></url>\n", origin(r), path)
	}
	_, _ = fmt.Fprintln(w, "</urlset>")
}

// origin is escaped, as the client chooses the Host.
func origin(r *http.Request) string {
	return "http://" + template.HTMLEscapeString(r.Host)
}
