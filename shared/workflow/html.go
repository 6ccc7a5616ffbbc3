package workflow

import (
	"bytes"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/text/encoding"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/selector"
	"github.com/trawl/trawl/shared/weburl"
)

// page is an answer, parsed. It has either a tree or, for JSON, a value.
type page struct {
	tree  *goquery.Selection
	value any
	// search applies the config's selectors to it.
	search *selector.Search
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
	root, err := html.ParseWithOptions(bytes.NewReader(text), html.ParseOptionEnableScripting(pg.scripted))
	if err != nil {
		return &Error{outcome.BadContent, "the page cannot be read as HTML: " + err.Error()}
	}
	pg.tree = goquery.NewDocumentFromNode(root).Selection
	if pg.scripted {
		pg.tree.Find("noscript").Remove()
	}
	// What a browser noted of styles and frames is for the main text, and no part of the site's markup.
	if bytes.Contains(text, []byte(" data-trawl-")) {
		pg.tree.Find("[data-trawl-hidden]").RemoveAttr("data-trawl-hidden")
		pg.tree.Find("iframe[data-trawl-frame]").RemoveAttr("data-trawl-frame").Empty()
	}
	if href, ok := pg.tree.FindMatcher(baseElement).Attr("href"); ok {
		if base, err := pg.base.Resolve(href); err == nil {
			pg.base = base
		}
	}
	return nil
}

var (
	baseElement = goquery.Single("base[href]")
	linkElement = goquery.Single("a[href]")
)

func (x *extractor) htmlRows(pg *page) []row {
	link := x.field(x.urlField)
	var items *goquery.Selection
	switch {
	case x.items != nil:
		items = pg.search.Find(x.items.css, pg.tree)
	case x.lists && link != nil:
		items = pg.search.Find(link.css, pg.tree)
	default:
		items = pg.tree
	}
	rows := make([]row, items.Length())
	for i := range rows {
		rows[i] = row{}
		if len(x.fields) == 0 && x.items != nil {
			rows[i] = x.bareRow(pg, items.Eq(i))
		}
	}
	for _, f := range x.fields {
		// Links that stand in no item have their other fields beside them, or share the page's.
		var onPage *goquery.Selection
		if f.pageWide || x.items == nil && items != pg.tree && f.source != "" {
			onPage = pg.search.Find(f.css, pg.tree)
		}
		shared := onPage != nil && onPage.Length() == 1 && !items.IsSelection(onPage) && items.HasSelection(onPage).Length() == 0
		for i, r := range rows {
			matches := pg.search.Find(f.css, items.Eq(i))
			switch {
			case f.pageWide:
				matches = onPage
			case onPage == nil || matches.Length() > 0:
			case onPage.Length() == len(rows):
				matches = onPage.Eq(i)
			case shared:
				matches = onPage
			}
			r[f.name] = x.htmlValue(pg, &f, matches)
		}
	}
	return rows
}

// contentMarkup returns the HTML of the elements from which a whole page's content was read.
func (x *extractor) contentMarkup(pg *page, content string) string {
	f := x.field(x.contentField)
	if f.source == "" || f.attribute != "" && f.attribute != "text" && f.attribute != "html" {
		return "<p>" + html.EscapeString(content)
	}
	var markup strings.Builder
	for _, element := range pg.search.Find(f.css, pg.tree).EachIter() {
		if value, _ := x.read(pg, f, element); value == "" {
			continue
		}
		outer, _ := goquery.OuterHtml(element) // what was parsed can be written
		if markup.WriteString("<div>" + outer + "</div>"); !f.array {
			break
		}
	}
	return markup.String()
}

// bareRow reads an item of a step that names no field.
func (x *extractor) bareRow(pg *page, item *goquery.Selection) row {
	r := row{x.contentField: visibleText(item.Nodes[0], true)}
	if href, ok := hrefOf(item); ok {
		r[urlFields[0]] = pg.absolute(href)
	}
	return r
}

// hrefOf returns the link that an element is, or holds.
func hrefOf(element *goquery.Selection) (string, bool) {
	if href, ok := element.Attr("href"); ok {
		return href, true
	}
	return element.FindMatcher(linkElement).Attr("href")
}

// htmlValue returns a field's first value that is not empty, or for an array all of them.
func (x *extractor) htmlValue(pg *page, f *field, matches *goquery.Selection) any {
	var first any
	all := []any{}
	for i := range matches.Nodes {
		value, ok := x.read(pg, f, matches.Eq(i))
		switch {
		case !ok:
		case value == "":
			first = ""
		case !f.array:
			return value
		default:
			all = append(all, value)
		}
	}
	if f.array {
		return all
	}
	return first
}

func (x *extractor) read(pg *page, f *field, element *goquery.Selection) (string, bool) {
	if f.attribute == "" && (f.name == x.urlField || f.name == documentsField) {
		if href, ok := hrefOf(element); ok {
			return pg.absolute(href), true
		}
	}
	switch f.attribute {
	case "", "text":
		return visibleText(element.Nodes[0], f.name == x.contentField), true
	case "html":
		inner, err := element.Html()
		return strings.TrimSpace(inner), err == nil
	}
	// The parser keeps the case of SVG's attributes, such as viewBox.
	attributes := element.Nodes[0].Attr
	i := slices.IndexFunc(attributes, func(a html.Attribute) bool { return strings.EqualFold(a.Key, f.attribute) })
	switch {
	case i < 0:
		return "", false
	case f.attribute == "href" || f.attribute == "src":
		return pg.absolute(attributes[i].Val), true
	}
	return strings.TrimSpace(attributes[i].Val), true
}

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
