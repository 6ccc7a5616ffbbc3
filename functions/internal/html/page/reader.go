package page

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// reader gathers what a crawl needs from a tree, in one walk.
type reader struct {
	tree  *dom.Tree
	opts  Options
	links *linkSet

	title, base dom.ID
	noFollow    bool
	noIndex     bool
	refresh     refreshRule
	// noscriptEnd is where the last <noscript> that was entered ends.
	noscriptEnd dom.ID
}

func (r *reader) run() {
	nodes := r.tree.Nodes
	for id := dom.ID(1); int(id) < len(nodes); id++ {
		switch n := &nodes[id]; n.Tag {
		case dom.A, dom.Area, dom.Link, dom.Frame, dom.Iframe:
			r.readLink(id)
		case dom.Template:
			id = n.End - 1
		case dom.Noscript:
			if r.noscriptEnd = max(r.noscriptEnd, n.End); r.opts.Rendered {
				id = n.End - 1
			}
		case dom.Title:
			if r.title == dom.Root && !n.Foreign {
				r.title = id
			}
		case dom.Base:
			if _, ok := r.tree.Lookup(id, "href"); ok && r.base == dom.Root {
				r.base = id
			}
		case dom.Meta:
			r.readMeta(id)
		default:
		}
	}
}

func (r *reader) readMeta(id dom.ID) {
	switch name := r.tree.Attr(id, "name"); {
	case strings.EqualFold(name, "robots"), strings.EqualFold(name, "trawl"):
		content := r.tree.Attr(id, "content")
		r.noFollow, r.noIndex = r.noFollow || forbids(content, "nofollow"), r.noIndex || forbids(content, "noindex")
	case strings.EqualFold(r.tree.Attr(id, "http-equiv"), "refresh"):
		// The first counts, but one that every browser obeys outranks one in <noscript>.
		rule := parseRefreshRule(r.tree.Attr(id, "content"))
		rule.inNoscript = id < r.noscriptEnd
		if rule.valid && (!r.refresh.valid || r.refresh.inNoscript && !rule.inNoscript) {
			r.refresh = rule
		}
	}
}

// forbids reports whether a robots <meta> has a rule, or "none", which stands for them all.
func forbids(content, rule string) bool {
	for directive := range strings.FieldsFuncSeq(content, func(c rune) bool { return c == ',' || c == ';' }) {
		// In "max-image-preview: none", the word is a value and no directive.
		if dom.HasWord(directive, rule) || dom.HasWord(directive, "none") && !strings.Contains(directive, ":") {
			return true
		}
	}
	return false
}
