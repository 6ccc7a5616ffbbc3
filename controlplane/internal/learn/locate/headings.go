package locate

// This file finds elements by the heading of their section.

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/tree"
)

const (
	costHeading = 2.4
	maxHeadings = 3
	// maxSection is the most siblings that may each be asked for the heading before them, which takes quadratic time.
	maxSection = 500
)

// section is a heading, and the element after it that is or holds the targets.
type section struct {
	heading, body *html.Node
	// back leads from the heading up to a sibling of the body.
	back string
}

// headed returns XPaths that go from the heading of the targets' section.
func (w *writer) headed() (all []Candidate) {
	first, found := w.targets[0], 0
	if w.doc.IsXML || identifier(first.Data) != first.Data {
		return nil
	}
	for up, n := 0, first; up < 6 && found < maxHeadings && w.inside(n) && identifier(n.Data) == n.Data; up, n = up+1, n.Parent {
		rank := "" // of the last heading, which the next must outrank
		for i, before := 0, n.PrevSibling; before != nil && i < maxSiblings; i, before = i+1, before.PrevSibling {
			heading, back := headingIn(before)
			if heading == nil || isEntry(before, heading, n) || rank != "" && heading.Data >= rank {
				continue
			}
			all = append(all, w.sectionPaths(section{heading, n, back}, costHeading+0.1*float64(up+found))...)
			if found, rank = found+1, heading.Data; !w.many {
				break
			}
		}
	}
	return all
}

// isEntry reports whether what holds a heading is an entry of body's own list. It then names a group that is this page's own.
func isEntry(holder, heading, body *html.Node) bool {
	class := tree.Attr(holder, "class")
	return holder.Data == "li" || heading.Data == "p" && holder != heading && class != "" && class == tree.Attr(body, "class")
}

func (w *writer) sectionPaths(s section, cost float64) (all []Candidate) {
	// XPath reads a line break as nothing, and a hard space as no white space, so only the words before either are used.
	text := strings.TrimRight(firstLine(s.heading), ":： ")
	if text == "" {
		return nil
	}
	// The longer a heading is, the likelier it is to be about this page.
	words := float64(len(strings.Fields(text)))
	cost += 0.15 * (words*words - 1)
	if strings.ContainsFunc(text, unicode.IsDigit) || w.scope != w.doc.Root || !w.many {
		cost += 1.2
	}
	inner := ""
	if first := w.targets[0]; s.body != first {
		inner = "//" + first.Data
	}
	// A heading that is typed by hand may end in a colon or a hard space.
	says := "[starts-with(normalize-space(), " + xpathString(text) + ")]"
	after := ".//" + s.heading.Data + says + s.back + "/following-sibling::" + s.body.Data
	all = append(all, xpath(cost+0.4, after+"[1]"+inner))
	switch {
	case !w.many:
		return all
	case s.back != "":
		return append(all, xpath(cost+0.1, after+inner))
	case hasMoreChildren(s.body.Parent, maxSection):
		return all
	}
	// Every group, up to the next heading of a section. Both h2 and h3 head sections, unless an h3 may be under this h2.
	groups := func(cost float64, heading, body string) {
		all = append(all, xpath(cost, fmt.Sprintf(".//%s%s/following-sibling::%s[preceding-sibling::%[1]s[1]%[2]s]%[4]s", heading, says, body, inner)))
	}
	if s.heading.Data == "p" {
		// Nothing tells a typed heading of a section from one of a group, so all that follows is tried first.
		all = append(all, xpath(cost+0.1, after+inner))
		like := typedHeading(s.heading)
		groups(cost+0.2, "p["+like+"]", s.body.Data+"[not("+like+")]")
		return all
	}
	body := s.body.Data
	if inner != "" {
		body = "*"
	}
	if s.heading.Data != "h3" {
		groups(cost, s.heading.Data, body)
	}
	if s.heading.Data == "h2" || s.heading.Data == "h3" {
		groups(cost+0.05, "*[self::h2 or self::h3]", body)
	}
	groups(cost+0.1, s.heading.Data, s.body.Data)
	return all
}

// typedHeading returns an XPath test for paragraphs like n, if n is all bold or ends in a colon, or else "".
func typedHeading(n *html.Node) string {
	if n.Data != "p" {
		return ""
	}
	text := briefText(n)
	if strings.HasSuffix(text, ":") {
		return "ends-with(normalize-space(), ':')"
	} else if inner := filled(n.FirstChild, nextOf); inner != nil && isBoldLine(inner) {
		return inner.Data + " = ."
	}
	return ""
}

func isBoldLine(n *html.Node) bool {
	return (n.Data == "strong" || n.Data == "b") && briefText(n) == briefText(n.Parent)
}

// firstLine returns a brief heading's text up to its first line break or hard space.
func firstLine(heading *html.Node) string {
	var text strings.Builder
	for n := range heading.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		} else if n.Data == "br" && strings.TrimSpace(text.String()) != "" {
			break
		}
	}
	line, _, _ := strings.Cut(text.String(), "\u00a0")
	return strings.Join(strings.Fields(line), " ")
}

func hasMoreChildren(parent *html.Node, count int) bool {
	for range parent.ChildNodes() {
		if count--; count < 0 {
			return true
		}
	}
	return false
}

func xpath(cost float64, path string) Candidate {
	return Candidate{Field: config.Field{XPath: path}, Cost: cost}
}

// headingIn returns the heading that n is or begins with, and the way back up to n. An h1 is one page's own.
func headingIn(n *html.Node) (heading *html.Node, path string) {
	whole := n
	for depth := 0; depth < 4 && n != nil && n.Type == html.ElementNode; depth++ {
		isHeading := slices.Contains([]string{"h2", "h3", "h4", "h5", "h6", "legend", "summary"}, n.Data)
		if isHeading || typedHeading(n) != "" && briefText(n) == briefText(whole) || depth > 0 && isBoldLine(n) {
			if words := len(strings.Fields(briefText(n))); words == 0 || words > maxLabelWords {
				break
			}
			return n, strings.Repeat("/..", depth)
		}
		n = filled(n.FirstChild, nextOf)
	}
	return nil, ""
}
