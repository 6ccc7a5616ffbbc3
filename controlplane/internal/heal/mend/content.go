package mend

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// longEnough is the length from which a value is not part of another text by chance.
	longEnough = 12
	// longestWhole bounds the texts that are kept as a whole, so that deep nesting costs no more.
	longestWhole = 2000
)

// content is all that an item or a page shows, whatever its markup.
type content struct {
	text string
	// whole has the marks of its elements' texts and its links, or of its JSON values.
	whole map[string]bool
}

func (pg *page) shows(item field.Match) *content {
	if item.Node == nil {
		return contentOf(pg.doc, item)
	} else if pg.contents[item.Node] == nil {
		pg.contents[item.Node] = contentOf(pg.doc, item)
	}
	return pg.contents[item.Node]
}

func contentOf(doc *workflow.Document, item field.Match) *content {
	c := &content{whole: map[string]bool{}}
	if item.Node == nil {
		jsonvalue.MapLeaves(item.Value, func(leaf any) any {
			if c.whole[mark(leaf)] = true; leaf != nil {
				if ref, ok := leaf.(string); ok && strings.HasPrefix(ref, "/") {
					c.addLink(doc, ref)
				}
			}
			return leaf
		})
		return c
	}
	var text strings.Builder
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		start := text.Len()
		if n.Type == html.TextNode {
			text.WriteString(squeeze(n.Data))
		} else if n.Data != "script" && n.Data != "style" {
			if ref, ok := field.Attribute(n, "href"); ok {
				c.addLink(doc, ref)
			}
			for child := range n.ChildNodes() {
				visit(child)
			}
		}
		if own := text.String()[start:]; own != "" && len(own) <= longestWhole {
			c.whole[own] = true
		}
	}
	visit(item.Node)
	c.text = text.String()
	return c
}

func (c *content) addLink(doc *workflow.Document, ref string) {
	if u, ok := doc.Link(ref); ok {
		c.whole[u.Canonical()] = true
	}
}

func (c *content) has(value string) bool {
	return c.whole[value] || len(value) >= longEnough && strings.Contains(c.text, value)
}
