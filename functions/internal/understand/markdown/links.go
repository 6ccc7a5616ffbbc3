package markdown

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/weburl"
)

// linkTarget returns where a link leads, or "" if that is no web page, mail address or telephone.
func (c *converter) linkTarget(id dom.ID) string {
	ref, ok := c.tree.Lookup(id, "href")
	if ref = strings.TrimSpace(ref); !ok || len(ref) > weburl.MaxLength {
		return ""
	}
	if scheme, _, ok := strings.Cut(ref, ":"); ok && (strings.EqualFold(scheme, "mailto") || strings.EqualFold(scheme, "tel")) {
		return ref
	}
	target := c.resolve(ref)
	if _, fragment, _ := strings.Cut(ref, "#"); target != "" && fragment != "" {
		target += "#" + fragment
	}
	return target
}

func (c *converter) resolve(ref string) string {
	if c.urlBytes <= 0 {
		return ""
	}
	u, _ := c.base.Resolve(ref) // what is no web address gives the zero URL
	c.urlBytes -= max(len(u.String()), len(c.base.String()))
	return u.String()
}

// afford charges for a piece's link, which is written again on every line that it spans.
func (c *converter) afford(s setting) setting {
	if c.urlBytes -= len(s.link); c.urlBytes <= 0 {
		s.link = ""
	}
	return s
}

// sources lists where an image's address may be. Lazy loaders leave a placeholder in src.
var sources = []string{"data-src", "data-lazy-src", "data-original", "src", "data-srcset", "srcset"}

func (c *converter) image(id dom.ID, s setting) {
	if !c.kept(id) || c.tree.Attr(id, "width") == "1" && c.tree.Attr(id, "height") == "1" {
		return
	}
	for _, name := range sources {
		ref := strings.TrimSpace(c.tree.Attr(id, name))
		if strings.HasSuffix(name, "srcset") {
			ref, _, _ = strings.Cut(dom.OneLine(ref), " ")
			ref = strings.TrimSuffix(ref, ",")
		}
		if ref == "" {
			continue
		}
		if source := c.resolve(ref); source != "" {
			c.line.spaced = true
			c.line.add(piece{setting: c.afford(s), image: source}, dom.OneLine(c.tree.Attr(id, "alt")))
			return
		}
	}
}
