// Package selector finds the values that a config names: by CSS in HTML, and by JSONPath
// (RFC 9535) or a dotted path in JSON. A selector is compiled once and is safe for concurrent use.
// The same document always gives the same matches in the same order.
package selector

import (
	"fmt"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// CSS is a compiled CSS selector. The zero CSS selects the element that it is applied to.
type CSS struct {
	source  string
	matcher matcher
}

// CheckCSS says what is wrong with a CSS selector, if anything.
func CheckCSS(s string) error {
	_, err := CompileCSS(s)
	return err
}

// CompileCSS compiles a selector, or a list of them. An empty one gives the zero CSS.
func CompileCSS(s string) (CSS, error) {
	s = strings.TrimSpace(s)
	if s == "" {
		return CSS{}, nil
	}
	var parsed matcher
	_, err := cascadia.ParseGroup(s)
	if err == nil {
		parsed, err = parseCSS(s)
	}
	switch {
	case err == nil:
		return CSS{s, parsed}, nil
	case strings.HasPrefix(s, "/") || strings.HasPrefix(s, "./"):
		return CSS{}, fmt.Errorf("%q looks like XPath; write a CSS selector", s)
	case strings.Contains(s, "::text") || strings.Contains(s, "::attr"):
		return CSS{}, fmt.Errorf(`%q is not a CSS selector; select the element, and say what to take with "attribute"`, s)
	}
	return CSS{}, fmt.Errorf("%q is not a CSS selector: %w", s, err)
}

// Find returns the matches inside scope, in document order, or else scope itself if it matches.
func (s *Search) Find(c CSS, scope *goquery.Selection) *goquery.Selection {
	if s.begin(c.source) {
		if c.matcher == nil {
			return scope
		}
		matcher := cascadia.Selector(func(n *html.Node) bool { return s.err == nil && c.matcher.match(s, n) })
		found := scope.FindMatcher(matcher)
		if found.Length() == 0 {
			found = scope.FilterMatcher(matcher)
		}
		if s.err == nil {
			return found
		}
	}
	return scope.Slice(0, 0)
}

// Find is Search.Find for a document that is searched once. It finds nothing if it runs out of time.
func (c CSS) Find(scope *goquery.Selection) *goquery.Selection { return NewSearch(nil).Find(c, scope) }
