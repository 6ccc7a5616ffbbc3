// Package selector finds the values that a config names: by CSS or XPath in HTML and XML, and by
// JSONPath (RFC 9535) or a dotted path in JSON. A selector is compiled once and is safe for
// concurrent use. The same document always gives the same matches in the same order.
package selector

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// CSS is a compiled CSS selector. The zero CSS selects the element that it is applied to.
type CSS struct {
	source string
	// In loose, a name without a prefix also matches one with any prefix.
	exact, loose *group
}

// CheckCSS says what is wrong with a CSS selector, if anything.
func CheckCSS(s string) error {
	_, err := CompileCSS(s)
	return err
}

// CheckBrowserCSS is CheckCSS for a selector that a browser will apply.
func CheckBrowserCSS(s string) error {
	if err := CheckCSS(s); err != nil {
		return err
	}
	p := cssParser{rest: strings.TrimSpace(s)}
	if p.list(); p.extension != "" {
		return fmt.Errorf("%q has %s, which a browser refuses", s, p.extension)
	}
	return nil
}

// CompileCSS compiles a selector, or a list of them. An empty one gives the zero CSS.
func CompileCSS(s string) (CSS, error) {
	s = strings.TrimSpace(s)
	if s == "" {
		return CSS{}, nil
	}
	exact, err := parseCSS(s, false)
	switch {
	case err == nil:
		loose, err := parseCSS(s, true)
		return CSS{s, exact, loose}, err
	case strings.HasPrefix(strings.TrimLeft(s, "(."), "/"):
		return CSS{}, fmt.Errorf(`%q looks like XPath; give it as "xpath" ("item_xpath" for items), or write a CSS selector`, s)
	case strings.Contains(s, "::text") || strings.Contains(s, "::attr"):
		return CSS{}, fmt.Errorf(`%q is not a CSS selector; select the element, and say what to take with "attribute"`, s)
	}
	if piped := withPipes(s); piped != s {
		if _, still := parseCSS(piped, false); still == nil {
			return CSS{}, fmt.Errorf("%q is not a CSS selector: %w; for an XML name with a prefix, write %q", s, err, piped)
		}
	}
	return CSS{}, fmt.Errorf("%q is not a CSS selector: %w", s, err)
}

// colonName matches what may be an XML name, with what comes before it.
var colonName = regexp.MustCompile(`(?:^|[\s>+~,(\[])[A-Za-z][\w-]*:[A-Za-z][\w-]*\(?`)

// withPipes writes each name like media:content as CSS has it, unless its second part is a pseudo-class.
func withPipes(s string) string {
	return colonName.ReplaceAllStringFunc(s, func(name string) string {
		_, pseudo, _ := strings.Cut(name, ":")
		if _, err := parseCSS(":"+pseudo, false); err == nil || strings.HasSuffix(name, "(") {
			return name
		}
		return strings.Replace(name, ":", "|", 1)
	})
}

// Nodes returns the matches inside scope, in document order, or else scope itself if it matches.
// A selector with :scope, or that starts with a combinator, leads from scope, and may reach its later
// siblings. Results may share memory, and must not be changed.
func (s *Search) Nodes(c CSS, scope *html.Node) []*html.Node {
	return s.find(c, []*html.Node{scope}, math.MaxInt)
}

// FirstNode returns the first of Nodes, or nil. It looks no further than that.
func (s *Search) FirstNode(c CSS, scope *html.Node) *html.Node {
	if found := s.find(c, []*html.Node{scope}, 1); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Find is Nodes for a selection.
func (s *Search) Find(c CSS, scope *goquery.Selection) *goquery.Selection {
	found := scope.Slice(0, 0)
	found.Nodes = s.find(c, scope.Nodes, math.MaxInt)
	return found
}

// find may leave out any matches after the first enough.
func (s *Search) find(c CSS, scopes []*html.Node, enough int) []*html.Node {
	if !s.begin(c.source) || len(scopes) == 0 {
		return nil
	} else if c.exact == nil {
		return slices.Clone(scopes)
	}
	found := c.exact.find(s, scopes, enough)
	if len(found) == 0 && isXML(scopeElement(scopes[0])) {
		found = c.loose.find(s, scopes, enough)
	}
	if s.err != nil {
		return nil
	}
	return slices.Clip(found)
}

// group is a list of selectors: those that test an element, and those that lead from the scope.
type group struct {
	tests  anyOf
	routes []*route
	// tag is the one that a match must have, or 0. It rules out most elements at a glance.
	tag atom.Atom
}

func (g *group) find(s *Search, scopes []*html.Node, enough int) (found []*html.Node) {
	for _, scope := range scopes {
		if len(g.tests) > 0 {
			found = s.union(found, g.inside(s, scope, nil, enough))
		}
		for _, r := range g.routes {
			found = s.union(found, r.from(s, scopeElement(scope)))
		}
	}
	if len(found) == 0 {
		for _, scope := range scopes {
			if g.tests.match(s, scope) {
				found = append(found, scope)
			}
		}
	}
	return found
}

func (g *group) inside(s *Search, parent *html.Node, found []*html.Node, enough int) []*html.Node {
	for n := parent.FirstChild; n != nil && s.err == nil && len(found) < enough; n = n.NextSibling {
		if n.Type == html.ElementNode {
			if s.step() && g.mayMatch(n) && g.tests.match(s, n) {
				found = append(found, n)
			}
			found = g.inside(s, n, found, enough)
		}
	}
	return found
}

// mayMatch lets all of SVG and XML pass, since a name there may have capitals.
func (g *group) mayMatch(n *html.Node) bool {
	return g.tag == 0 || n.DataAtom == g.tag || n.DataAtom == 0 || n.Namespace != ""
}

// Find is Search.Find for a document that is searched once. It finds nothing if it runs out of time.
func (c CSS) Find(scope *goquery.Selection) *goquery.Selection { return NewSearch(nil).Find(c, scope) }
