package demo

import (
	"net/http"
	"slices"
	"strconv"
)

// link is an entry of an index page.
type link struct{ Path, Text, Note string }

// index is a page of links that has no "next" link, so its address is the only way to the next one.
type index struct {
	Title string
	Links []link
}

// addCatalogue serves the products by category, two to a ?page=N. A page past the end is empty.
func addCatalogue(mux *http.ServeMux) {
	top := index{Title: "Catalogue"}
	for _, category := range []struct {
		link
		products []product
	}{
		{link{Path: "/catalogue/teaware", Text: "Teaware"}, products[:3]},
		{link{Path: "/catalogue/tea", Text: "Tea"}, products[3:]},
	} {
		top.Links = append(top.Links, category.link)
		var links []link
		for _, p := range category.products {
			links = append(links, link{Path: p.Path, Text: p.Name, Note: p.Summary})
		}
		mux.Handle("GET "+category.Path, byPage(indexPages(category.Text, links), page("index", index{Title: category.Text})))
	}
	mux.Handle("GET /catalogue", page("index", top))
}

// indexPages spreads links over pages, which it returns by number.
func indexPages(title string, links []link) map[string]http.HandlerFunc {
	const linksPerPage = 2
	pages := map[string]http.HandlerFunc{}
	for chunk := range slices.Chunk(links, linksPerPage) {
		pages[strconv.Itoa(len(pages)+1)] = page("index", index{Title: title, Links: chunk})
	}
	return pages
}
