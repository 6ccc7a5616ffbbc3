// Package discover finds what is worth reading on an HTML page when there is no example: its main
// list, or the fields of the one thing that it is about. Every field is tried on the page before it is given.
package discover

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/naming"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/workflow"
)

var (
	furnitureTags  = wordSet("nav aside dialog select textarea button svg")
	furnitureRoles = wordSet("navigation banner contentinfo complementary menu menubar dialog tablist")
	furnitureWords = wordSet(`nav navbar navigation navbox menu submenu megamenu mainmenu dropdown footer masthead sidebar breadcrumb breadcrumbs
		pager pagination paginator facet facets filter filters refinements cookie cookies consent modal popup drawer offcanvas minicart
		tagcloud cloud share sharing social newsletter toc catlinks related recommended recommendations upsell upsells similar comments`)
	// noticeWords name what may have more text than the page that it covers.
	noticeWords = wordSet("consent dialog gdpr")
	// remark matches a class that tells of what an element has or is filed under, and not what it is.
	remark = regexp.MustCompile(`^(?:has|with|no|is|tag|category|product_cat|product_tag)[-_]|[-_](?:has|with|no)[-_]|[:\[]`)
)

// extent is how much an element holds, and where it stands.
type extent struct {
	// letters leaves out white space. content is those of them that are in no furniture, and linked those in links.
	letters, content, linked int
	links, images, texts     int
	// start and end count the elements before its tags.
	start, end int
	// central is set if it is or holds the page's main heading or main element.
	central   bool
	furniture bool
}

// page is a document that has been measured once, so that no later question walks it again.
type page struct {
	*workflow.Document
	extents map[*html.Node]*extent
	// elements is those that are no furniture, in the page's order.
	elements []*html.Node
	// subject keeps what own gave.
	subject []*html.Node
}

func measure(doc *workflow.Document) *page {
	p := &page{Document: doc, extents: map[*html.Node]*extent{}}
	p.count(doc.Root)
	p.sift(doc.Root, false)
	return p
}

func (p *page) count(n *html.Node) *extent {
	e := &extent{start: len(p.extents), central: n.Data == "h1" || n.Data == "main" || elem.Attr(n, "role") == "main", furniture: true}
	p.extents[n] = e
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			if size := letters(child.Data); size > 0 {
				e.letters, e.texts = e.letters+size, e.texts+1
			}
		} else if child.Type == html.ElementNode && !field.IsUnseen(child.DataAtom) {
			inner := p.count(child)
			e.letters, e.linked, e.texts = e.letters+inner.letters, e.linked+inner.linked, e.texts+inner.texts
			e.links, e.images, e.central = e.links+inner.links, e.images+inner.images, e.central || inner.central
		}
	}
	if isLink(n) {
		e.links, e.linked = e.links+1, e.letters
	} else if n.Data == "img" {
		e.images++
	}
	e.end = len(p.extents)
	return e
}

// sift marks what is no furniture, and returns its letters.
func (p *page) sift(n *html.Node, inContent bool) int {
	e := p.extents[n]
	e.furniture, e.content = false, e.letters
	p.elements = append(p.elements, n)
	inContent = inContent || slices.Contains([]string{"main", "article", "li", "section"}, n.Data)
	for _, child := range p.children(n) {
		e.content -= p.extents[child].letters
		if !p.isFurniture(child, inContent) {
			e.content += p.sift(child, inContent)
		}
	}
	return e.content
}

func (p *page) isFurniture(n *html.Node, inContent bool) bool {
	e, whole := p.extents[n], p.extents[p.Root]
	// A wrapper may be named for the sidebar beside it, and a tag that was never closed holds the rest of the page.
	most := 10*(e.letters-e.linked) > 6*(whole.letters-whole.linked) && 2*e.letters > whole.letters
	switch {
	case n.Data == "html" || n.Data == "body" || e.central && n.Data != "nav" && !isHidden(n):
		return false
	case n.Data == "dialog" || elem.Attr(n, "role") == "dialog" || hasAny(naming.Words(elem.Attr(n, "id")), noticeWords):
		return true
	case furnitureTags[n.Data] || furnitureRoles[elem.Attr(n, "role")] || !inContent && (n.Data == "header" || n.Data == "footer"):
		return !most || !e.central && 5*e.letters < 4*whole.letters && n.Data != "header"
	case most || n.Data == "tr" || n.Data == "table" && e.linked*2 < e.letters:
		return false
	case isHidden(n) && 2*e.linked > e.letters:
		return true
	}
	for _, name := range append(classes(n), elem.Attr(n, "id")) {
		words := naming.Words(name)
		if slices.Contains(words, "content") && 4*(e.letters-e.linked) > whole.letters {
			continue
		} else if !remark.MatchString(name) && (hasAny(words, furnitureWords) || !inContent && strings.EqualFold(name, "header")) {
			return true
		}
	}
	return false
}

// children returns the elements in n that a reader may see.
func (p *page) children(n *html.Node) (all []*html.Node) {
	for child := range n.ChildNodes() {
		if p.extents[child] != nil {
			all = append(all, child)
		}
	}
	return all
}

// within returns the first elements of n's tree, starting with n.
func (p *page) within(n *html.Node, limit int) []*html.Node {
	all := []*html.Node{n}
	for inner := range n.Descendants() {
		if len(all) == limit {
			break
		} else if p.extents[inner] != nil {
			all = append(all, inner)
		}
	}
	return all
}

func (p *page) holds(outer, inner *html.Node) bool {
	o, i := p.extents[outer], p.extents[inner]
	return o != nil && i != nil && o.start <= i.start && i.end <= o.end
}

// brief returns an element's text if it is as short as a label or a value, and else "".
func (p *page) brief(n *html.Node) string {
	if e := p.extents[n]; e == nil || e.letters > 80 || e.end-e.start > 30 {
		return ""
	}
	return elem.Text(n)
}

func (p *page) stopped() bool {
	select {
	case <-p.Stop:
		return true
	default:
		return false
	}
}

func letters(text string) (count int) {
	for _, r := range text {
		if !unicode.IsSpace(r) {
			count++
		}
	}
	return count
}

func classes(n *html.Node) []string {
	const maxClasses = 16
	all := strings.Fields(elem.Attr(n, "class"))
	return all[:min(len(all), maxClasses)]
}

func isLink(n *html.Node) bool { return n.Data == "a" && elem.Attr(n, "href") != "" }

func isHeading(n *html.Node) bool {
	return len(n.Data) == 2 && n.Data[0] == 'h' && n.Data[1] >= '1' && n.Data[1] <= '6'
}

func isHidden(n *html.Node) bool {
	_, hidden := field.Attribute(n, "hidden")
	return hidden || strings.Contains(strings.ReplaceAll(elem.Attr(n, "style"), " ", ""), "display:none")
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// hasOwnText reports whether some of an element's words are in none of its children.
func hasOwnText(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode && strings.ContainsFunc(child.Data, isWordy) {
			return true
		}
	}
	return false
}

func nextElement(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && n.Type != html.ElementNode; {
		n = n.NextSibling
	}
	return n
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func hasAny(words []string, set map[string]bool) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}

func countOf[T any](all []T, holds func(T) bool) (count int) {
	for _, one := range all {
		if holds(one) {
			count++
		}
	}
	return count
}
