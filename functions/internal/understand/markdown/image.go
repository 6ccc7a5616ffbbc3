package markdown

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// lazySources lists where lazy loaders keep an image's address, while src has a placeholder.
var lazySources = []string{
	"data-src", "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-original-src", "data-actualsrc", "data-echo", "data-cfsrc",
	"nitro-lazy-src", "data-srcset", "data-lazy-srcset", "data-original-set",
}

var placeholders = []string{"blank", "spacer", "placeholder", "pixel", "transparent", "lazy", "loading", "loader", "1x1", "grey", "gray"}

func (c *converter) image(id dom.ID, s setting) {
	if !c.kept(id) {
		return
	}
	source := c.sourceOf(id)
	// A lazy loader's noscript has the same picture again.
	if source == "" || source == c.lastImage && c.tree.Nodes[c.tree.Nodes[id].Parent].Tag == dom.Noscript {
		return
	}
	c.line.spaced, c.lastImage = true, source
	c.line.add(piece{setting: c.afford(s), image: source}, dom.OneLine(c.tree.Attr(id, "alt")))
}

// sourceOf returns the address of the file that a browser would come to show, or "".
func (c *converter) sourceOf(id dom.ID) string {
	if source := c.firstSource(id, lazySources...); source != "" {
		return source
	}
	if c.tree.Attr(id, "width") == "1" && c.tree.Attr(id, "height") == "1" {
		return ""
	}
	own := c.firstSource(id, "src")
	if own != "" && !isPlaceholder(own) {
		return own
	}
	if source := c.firstSource(id, "srcset"); source != "" {
		return source
	}
	nodes := c.tree.Nodes
	if parent := nodes[id].Parent; nodes[parent].Tag == dom.Picture && nodes[parent+1].Tag == dom.Source {
		if source := c.firstSource(parent+1, "data-srcset", "srcset"); source != "" {
			return source
		}
	}
	if int(id)+2 < len(nodes) && nodes[id+1].Tag == dom.Noscript && nodes[id+2].Tag == dom.Img && !nodes[id+2].Hidden {
		return ""
	}
	return own
}

func (c *converter) firstSource(id dom.ID, names ...string) string {
	for _, name := range names {
		ref := strings.TrimSpace(c.tree.Attr(id, name))
		if strings.HasSuffix(name, "set") {
			ref = largest(ref)
		}
		if ref == "" || ref == "true" || ref == "false" {
			continue
		}
		if source := c.resolve(ref); source != "" {
			return source
		}
	}
	return ""
}

// largest returns the widest candidate of a srcset, or the first if it gives no widths.
func largest(srcset string) (best string) {
	last, widest := "", 0
	for field := range strings.FieldsSeq(srcset) {
		descriptor, next, _ := strings.Cut(field, ",")
		if last == "" {
			next = field
		} else if width, err := strconv.Atoi(strings.TrimSuffix(descriptor, "w")); err == nil && width > widest {
			best, widest = last, width
		}
		if last = next; best == "" {
			best = strings.TrimSuffix(next, ",")
		}
		if strings.HasSuffix(last, ",") { // it has no descriptor
			last = ""
		}
	}
	return best
}

func isPlaceholder(source string) bool {
	file := strings.ToLower(source[strings.LastIndexByte(source, '/')+1:])
	return slices.ContainsFunc(placeholders, func(name string) bool { return strings.Contains(file, name) })
}
