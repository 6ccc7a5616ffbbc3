package demo

import "net/http"

type tasting struct{ Title, Day string }

var tastings = []tasting{
	{"First flush", "Monday"},
	{"Roasted oolongs", "Tuesday"},
	{"Tea and cheese", "Wednesday"},
	{"Cold brewing", "Thursday"},
	{"Aged pu-erh", "Friday"},
}

// addTastings serves a list that only a browser can read: a script draws it, two items to a click.
func addTastings(mux *http.ServeMux) {
	mux.Handle("GET /tastings", page("tastings", tastings))
}
