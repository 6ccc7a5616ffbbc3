package discover

// This file finds a page's main text, and the files that it links to.

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/controlplane/internal/learn/naming"
	"github.com/trawl/trawl/shared/config"
)

// minSentence is the fewest letters that count as running text.
const minSentence = 25

var bodyWords = wordSet("description body content story abstract summary text")

func (all pages) content() []*column {
	uses := map[string]int{}
	for _, p := range all {
		seen := map[string]bool{}
		for _, n := range p.elements {
			if opening := p.opening(n); opening != "" && !seen[opening] {
				uses[opening], seen[opening] = uses[opening]+1, true
			}
		}
	}
	var shape config.Field
	pick := func(p *page) *html.Node {
		body := p.bodyOf(func(n *html.Node) bool { return len(all) == 1 || uses[p.opening(n)] < len(all) })
		if body != nil && body.Data != "p" && p.extents[body].texts > 1 {
			shape.As = config.AsMarkdown
		}
		return body
	}
	columns := all.fit("content", config.Field{}, pick)
	if len(columns) == 0 {
		return nil
	}
	columns[0].field.As = shape.As
	return columns
}

// opening returns an element's own words if they are running text, by which to know them on another page.
func (p *page) opening(n *html.Node) string {
	if isHeading(n) || p.ownLetters(n) < minSentence || p.isUnder(n, "a", "label") {
		return ""
	}
	var text strings.Builder
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			text.WriteString(child.Data)
		}
	}
	return text.String()
}

func (p *page) body() *html.Node { return p.bodyOf(func(*html.Node) bool { return true }) }

// bodyOf returns the smallest element that holds most of the page's own running text, or nil.
func (p *page) bodyOf(own func(*html.Node) bool) *html.Node {
	prose := map[*html.Node]int{}
	for _, n := range p.own() {
		if p.opening(n) != "" && own(n) {
			prose[n] = p.ownLetters(n)
		}
	}
	for _, n := range slices.Backward(p.elements[1:]) {
		prose[n.Parent] += prose[n]
	}
	body := p.Root
	if prose[body] == 0 {
		return nil
	}
	if named := p.namedBody(prose); named != nil {
		return named
	}
	for {
		var best *html.Node
		for _, child := range p.children(body) {
			if prose[child] > prose[best] {
				best = child
			}
		}
		if best == nil {
			return body
		}
		// A text's paragraphs stay together, but the page's frame is no text.
		frame := p.extents[body].central && p.ownLetters(body) < minSentence && (best.Data != "p" || prose[best] == prose[body])
		named := hasAny(naming.Words(elem.Attr(body, "class")+" "+elem.Attr(body, "itemprop")), bodyWords) && !p.extents[body].central
		inText := slices.Contains([]string{"p", "ul", "ol", "li", "blockquote", "table"}, best.Data)
		if !frame && (4*prose[best] < 3*prose[body] || inText && (named || prose[best] < prose[body])) {
			return body
		}
		body = best
	}
}

// namedBody returns the element with the most running text of those that markup calls the text or the description.
func (p *page) namedBody(prose map[*html.Node]int) (best *html.Node) {
	product, _ := p.declared()
	for _, n := range p.elements {
		words := naming.Words(elem.Attr(n, "class") + " " + elem.Attr(n, "id") + " " + elem.Attr(n, "itemprop"))
		named := elem.Attr(n, "itemprop") == "articleBody" || slices.Contains(words, "description") && (product || 3*prose[n] > prose[p.Root])
		if named && !p.extents[n].central && (prose[n] > prose[best] || best != nil && prose[n] == prose[best] && p.holds(best, n)) {
			best = n
		}
	}
	return best
}

// documents finds the linked files by their endings, within the main content if furniture has some too.
func (all pages) documents() []*column {
	var endings []string
	var home *page
	var links []*html.Node
	for _, p := range all {
		for _, n := range p.elements {
			match := documentEnding.FindStringSubmatch(elem.Attr(n, "href"))
			if !isLink(n) || match == nil {
				continue
			}
			test := `a[href$=".` + match[1] + `"]`
			if !strings.HasSuffix(elem.Attr(n, "href"), match[1]) {
				test = `a[href*=".` + match[1] + `"]`
			}
			if !slices.Contains(endings, test) {
				endings = append(endings, test)
			}
			if home == nil || home == p {
				home, links = p, append(links, n)
			}
		}
	}
	if home == nil {
		return nil
	}
	for _, scope := range append([]string{"", "main ", "article "}, home.scopesOf(links)...) {
		f := config.Field{Selector: scope + strings.Join(endings, ", "+scope), Attribute: "href", Type: "array"}
		if others, complete := home.othersOf(f, links); complete && len(others) == 0 {
			return []*column{{field: f, kind: kindLink, names: []string{"documents"}}}
		}
	}
	return nil
}

// scopesOf returns the starts of selectors that keep to the nearest elements that hold all of some others.
func (p *page) scopesOf(nodes []*html.Node) (scopes []string) {
	for n := nodes[0].Parent; n != p.Root && len(scopes) < 3; n = n.Parent {
		if !p.holds(n, nodes[len(nodes)-1]) || stableClass(n)+elem.Attr(n, "id") == "" {
			continue
		}
		scopes = append(scopes, "")
		for _, c := range locate.Field(p.Document, nil, n) {
			if css := c.Field.Selector; css != "" && !strings.Contains(css, ",") {
				scopes[len(scopes)-1] = css + " "
				break
			}
		}
	}
	return scopes
}
