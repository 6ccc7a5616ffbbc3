package pager

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/nextpage"
)

const (
	// maxWays is how many of the links to the next page are tried, and maxLevels how far above one its pager may be.
	maxWays   = 8
	maxLevels = 5
	// gridPage is in the postback of each page number of an ASP.NET grid.
	gridPage = "Page$"
	// numbered matches a page's number, or the dots or arrow that follow the last of a block of numbers.
	numbered = `:matches(\pN|^\PL+$)`
)

// selectors returns what may find the next link on every page, the likeliest to last first.
func selectors(next nextpage.Next) (all []string) {
	ways := next.Ways[:min(len(next.Ways), maxWays)]
	for _, write := range []func(nextpage.Way) []string{byRel, byName, byDescription, byWords, byNumber, byArrow} {
		for _, way := range ways {
			for _, css := range write(way) {
				choices := []string{css}
				if scope := pagerOf(way.Node); scope != "" {
					// On another page, anything may be "active" or say "next".
					if choices = []string{scope + " " + css, css}; strings.Contains(css, "[rel") {
						slices.Reverse(choices)
					}
				}
				if !takesFirst(css) {
					choices = append(choices, css+`:not([href^="#"])`) // as a carousel's arrows are
				}
				if scope := boxOf(way.Node); scope != "" {
					choices = append(choices, scope+" "+css)
				}
				for _, choice := range choices {
					if !slices.Contains(all, choice) {
						all = append(all, choice)
					}
				}
			}
		}
	}
	return all
}

func takesFirst(css string) bool { return strings.HasSuffix(css, numbered) }

func byRel(w nextpage.Way) []string {
	if !w.Clues.Has(nextpage.Rel) {
		return nil
	}
	return []string{w.Node.Data + "[rel~=next]"}
}

func byName(w nextpage.Way) (all []string) {
	n := w.Node
	if !w.Clues.Has(nextpage.Named) {
		return nil
	}
	for _, name := range names(n, nextpage.IsNextName) {
		all = append(all, tag(n)+name)
	}
	for _, name := range names(n.Parent, nextpage.IsNextName) {
		all = append(all, name+" > "+tag(n))
	}
	for _, key := range []string{"data-testid", "name"} {
		if value := elem.Attr(n, key); nextpage.IsNextName(value) {
			all = append(all, tag(n)+"["+key+"="+locate.CSSValue(value)+"]")
		}
	}
	for _, inner := range within(n) {
		for _, name := range names(inner, nextpage.IsNextName) {
			all = append(all, tag(n)+":has("+name+")")
		}
		if file, _, _ := strings.Cut(path.Base(elem.Attr(inner, "src")), "?"); nextpage.IsNextName(file) {
			all = append(all, tag(n)+":has([src*="+locate.CSSValue(file)+"])")
		}
	}
	return all
}

func byDescription(w nextpage.Way) (all []string) {
	for _, n := range append([]*html.Node{w.Node}, within(w.Node)...) {
		for _, key := range []string{"aria-label", "title", "alt", "value"} {
			value := elem.Attr(n, key)
			if !nextpage.SaysNext(value) {
				continue
			}
			test := "[" + key + "=" + locate.CSSValue(value) + "]"
			if at := strings.IndexFunc(value, unicode.IsDigit); at >= 0 { // the page's number
				test = "[" + key + "^=" + locate.CSSValue(value[:at]) + "]"
			}
			if n != w.Node {
				test = ":has(" + test + ")"
			}
			all = append(all, tag(w.Node)+test)
		}
	}
	return all
}

// byWords matches the whole label, since an item's title may hold the word.
func byWords(w nextpage.Way) []string {
	words := strings.FieldsFunc(field.VisibleText(w.Node, false), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsMark(c) })
	if !w.Clues.Has(nextpage.Words) || len(words) == 0 {
		return nil
	}
	return []string{tag(w.Node) + `:matches(^\PL*` + strings.Join(words, `\PL*`) + `\PL*$)`}
}

var arrowText = regexp.MustCompile(`^[^\pL\pN\pZ\s()\[\]{}$\\]+$`)

func byArrow(w nextpage.Way) (all []string) {
	if !w.Clues.Has(nextpage.Arrow) {
		return nil
	}
	if text := field.VisibleText(w.Node, false); arrowText.MatchString(text) {
		all = append(all, tag(w.Node)+`:matches(^[\s\pZ]*`+regexp.QuoteMeta(text)+`[\s\pZ]*$)`)
	}
	for _, inner := range within(w.Node) {
		for _, name := range names(inner, func(name string) bool { return strings.Contains(name, "-right") }) {
			all = append(all, tag(w.Node)+":has("+name+")")
		}
	}
	return all
}

// byNumber finds the numbers after the current one, of which the first is followed.
func byNumber(w nextpage.Way) (all []string) {
	if !w.Clues.Has(nextpage.Number) {
		return nil
	}
	current, after := siblings(w.Current, w.Node)
	if current == nil {
		return nil
	}
	link, inGrid := tag(w.Node)+numbered, strings.Contains(elem.Attr(w.Node, "href"), gridPage)
	if inGrid {
		link = tag(w.Node) + "[href*=" + locate.CSSValue(gridPage) + "]" + numbered
	}
	if after != w.Node {
		link = tag(after) + " " + link
	}
	for _, n := range append([]*html.Node{current}, within(current)...) {
		marks := names(n, nextpage.IsCurrentName)
		if elem.Attr(n, "aria-current") != "" {
			marks = append(marks, "[aria-current="+locate.CSSValue(elem.Attr(n, "aria-current"))+"]")
		}
		for _, mark := range marks {
			if n != current {
				mark = tag(current) + ":has(" + mark + ")"
			}
			all = append(all, mark+" ~ "+link)
		}
	}
	if current.Data != "a" && (inGrid || pagerOf(w.Node) != "") { // the one number that is no link
		all = append(all, tag(current)+`:not(:has(a)):matches(^\PL*\pN\PL*$) ~ `+link)
	}
	return all
}

// siblings returns the ancestors of two elements, or the elements themselves, that have one parent.
func siblings(a, b *html.Node) (_, _ *html.Node) {
	for x, i := a, 0; x != nil && i < maxLevels; x, i = x.Parent, i+1 {
		for y, j := b, 0; y != nil && j < maxLevels; y, j = y.Parent, j+1 {
			if x == y {
				return nil, nil
			} else if x.Parent == y.Parent {
				return x, y
			}
		}
	}
	return nil, nil
}

// pagerOf returns a selector for the outermost element near a link that is named as a pager, or "".
func pagerOf(n *html.Node) (css string) {
	for level := 0; level < maxLevels && n.Parent != nil && n.Parent.Data != "body"; level++ {
		n = n.Parent
		if all := names(n, isLastingPagerName); len(all) > 0 {
			css = all[0]
		}
	}
	return css
}

// boxOf returns a selector for the nearest element around a link that has a lasting name, or "".
func boxOf(n *html.Node) string {
	for level := 0; level < maxLevels && n.Parent != nil; level++ {
		n = n.Parent
		if all := names(n, func(name string) bool { return !passingName.MatchString(name) }); len(all) > 0 {
			return all[0]
		}
	}
	return ""
}

var passingName = regexp.MustCompile(`\d|first|last|^(?:is|has|no)-`)

func isLastingPagerName(name string) bool {
	return nextpage.IsPagerName(name) && !passingName.MatchString(name)
}

// names returns selectors for those of an element's classes and its id that pass a test and will last.
func names(n *html.Node, test func(string) bool) (all []string) {
	for _, name := range strings.Fields(elem.Attr(n, "class")) {
		if test(name) && !locate.Generated(name) {
			all = append(all, "."+locate.Identifier(name))
		}
	}
	if id := elem.Attr(n, "id"); id != "" && test(id) && !locate.Generated(id) {
		all = append(all, "#"+locate.Identifier(id))
	}
	return all[:min(len(all), 3)]
}

// within returns the first few elements in one.
func within(n *html.Node) (all []*html.Node) {
	for inner := range n.Descendants() {
		if inner.Type == html.ElementNode {
			if all = append(all, inner); len(all) == maxLevels {
				break
			}
		}
	}
	return all
}

func tag(n *html.Node) string { return locate.Identifier(n.Data) }
