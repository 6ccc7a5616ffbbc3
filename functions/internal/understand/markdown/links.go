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
	if _, code, masked := strings.Cut(ref, "/cdn-cgi/l/email-protection#"); masked {
		if address := dom.Unmask(code); address != "" {
			return "mailto:" + address
		}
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
