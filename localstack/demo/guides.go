package demo

import (
	"io"
	"net/http"
)

type guide struct {
	Name, Title, Text string
	// Chart is a file to download.
	Chart string
}

var guides = []guide{
	{
		Name: "green", Title: "Brewing green tea",
		Text:  "Let the kettle cool first, and keep the second infusion shorter than the first: the leaves are already open.",
		Chart: "infusion,celsius,seconds\n1,70,60\n2,75,30\n3,80,90\n",
	},
	{
		Name: "oolong", Title: "Brewing oolong",
		Text:  "Rolled leaves need room, so fill no more than a fifth of the pot. The third cup is often the best.",
		Chart: "infusion,celsius,seconds\n1,85,45\n2,85,45\n3,90,60\n4,95,90\n",
	},
	{
		Name: "black", Title: "Brewing black tea",
		Text:  "Pour the water as it boils, and take the leaves out on time. For a stronger cup use more leaf, not more minutes.",
		Chart: "infusion,celsius,seconds\n1,100,240\n",
	},
}

// addGuides serves guides that each link to a file, listed at /guides/page/N. A page past the end is a 404.
func addGuides(mux *http.ServeMux) {
	var links []link
	for _, g := range guides {
		links = append(links, link{Path: "/guides/" + g.Name, Text: g.Title})
		mux.Handle("GET /guides/"+g.Name, page("guide", g))
		mux.HandleFunc("GET /files/"+g.Name+".csv", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/csv")
			_, _ = io.WriteString(w, g.Chart)
		})
	}
	for number, serve := range indexPages("Guides", links) {
		mux.Handle("GET /guides/page/"+number, serve)
	}
}
