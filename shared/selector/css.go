// Package selector finds the values that a config names: by CSS in HTML, and by JSONPath
// (RFC 9535) or a dotted path in JSON. A selector is compiled once and is safe for concurrent use.
// The same document always gives the same matches in the same order.
package selector

import (
	"fmt"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
)

// CSS is a compiled CSS selector. The zero CSS selects the element that it is applied to.
type CSS struct {
	matcher cascadia.Selector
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
	matcher, err := cascadia.Compile(s)
	switch {
	case err == nil:
		return CSS{matcher}, nil
	case strings.HasPrefix(s, "/") || strings.HasPrefix(s, "./"):
		return CSS{}, fmt.Errorf("%q looks like XPath; write a CSS selector", s)
	case strings.Contains(s, "::text") || strings.Contains(s, "::attr"):
		return CSS{}, fmt.Errorf(`%q is not a CSS selector; select the element, and say what to take with "attribute"`, s)
	}
	return CSS{}, fmt.Errorf("%q is not a CSS selector: %w", s, err)
}

// Find returns the matches inside scope, in document order, or else scope itself if it matches.
func (c CSS) Find(scope *goquery.Selection) *goquery.Selection {
	if c.matcher == nil {
		return scope
	}
	if found := scope.FindMatcher(c.matcher); found.Length() > 0 {
		return found
	}
	return scope.FilterMatcher(c.matcher)
}
