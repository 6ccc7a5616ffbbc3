package workflow

import (
	"bytes"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"

	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/selector"
	"github.com/trawl/trawl/shared/tree"
	"github.com/trawl/trawl/shared/weburl"
)

// page is an answer, parsed. It has either a tree or, for JSON, a value.
type page struct {
	tree  *goquery.Selection
	value any
	// releaseTree is set if the page has parsed HTML itself.
	releaseTree func()
	// search applies the config's selectors to it.
	search *selector.Search
	// fields is the page as fields see it, and what they have counted there.
	fields field.Page
	// base is what its links are relative to, with the secrets in.
	base    weburl.URL
	charset encoding.Encoding
	// scripted is set if a browser has run its scripts, and routed if its links keep their routes.
	scripted, routed bool
}

// parseHTML builds the standard's tree, since selectors are written against a browser's. Package dom's
// cannot stand in: it moves and copies no node, so about one real page in five has another shape
// there. Nor can dom's be made from this one without changing some pages' main text.
func (pg *page) parseHTML(text []byte) *Error {
	// With no script run, what a page has for that case is part of it.
	root, release, err := tree.BorrowHTML(text, pg.scripted)
	if err != nil {
		return &Error{outcome.BadContent, "the page cannot be read as HTML: " + err.Error()}
	}
	pg.tree, pg.releaseTree = goquery.NewDocumentFromNode(root).Selection, release
	if pg.scripted {
		pg.tree.Find("noscript").Remove()
	}
	// What a browser noted of styles and frames is for the main text, and no part of the site's markup.
	if bytes.Contains(text, []byte("-trawl-")) {
		pg.tree.Find("[data-trawl-hidden]").RemoveAttr("data-trawl-hidden")
		pg.tree.Find("iframe[data-trawl-frame]").RemoveAttr("data-trawl-frame").Empty()
	}
	if href, ok := baseHref(root); ok {
		if base, err := pg.base.Resolve(href); err == nil {
			pg.base = base
		}
	}
	return nil
}

// release lets other pages use the nodes of its tree.
func (pg *page) release() {
	if pg.releaseTree != nil {
		pg.releaseTree()
	}
}

// baseHref returns that of the first base element to have one. Few pages do, so it mostly sees every node.
func baseHref(n *html.Node) (href string, found bool) {
	if n.DataAtom == atom.Base {
		href, found = tree.LookupAttr(n, "href")
	}
	for child := n.FirstChild; child != nil && !found; child = child.NextSibling {
		if child.FirstChild != nil || child.DataAtom == atom.Base {
			href, found = baseHref(child)
		}
	}
	return href, found
}

func (pg *page) root() field.Match { return field.Match{Node: pg.tree.Nodes[0]} }

// htmlItems returns the items in an HTML page, or in the pieces of HTML that a JSON answer holds.
func (x *extractor) htmlItems(pg *page, roots ...field.Match) field.Items {
	items, by := field.Items{All: roots}, x.elements
	if link := x.fields.Get(x.urlField); by == nil && x.lists && link != nil && !link.IsComputed() {
		by = &link.Locator
	}
	if by == nil {
		return items
	}
	findAll := func(l *field.Locator) (found []field.Match) {
		for _, root := range roots {
			found = append(found, l.Find(&pg.fields, root)...)
		}
		return found
	}
	items.All, items.Listed = findAll(by), true
	items.Find = func(f *field.Field) [][]field.Match {
		if !f.Shared && (x.elements != nil || f.Source == "") {
			return nil
		}
		onPage := findAll(&f.Locator)
		if f.Shared {
			return [][]field.Match{onPage}
		}
		return besideLinks(pg, f, items.All, onPage)
	}
	return items
}

// besideLinks returns a field's matches for links that stand in no item. Those have their other fields
// within or beside them, or share the page's.
func besideLinks(pg *page, f *field.Field, links, onPage []field.Match) [][]field.Match {
	shared := len(onPage) == 1 && !slices.ContainsFunc(links, func(link field.Match) bool { return holds(link.Node, onPage[0].Node) })
	all := make([][]field.Match, len(links))
	for i, link := range links {
		if f.XPath == "" { // one that starts from the page would give each link all
			all[i] = f.Find(&pg.fields, link)
		}
		switch {
		case len(all[i]) > 0:
		case len(onPage) == len(links):
			all[i] = onPage[i : i+1]
		case shared:
			all[i] = onPage
		case f.XPath != "" && !strings.HasPrefix(f.XPath, "/"):
			all[i] = f.Find(&pg.fields, link)
		}
	}
	return all
}

func holds(outer, inner *html.Node) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent
	}
	return inner != nil
}

// isHeading reports whether an element is a table's row of headers or a title across it, or shows nothing.
func isHeading(element *html.Node) bool {
	cells := 0
	for child := range element.ChildNodes() {
		if child.DataAtom == atom.Td && field.VisibleText(child, false) != "" {
			cells++
		}
	}
	return element.DataAtom == atom.Tr && cells <= 1 || field.VisibleText(element, false) == ""
}

// contentMarkup returns the HTML of the elements from which a whole page's content was read.
func (x *extractor) contentMarkup(pg *page, content string) string {
	var markup strings.Builder
	f := x.fields.Get(x.contentField)
	if f.Source != "" && f.Regex+f.Expr == "" && (f.Attribute == "" || f.Attribute == "text" || f.Attribute == "html") {
		for _, m := range f.Find(&pg.fields, pg.root()) {
			if m.Node == nil || !isFilled(f.Take(&pg.fields, m)) {
				continue
			}
			if markup.WriteString("<div>" + field.OuterHTML(m.Node) + "</div>"); !f.IsArray() {
				break
			}
		}
	}
	if markup.Len() == 0 {
		return "<p>" + html.EscapeString(content)
	}
	return markup.String()
}

// bareRow reads an item of a step that names no field.
func (x *extractor) bareRow(pg *page, item field.Match) row {
	if item.Node == nil {
		return row{x.contentField: item.Value}
	}
	r := row{x.contentField: field.VisibleText(item.Node, true)}
	if href, ok := field.Href(item.Node); ok {
		r[urlFields[0]] = pg.absolute(href)
	}
	return r
}

// hrefOf returns the link that an element is, or holds.
func hrefOf(element *goquery.Selection) (string, bool) { return field.Href(element.Nodes[0]) }

// absolute resolves a link. One that leads to no other page, such as "#" or "mailto:…", stays as it is.
func (pg *page) absolute(ref string) string {
	ref = strings.TrimSpace(ref)
	u, ok := pg.link(ref)
	if !ok {
		return ref
	}
	if _, fragment, found := strings.Cut(ref, "#"); found {
		return u.WithoutRoute().String() + "#" + fragment
	}
	return u.String()
}

func (pg *page) link(ref string) (weburl.URL, bool) {
	resolve := pg.base.ResolveIn
	if pg.routed {
		resolve = pg.base.ResolveRouted
	}
	ref = strings.TrimSpace(ref)
	u, err := resolve(ref, pg.charset)
	if err != nil || ref == "" || ref[0] == '#' && u.Route() == "" {
		return weburl.URL{}, false
	}
	return u, true
}
