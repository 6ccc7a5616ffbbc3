package fit_test

// This file changes a page in the ways that two pages of one site differ, and leaves its values as they are.

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/field"
)

// variations change one element. listed is set if its text is an element of a wanted list.
var variations = map[string]func(n *html.Node, listed bool){
	"another block first": func(n *html.Node, _ bool) {
		if n.Data == "div" {
			n.InsertBefore(newElement("div"), n.FirstChild)
		}
	},
	"lists in wrappers": func(n *html.Node, _ bool) {
		if n.Data == "ul" || n.Data == "ol" {
			wrap(n, "div")
		}
	},
	"no inline markup": func(n *html.Node, _ bool) {
		if isTyped(n, "span", "strong", "b", "em", "i") {
			n.Data = "font"
		}
	},
	"entries as paragraphs": func(n *html.Node, listed bool) {
		if listed && isTyped(n, "li") {
			n.Data, n.Parent.Data = "p", "div"
		}
	},
	"paragraphs as entries": func(n *html.Node, listed bool) {
		if listed && isTyped(n, "p") && n.Parent.Data != "li" && !isTyped(n.Parent.Parent, "li") && len(n.Parent.Attr) > 0 {
			wrap(n, "ul")
			n.Data = "li"
		}
	},
	"a group for each entry": func(n *html.Node, listed bool) {
		if list := n.Parent; listed && n.Data == "li" && list.FirstChild != n {
			group := &html.Node{Type: html.ElementNode, Data: list.Data, Attr: list.Attr}
			list.RemoveChild(n)
			group.AppendChild(n)
			list.Parent.InsertBefore(group, list.NextSibling)
		}
	},
	"headings of another rank": func(n *html.Node, _ bool) {
		if isTyped(n, "h2", "h3", "h4") {
			n.Data = map[string]string{"h2": "h3", "h3": "h2", "h4": "h3"}[n.Data]
		}
	},
	"other states": func(n *html.Node, _ bool) {
		for i, a := range n.Attr {
			if a.Key == "class" {
				n.Attr[i].Val = "is-new " + strings.Join(slices.DeleteFunc(strings.Fields(a.Val), func(name string) bool {
					return strings.ContainsAny(name, "0123456789") && !strings.HasPrefix(name, "css-") || strings.Contains(name, "--") || strings.HasPrefix(name, "has-")
				}), " ")
			}
		}
	},
}

func varied(t *testing.T, page string, row map[string]any, change func(*html.Node, bool)) string {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	require.NoError(t, err)
	var entries []string
	for _, value := range row {
		if list, ok := value.([]any); ok {
			entries = append(entries, plain(list)...)
		}
	}
	for _, n := range slices.Collect(root.Descendants()) {
		if n.Type == html.ElementNode {
			change(n, (n.Data == "li" || n.Data == "p") && slices.Contains(entries, strings.Join(plain(field.VisibleText(n, false)), "")))
		}
	}
	var out strings.Builder
	require.NoError(t, html.Render(&out, root))
	return out.String()
}

// isTyped reports whether an element has one of some tags and no name, as what is typed in an editor has.
func isTyped(n *html.Node, tags ...string) bool {
	return slices.Contains(tags, n.Data) && !slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "class" || a.Key == "itemprop" })
}

func newElement(tag string) *html.Node { return &html.Node{Type: html.ElementNode, Data: tag} }

func wrap(n *html.Node, tag string) {
	outer := newElement(tag)
	n.Parent.InsertBefore(outer, n)
	n.Parent.RemoveChild(n)
	outer.AppendChild(n)
}
