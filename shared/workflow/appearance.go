package workflow

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/field"
)

// maxAppearanceKeys bounds what a task carries of an answer's keys.
const maxAppearanceKeys = 32

// appearance is how a page of a list with items appeared, for comparing the next with. It is stored.
type appearance struct {
	// Short is set if the page had fewer items than an earlier one, as a last page does.
	Short bool `json:"short,omitempty"`
	// Title is the checksum of an HTML page's title without its numbers, of TitleSize bytes.
	Title     uint32 `json:"title,omitempty"`
	TitleSize int    `json:"title_size,omitempty"`
	// Container is the checksum of the path to the element that held the items.
	Container uint32 `json:"frame,omitempty"`
	// LettersOutside counts the letters that stood outside that element and outside links.
	LettersOutside int `json:"aside,omitempty"`
	// Filters holds the names of the parameters in its URL, but for the pager's.
	Filters checksums `json:"filters,omitempty"`
	// Keys holds those of a JSON object, each with its value if that is a status or a message.
	Keys checksums `json:"keys,omitempty"`
}

func (e *extraction) appearance() appearance {
	l := appearance{Short: e.size() < e.in.Page.Size, Filters: e.filters()}
	if e.page.tree == nil {
		l.Keys = checksums(nil).with(keysOf(e.page.value), maxAppearanceKeys)
		return l
	}
	title := titleOf(e.page.tree)
	l.Title, l.TitleSize = checksum(title), len(title)
	if items := e.step.extractor.elements; items != nil {
		if found := items.Find(&e.page.fields, e.page.root()); len(found) > 0 && found[0].Node != nil && found[0].Node.Parent != nil {
			container := found[0].Node.Parent
			l.Container, l.LettersOutside = checksum(pathTo(container)), ownLetters(e.page.tree.Nodes[0], container)
		}
	}
	return l
}

func (e *extraction) filters() (names checksums) {
	for _, param := range queryOf(e.answer.URL) {
		if name, value := splitParam(param); value != "" && !slices.Contains(e.step.pager.params(), name) {
			names = append(names, checksum(name))
		}
	}
	return checksums(nil).with(names, maxAppearanceKeys)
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

// findContainer returns the element whose path has the checksum, or nil.
func findContainer(tree *goquery.Selection, sum uint32) *html.Node {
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
		} else if n != without && !field.IsUnseen(n.DataAtom) && n.DataAtom != atom.A && n.DataAtom != atom.Th {
			letters += ownLetters(n, without)
		}
	}
	return letters
}

// keysOf returns the checksums of an object's keys. That of a status or a message covers its value too.
func keysOf(value any) (sums checksums) {
	object, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if kind := envelopeKeys[plainKey(key)]; kind == statusKey || kind == messageKey {
			key += "=" + jsonOf(object[key])
		}
		sums = append(sums, checksum(key))
	}
	return sums
}
