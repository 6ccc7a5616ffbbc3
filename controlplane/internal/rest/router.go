package rest

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/api"
)

// router picks a request's route. From left to right a literal segment wins over a wildcard, which
// orders /jobs/trigger/{website_id} and /jobs/{id}/cancel: a pair that http.ServeMux refuses.
type router []pattern

const websiteShape = "/api/v1/websites/~/"

type pattern struct {
	method   string
	segments []string
	// shape is the path with its wildcards unnamed. It sorts literals first.
	shape   string
	handler http.Handler
}

func newRouter(table map[string]route) (patterns router) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		method, path, _ := strings.Cut(key, " ")
		p := pattern{method: method, segments: strings.Split(path, "/"), handler: table[key].handler}
		for _, segment := range p.segments {
			if _, wild := wildcard(segment); wild {
				segment = "~"
			}
			p.shape += segment + "/"
		}
		patterns = append(patterns, p)
	}
	slices.SortStableFunc(patterns, func(a, b pattern) int { return strings.Compare(a.shape, b.shape) })
	return patterns
}

func (patterns router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	segments := strings.Split(r.URL.EscapedPath(), "/")
	for i, segment := range segments {
		segments[i], _ = url.PathUnescape(segment) // EscapedPath is well formed
	}
	first := slices.IndexFunc(patterns, func(p pattern) bool { return p.matches(segments) })
	if first < 0 {
		writeError(w, http.StatusNotFound, &api.Error{Code: "NOT_FOUND", Message: fmt.Sprintf("there is no route %.200q", r.URL.Path)})
		return
	}
	var allowed []string
	for _, p := range patterns[first:] {
		// A website may be called "validate", and has the methods that the route of that name leaves.
		if p.shape != patterns[first].shape && (p.shape != websiteShape || !p.matches(segments)) {
			continue
		}
		if r.Method == p.method || r.Method == http.MethodHead && p.method == http.MethodGet {
			p.serve(w, r, segments)
			return
		}
		allowed = append(allowed, p.method)
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	writeError(w, http.StatusMethodNotAllowed, &api.Error{
		Code: "METHOD_NOT_ALLOWED", Message: fmt.Sprintf("this route takes %s, not %s", strings.Join(allowed, " or "), r.Method),
	})
}

func (p pattern) matches(segments []string) bool {
	return slices.EqualFunc(p.segments, segments, func(want, got string) bool {
		_, wild := wildcard(want)
		return want == got || wild && got != ""
	})
}

func (p pattern) serve(w http.ResponseWriter, r *http.Request, segments []string) {
	for i, segment := range p.segments {
		if name, wild := wildcard(segment); wild {
			r.SetPathValue(name, segments[i])
		}
	}
	p.handler.ServeHTTP(w, r)
}

func wildcard(segment string) (name string, ok bool) {
	return strings.Trim(segment, "{}"), strings.HasPrefix(segment, "{")
}
