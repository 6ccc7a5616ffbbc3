package meta

import (
	"cmp"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// maxCandidates bounds the elements of one kind that are kept for a closer look.
const maxCandidates = 16

func (r *reader) walk() {
	for i := range r.tree.Nodes {
		id, tag := dom.ID(i), r.tree.Nodes[i].Tag
		if tag == dom.Text {
			continue
		}
		var href, rel string
		for name, value := range r.tree.Attrs(id) {
			switch len(name) {
			case len("rel"):
				if named(name, "rel") {
					rel = value
				}
			case len("href"):
				if named(name, "href") {
					href = value
				}
			case len("itemprop"):
				if named(name, "itemprop") {
					r.readProperty(id, value)
				}
			case len("itemscope"):
				if named(name, "itemscope") {
					r.readScope(id)
				}
			}
		}
		r.readElement(id, tag, href, rel)
	}
}

// named reports whether name is lower in any case. The two have the same length.
func named(name, lower string) bool {
	return name[0]|0x20 == lower[0] && (name == lower || strings.EqualFold(name, lower))
}

func (r *reader) readElement(id dom.ID, tag dom.Tag, href, rel string) {
	switch tag {
	case dom.A, dom.Area:
		if !r.tree.Nodes[id].Hidden && r.leadsOut(href) {
			r.LinksOut++
		}
		if strings.Contains(rel, "author") {
			r.authorLinks = candidate(r.authorLinks, id)
		}
	case dom.Link:
		if r.CanonicalURL == "" && len(rel) >= len("canonical") && dom.HasWord(rel, "canonical") && strings.TrimSpace(href) != "" {
			if u, err := r.base.Resolve(dom.UnescapeAttr(href)); err == nil {
				r.CanonicalURL = u.String()
			}
		}
	case dom.Meta:
		r.readTag(id)
	case dom.HTML:
		r.Lang = cmp.Or(r.Lang, r.tree.Attr(id, "lang"), r.tree.Attr(id, "xml:lang"))
	case dom.Title:
		if r.title == dom.Root && !r.tree.Nodes[id].Foreign {
			r.title = id
		}
	case dom.Time:
		r.times = candidate(r.times, id)
	case dom.Script:
		if hasPrefixFold(strings.TrimSpace(r.tree.Attr(id, "type")), jsonLDType) {
			r.scripts = append(r.scripts, id)
		} else {
			r.noteLoader(r.tree.Raw(id))
		}
	case dom.H1, dom.H2, dom.H3, dom.H4, dom.H5, dom.H6:
		r.readHeading(id, tag)
	}
}

func candidate(ids []dom.ID, id dom.ID) []dom.ID {
	if len(ids) < maxCandidates {
		return append(ids, id)
	}
	return ids
}

// leadsOut goes by how an href is spelled, since resolving every link would cost more than all the rest.
func (r *reader) leadsOut(href string) bool {
	href, _, _ = strings.Cut(href, "#")
	if href = strings.TrimSpace(href); href == "" || href == r.base.String() || href == r.target || href == r.file {
		return false
	}
	colon := strings.IndexByte(href, ':')
	if colon < 0 {
		return true
	}
	scheme := href[:colon]
	return strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http") || strings.ContainsAny(scheme, "/?=")
}

// readScope notes an item if it is no property of another.
func (r *reader) readScope(id dom.ID) {
	if len(r.scopes) < maxItems && (id >= r.scopeEnd && !r.isReferred(id) || r.tree.Attr(id, "itemprop") == "") {
		r.scopes, r.scopeEnd = append(r.scopes, id), max(r.scopeEnd, r.tree.Nodes[id].End)
		r.referred = r.referred || r.tree.Attr(id, "itemref") != ""
	}
}

// isReferred reports whether an element outside every item may yet belong to one, by itemref.
func (r *reader) isReferred(id dom.ID) bool { return r.referred && r.tree.Attr(id, "id") != "" }

// readProperty notes the properties that pages often mark with no item around them.
func (r *reader) readProperty(id dom.ID, names string) {
	switch {
	case id < r.scopeEnd:
	case names == "author":
		r.authorLinks = candidate(r.authorLinks, id)
	case strings.Contains(names, "datePublished") && r.tags[tagPublished] == "":
		r.tags[tagPublished] = cmp.Or(r.tree.Attr(id, "content"), r.tree.Attr(id, "datetime"), r.tree.Visible(id))
	}
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
