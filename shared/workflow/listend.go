package workflow

// A list ends only on evidence. A page with no items, or with none that is new, may be the one after
// the last, or what the site sends when it is in trouble. This file tells them apart.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/outcome"
)

const (
	// maxLookKeys bounds what a task carries of an answer's keys.
	maxLookKeys = 32
	// minMessage is the fewest letters that say something. A pager's own words may differ by less.
	minMessage = 10
)

// look is how a page of a list with items appeared, for comparing the next with. It is stored.
type look struct {
	// Short is set if the page had fewer items than an earlier one, as a last page does.
	Short bool `json:"short,omitempty"`
	// Title is the checksum of an HTML page's title without its numbers, of TitleSize bytes.
	Title     uint32 `json:"title,omitempty"`
	TitleSize int    `json:"title_size,omitempty"`
	// Frame is the checksum of the path to the element that held the items.
	Frame uint32 `json:"frame,omitempty"`
	// Aside counts the letters that stood outside that element and outside links.
	Aside int `json:"aside,omitempty"`
	// Keys holds those of a JSON object, each with its value if that is a status or a message.
	Keys memory `json:"keys,omitempty"`
}

func (r *reading) look() look {
	l := look{Short: r.size() < r.in.Page.Size}
	if r.page.tree == nil {
		l.Keys = memory(nil).with(keysOf(r.page.value), maxLookKeys)
		return l
	}
	title := titleOf(r.page.tree)
	l.Title, l.TitleSize = checksum(title), len(title)
	if items := r.step.extractor.items; items != nil {
		if found := r.page.search.Find(items.css, r.page.tree); found.Length() > 0 {
			frame := found.Nodes[0].Parent
			l.Frame, l.Aside = checksum(pathTo(frame)), ownLetters(r.page.tree.Nodes[0], frame)
		}
	}
	return l
}

// checkEmptyPage fails a later page with no items, unless something shows that the list ends there.
func (r *reading) checkEmptyPage() *Error {
	if _, said := r.saysMore(); said {
		return nil
	}
	// Offset counts the items so far, if the list was read from its start.
	at := &r.in.Page
	if total := totalOf(r.page.value); total > at.Offset && !at.Look.Short && at.Number <= int64(at.Before)+1 {
		return r.noEnd(fmt.Sprintf("has no items, though it gives a total of %d and only %d have come", total, at.Offset))
	} else if r.showsEnd() {
		return nil
	}
	return r.noEnd("has no items")
}

func (r *reading) showsEnd() bool {
	at := &r.in.Page
	if r.page.tree == nil {
		keys := keysOf(r.page.value)
		sameEnvelope := len(keys) > 0 && !slices.ContainsFunc(keys, func(key uint32) bool { return !slices.Contains(at.Look.Keys, key) })
		blank := len(r.answer.Text) == 0 || isObject(r.page.value) && len(keys) == 0
		return r.saysEmpty() || sameEnvelope || blank && (at.Promise == "" || at.Look.Short)
	}
	if noItems, trouble := r.whyEmpty(); noItems || trouble {
		return noItems
	} else if at.Clicks > 0 {
		return at.Look.Short || !r.offersNext()
	}
	title := titleOf(r.page.tree)
	sameTitle := len(title) >= at.Look.TitleSize && checksum(title[:at.Look.TitleSize]) == at.Look.Title && (title == "") == (at.Look.TitleSize == 0)
	frame := findFrame(r.page.tree, at.Look.Frame)
	// Words that the page before did not have may be a notice's.
	emptyFrame := frame != nil && (sameTitle || frame.DataAtom != atom.Body) &&
		ownLetters(frame, nil) == 0 && ownLetters(r.page.tree.Nodes[0], frame) < at.Look.Aside+minMessage
	if at.Promise == "" {
		return emptyFrame || sameTitle || at.Look.Short
	}
	return emptyFrame || sameTitle && at.Look.Short
}

// saysEmpty reports whether the page says in so many words that it has no items.
func (r *reading) saysEmpty() bool {
	if r.page.tree != nil {
		noItems, _ := r.whyEmpty()
		return noItems
	}
	node := r.page.value
	if items := r.step.extractor.items; items != nil && !items.path.Many() {
		node, _ = r.page.search.First(items.path, node)
	} else if items != nil { // the path does not say which list it reads
		return hasEmptyList(node) || saysNoMore(node)
	}
	_, isList := node.([]any)
	return isList || saysNoMore(r.page.value)
}

func (r *reading) whyEmpty() (noItems, trouble bool) {
	if r.answer.WhyEmpty == nil {
		return false, false
	}
	return r.answer.WhyEmpty()
}

// checkRepeatedPage fails a page with nothing new if a full one led to it, and the site has answered
// with a page from before: by a redirect, with the same next link, or with its button still to be clicked.
func (r *reading) checkRepeatedPage() *Error {
	at := &r.in.Page
	if at.Look.Short || at.Promise != byLink && at.Promise != byClick {
		return nil
	}
	pointer, _ := r.pointer()
	link, _ := pointer.(href)
	next, _ := r.follow(string(link))
	redirected := r.answer.URL.Canonical() != r.task.URL.Canonical()
	if pointer == (click{}) || redirected || !next.IsZero() && next.Canonical() == r.task.URL.Canonical() {
		return r.noEnd("repeats an earlier page")
	}
	return nil
}

func (r *reading) noEnd(fault string) *Error {
	detail := fmt.Sprintf("page %d of the list %s, and nothing shows that the list ends there", r.in.Page.Before+1, fault)
	if promise := r.in.Page.Promise; promise != "" {
		detail += fmt.Sprintf("; the %s of the page before promised it", promise)
	}
	return &Error{outcome.ErrorPage, detail}
}

// offersNext reports whether an HTML page has a next button that can be used.
func (r *reading) offersNext() bool {
	g := r.step.pager
	return unusable(r.page.search.Find(cmp.Or(g.next, g.link).css, r.page.tree)) == ""
}

var titleElement = goquery.Single("title")

func titleOf(tree *goquery.Selection) string {
	return strings.Join(strings.FieldsFunc(tree.FindMatcher(titleElement).Text(), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

// pathTo names an element by its ancestors' tags, and its own tag, id and first class.
func pathTo(element *html.Node) string {
	var path strings.Builder
	for _, a := range element.Attr {
		if name, _, _ := strings.Cut(a.Val, " "); a.Key == "id" || a.Key == "class" {
			path.WriteString(name + " ")
		}
	}
	for n := element; n != nil; n = n.Parent {
		path.WriteString(n.Data + "<")
	}
	return path.String()
}

// findFrame returns the element whose path has the checksum, or nil.
func findFrame(tree *goquery.Selection, sum uint32) *html.Node {
	for n := range tree.Nodes[0].Descendants() {
		if n.Type == html.ElementNode && checksum(pathTo(n)) == sum {
			return n
		}
	}
	return nil
}

// ownLetters counts the letters that an element shows outside its links, a table's headings and the given part of it.
func ownLetters(element, without *html.Node) (letters int) {
	for n := range element.ChildNodes() {
		if n.Type == html.TextNode {
			for _, r := range n.Data {
				if unicode.IsLetter(r) {
					letters++
				}
			}
		} else if n != without && !isUnseen(n.DataAtom) && n.DataAtom != atom.A && n.DataAtom != atom.Th {
			letters += ownLetters(n, without)
		}
	}
	return letters
}

// keysOf returns the checksums of an object's keys. That of a status or a message covers its value too.
func keysOf(value any) (sums memory) {
	object, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if kind := envelopeKeys[plainKey(key)]; kind == statusKey || kind == messageKey {
			key += "=" + jsonOf(object[key])
		}
		sums = append(sums, checksum(key))
	}
	return sums
}

// totalOf returns the size that an answer gives for its whole list, or 0.
func totalOf(value any) (total int64) {
	object, _ := value.(map[string]any)
	for key, member := range object {
		switch plainKey(key) {
		case "count", "total", "totalcount", "totalitems", "totalresults", "totalrecords", "totalelements":
			n, _ := strconv.ParseInt(textOf(member), 10, 64)
			total = max(total, n)
		case "meta", "pagination", "paging":
			total = max(total, totalOf(member))
		}
	}
	return total
}

func hasEmptyList(value any) bool {
	if list, ok := value.([]any); ok {
		return len(list) == 0 || slices.ContainsFunc(list, hasEmptyList)
	}
	object, _ := value.(map[string]any)
	return slices.ContainsFunc(slices.Collect(maps.Values(object)), hasEmptyList)
}
