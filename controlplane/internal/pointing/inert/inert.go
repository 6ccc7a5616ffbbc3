// Package inert reduces a page to what can be shown and pointed at. Only listed tags and attributes
// are kept, and none of those can run a script, hold an address or embed anything.
//
// CSS can still name addresses, in more ways than are taken out here. Whoever shows it must forbid requests.
package inert

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/shared/tree"
)

// MaxNodes is how much of a page is kept. A browser draws that many in about a second.
const MaxNodes = 60_000

var (
	keptTags = strings.Fields(`a abbr address article aside b bdi bdo big blockquote body br button caption center cite code col colgroup data dd del
		dfn div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hgroup hr html i img ins kbd label li main mark nav ol p pre q rp
		rt ruby s samp section small span strike strong sub sup table tbody td tfoot th thead time tr tt u ul var wbr`)
	// blockTags are shown as a div, and any others that are not kept or dropped as a span.
	blockTags      = strings.Fields("details dialog fieldset form legend menu search summary")
	droppedTags    = strings.Fields("applet audio base canvas datalist embed frame frameset iframe meta noembed noframes object script select source template textarea title track video")
	keptAttributes = strings.Fields("align alt bgcolor border cellpadding cellspacing class color colspan dir height hidden id lang rowspan span start style title valign width")

	fontFace = regexp.MustCompile(`(?i)@font-face\s*\{[^}]*\}|@import\s*(?:url\([^)]*\)|"[^"]*"|'[^']*')[^;{]*;`)
	address  = regexp.MustCompile(`(?i)url\(\s*(?:"[^"]*"|'[^']*'|[^)]*)\s*\)`)
)

// Node is an element, or a text if it has no Tag. Parent is an index in the page's nodes.
type Node struct {
	Parent     int32
	Tag, Text  string
	Attributes []html.Attribute
}

// Style is a stylesheet: its Text, or else the Href of its link.
type Style struct{ Text, Href, Media string }

// Page is a reduced page.
type Page struct {
	// Nodes has parents before their children, and the html element first.
	Nodes  []Node
	Styles []Style
	// Digest covers the tags and the texts, so it outlasts a token or a generated id that each fetch changes.
	Digest string
	// Cut is set if the page has more than MaxNodes.
	Cut bool

	sources []*html.Node
	indexes map[*html.Node]int32
}

// Reduce reads a document of HTML, and leaves it as it is.
func Reduce(root *html.Node) *Page {
	p := &Page{indexes: map[*html.Node]int32{}}
	p.addChildren(root, 0)
	sum := sha256.New()
	for _, n := range p.Nodes {
		fmt.Fprintf(sum, "%d %s %q", n.Parent, n.Tag, n.Text)
	}
	p.Digest = fmt.Sprintf("%x", sum.Sum(nil)[:12])
	return p
}

// Element returns the element that a node stands for, or nil.
func (p *Page) Element(index int32) *html.Node {
	if index < 0 || int(index) >= len(p.Nodes) || p.Nodes[index].Tag == "" {
		return nil
	}
	return p.sources[index]
}

// Indexes returns the nodes of those elements that are shown.
func (p *Page) Indexes(elements []*html.Node) (indexes []int32) {
	for _, n := range elements {
		if index, ok := p.indexes[n]; ok {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

func (p *Page) addChildren(of *html.Node, parent int32) {
	for n := range of.ChildNodes() {
		switch {
		case len(p.Nodes) >= MaxNodes:
			p.Cut = true
			return
		case n.Type == html.TextNode && of.Data != "head":
			p.add(n, Node{Parent: parent, Text: valid(n.Data)})
		case n.Type == html.ElementNode && n.Namespace == "": // SVG and MathML are left out
			p.addElement(n, parent)
		}
	}
}

func (p *Page) addElement(n *html.Node, parent int32) {
	switch tag := n.Data; {
	case tag == "head":
		p.addChildren(n, parent)
	case tag == "style" && n.FirstChild != nil:
		p.Styles = append(p.Styles, Style{Text: n.FirstChild.Data, Media: elem.Attr(n, "media")})
	case tag == "link" && strings.EqualFold(elem.Attr(n, "rel"), "stylesheet"):
		p.Styles = append(p.Styles, Style{Href: elem.Attr(n, "href"), Media: elem.Attr(n, "media")})
	case tag == "input" && slices.Contains([]string{"submit", "button"}, strings.ToLower(elem.Attr(n, "type"))): // it may be a pager
		button := p.add(n, Node{Parent: parent, Tag: "button", Attributes: attributesOf(n)})
		p.add(nil, Node{Parent: button, Text: valid(elem.Attr(n, "value"))})
	case tag == "style", tag == "link", tag == "input", slices.Contains(droppedTags, tag), n.Parent.Data == "head":
	default:
		if slices.Contains(blockTags, tag) {
			tag = "div"
		} else if !slices.Contains(keptTags, tag) {
			tag = "span"
		}
		p.addChildren(n, p.add(n, Node{Parent: parent, Tag: tag, Attributes: attributesOf(n)}))
	}
}

func (p *Page) add(source *html.Node, n Node) int32 {
	index := int32(len(p.Nodes))
	if p.Nodes, p.sources = append(p.Nodes, n), append(p.sources, source); n.Tag != "" {
		p.indexes[source] = index
	}
	return index
}

func attributesOf(n *html.Node) (kept []html.Attribute) {
	for _, a := range n.Attr {
		if a.Key == "style" {
			kept = append(kept, html.Attribute{Key: a.Key, Val: CSS(a.Val, "")})
		} else if slices.Contains(keptAttributes, a.Key) {
			kept = append(kept, html.Attribute{Key: a.Key, Val: valid(a.Val)})
		}
	}
	if n.Data == "dialog" && !tree.HasAttr(n, "open") {
		kept = append(kept, html.Attribute{Key: "hidden"})
	}
	return kept
}

// CSS returns rules for some media, without the requests that they plainly make, each of which a browser would log as refused.
func CSS(text, media string) string {
	text = address.ReplaceAllString(fontFace.ReplaceAllString(text, ""), "none")
	if media != "" {
		text = "@media " + media + " {" + text + "}"
	}
	return valid(text)
}

func valid(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
