package page

import (
	"cmp"
	"errors"
	"strings"
	"sync"

	"golang.org/x/text/encoding"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/signout"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	// excerptSize bounds a link's text, and what is reported of an href that is too long.
	excerptSize = 200
	// maxLinkBytes bounds the URLs of one page together. Without it, a long <base> and many short
	// hrefs would turn megabytes into gigabytes.
	maxLinkBytes = 64 << 20
	// maxSpareLinks is the most that a set may have held and still be used again. A map never
	// shrinks, so with more, every small page would pay for clearing a large one's.
	maxSpareLinks = 400
)

// linkSet gathers hrefs. They are resolved at the end, since a <base> may come after them, and
// once each, since pages repeat them and resolving is the dearer step.
type linkSet struct {
	refs   []ref
	byHref map[string]int
	byURL  map[string]int
}

type ref struct {
	href, text        string
	noFollow, signOut bool
}

var spareLinks = sync.Pool{New: func() any { return &linkSet{byHref: map[string]int{}, byURL: map[string]int{}} }}

func (s *linkSet) release() {
	if len(s.refs) <= maxSpareLinks {
		clear(s.refs)
		clear(s.byHref)
		clear(s.byURL)
		s.refs = s.refs[:0]
		spareLinks.Put(s)
	}
}

// readLink notes where an element leads, if anywhere.
func (r *reader) readLink(id dom.ID) {
	if !r.opts.Links {
		return
	}
	tag, source := r.tree.Nodes[id].Tag, "href"
	if tag == dom.Frame || tag == dom.Iframe {
		source = "src"
	}
	href, ok := r.tree.Lookup(id, source)
	rel := r.tree.Attr(id, "rel")
	if !ok || tag == dom.Link && !r.leadsToPage(id, rel) {
		return
	}
	if !r.opts.Rendered || !strings.Contains(href, "#/") && !strings.Contains(href, "#!") {
		href = withoutFragment(href)
	}
	link := r.links.add(href, dom.HasWord(rel, "nofollow"))
	if r.opts.LinkText && link.text == "" {
		link.text = r.label(id)
	}
	link.signOut = link.signOut || r.saysSignOut(id)
}

// leadsToPage reports whether a <link> names the next or the previous page, or a translation.
func (r *reader) leadsToPage(link dom.ID, rel string) bool {
	if dom.HasWord(rel, "alternate") && r.tree.Attr(link, "hreflang") != "" {
		mediaType := r.tree.Attr(link, "type") // a feed may have a language too
		return mediaType == "" || strings.Contains(strings.ToLower(mediaType), "html")
	}
	return dom.HasWord(rel, "next") || dom.HasWord(rel, "prev") || dom.HasWord(rel, "previous")
}

// saysSignOut judges a link by its text or, if it is an icon, by what stands for that.
func (r *reader) saysSignOut(link dom.ID) bool {
	const maxIconNodes, maxGlyph = 8, 4
	text, end := r.tree.Visible(link), min(r.tree.Nodes[link].End, link+maxIconNodes)
	if r.tree.Nodes[link].Hidden && end == r.tree.Nodes[link].End { // in a menu that is closed
		text = r.tree.Line(link)
	}
	for id := link; len(text) <= maxGlyph && id < end; id++ {
		if signout.IsLabel(cmp.Or(r.tree.Attr(id, "aria-label"), r.tree.Attr(id, "title"), r.tree.Attr(id, "alt"))) {
			return true
		}
	}
	return signout.IsLabel(text)
}

// label returns the start of a link's text, or else of the first alt in it.
func (r *reader) label(link dom.ID) string {
	text := r.tree.Visible(link)
	for id := link; text == "" && id < r.tree.Nodes[link].End; id++ {
		text = strings.TrimSpace(r.tree.Attr(id, "alt"))
	}
	return strings.Clone(strings.ToValidUTF8(dom.OneLine(text[:min(len(text), excerptSize)]), ""))
}

func withoutFragment(href string) string {
	// A space before the "#" is part of the URL, and would be trimmed if it came last.
	if i := strings.IndexByte(href, '#'); i == 0 || i > 0 && href[i-1] > ' ' {
		return href[:i]
	}
	return href
}

// add records one occurrence of href.
func (s *linkSet) add(href string, noFollow bool) *ref {
	i, seen := s.byHref[href]
	if !seen {
		i = len(s.refs)
		s.refs = append(s.refs, ref{href: href, noFollow: true})
		s.byHref[href] = i
	}
	s.refs[i].noFollow = s.refs[i].noFollow && noFollow
	return &s.refs[i]
}

func (s *linkSet) resolve(self, base weburl.URL, enc encoding.Encoding, routed bool) (links []Link, tooLong []string) {
	resolve := base.ResolveIn
	if routed {
		resolve = base.ResolveRouted
	}
	budget := maxLinkBytes
	for n, ref := range s.refs {
		u, err := weburl.URL{}, weburl.ErrTooLong
		if budget -= len(base.String()) + len(ref.href); budget >= 0 {
			u, err = resolve(strings.Clone(ref.href), enc) // a URL may be its href, and outlive the page
		}
		if errors.Is(err, weburl.ErrTooLong) {
			start := strings.Clone(ref.href[:min(len(ref.href), excerptSize)])
			tooLong = append(tooLong, strings.ToValidUTF8(start, ""))
		}
		if err != nil || u == self {
			continue
		}
		if i, seen := s.byURL[u.String()]; seen {
			links[i].Text = cmp.Or(links[i].Text, ref.text)
			links[i].NoFollow = links[i].NoFollow && ref.noFollow
			links[i].SignOut = links[i].SignOut || ref.signOut
			continue
		}
		if links == nil {
			links = make([]Link, 0, len(s.refs)-n)
		}
		s.byURL[u.String()] = len(links)
		links = append(links, Link{URL: u, Text: ref.text, NoFollow: ref.noFollow, SignOut: ref.signOut})
	}
	return links, tooLong
}
