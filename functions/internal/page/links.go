package page

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"

	"github.com/trawl/trawl/shared/weburl"
)

const (
	// excerptSize bounds a link's text, and what is reported of an href that is too long.
	excerptSize = 200
	// maxLinkBytes bounds the URLs of one page together. Without it, a long <base> and many short
	// hrefs would turn megabytes into gigabytes.
	maxLinkBytes = 64 << 20
)

// linkSet gathers hrefs. They are resolved at the end, since a <base> may come after them, and
// once each, since pages repeat them and resolving is the dearer step.
type linkSet struct {
	refs   []ref
	byHref map[string]int
	byURL  map[string]int
	anchor anchor
}

type ref struct {
	href, text string
	noFollow   bool
}

// anchor is the open <a> whose text is wanted.
type anchor struct {
	open      bool
	ref       int
	textStart int
	imageAlt  string
}

func newLinkSet() linkSet { return linkSet{byHref: map[string]int{}, byURL: map[string]int{}} }

func (s *linkSet) reset() {
	clear(s.refs)
	clear(s.byHref)
	clear(s.byURL)
	s.refs = s.refs[:0]
}

// readLink notes where the current tag leads, if anywhere.
func (r *reader) readLink(tag atom.Atom) {
	if !r.opts.Links {
		return
	}
	source := "href"
	switch tag {
	case atom.A:
		r.endAnchor()
	case atom.Img:
		if a := &r.links.anchor; a.open && a.imageAlt == "" {
			a.imageAlt = r.altText()
		}
		return
	case atom.Frame, atom.Iframe:
		source = "src"
	default:
	}
	href, ok := r.scan.Attr(source)
	rel, _ := r.scan.Attr("rel")
	if !ok || tag == atom.Link && !hasWord(rel, "next") && !hasWord(rel, "prev") && !hasWord(rel, "previous") {
		return
	}
	if !r.opts.Rendered || !bytes.Contains(href, []byte("#/")) && !bytes.Contains(href, []byte("#!")) {
		href = withoutFragment(href)
	}
	i := r.links.add(href, hasWord(rel, "nofollow"))
	if !r.opts.LinkText || r.links.refs[i].text != "" {
		return
	}
	if tag == atom.A {
		r.links.anchor = anchor{open: true, ref: i, textStart: len(r.text.buf)}
	} else {
		r.links.refs[i].text = r.altText()
	}
}

func (r *reader) altText() string {
	alt, _ := r.scan.Attr("alt")
	return label(alt)
}

func (r *reader) endAnchor() {
	if a := r.links.anchor; a.open {
		r.links.refs[a.ref].text = cmp.Or(label(r.text.buf[a.textStart:]), a.imageAlt)
		r.links.anchor = anchor{}
	}
}

func label(text []byte) string {
	text = bytes.TrimSpace(text)
	return strings.ToValidUTF8(oneLine(text[:min(len(text), excerptSize)]), "")
}

func withoutFragment(href []byte) []byte {
	// A space before the "#" is part of the URL, and would be trimmed if it came last.
	if i := bytes.IndexByte(href, '#'); i == 0 || i > 0 && href[i-1] > ' ' {
		return href[:i]
	}
	return href
}

// add records one occurrence of href and returns its place in refs.
func (s *linkSet) add(href []byte, noFollow bool) int {
	i, seen := s.byHref[string(href)]
	if !seen {
		i = len(s.refs)
		s.refs = append(s.refs, ref{href: string(href), noFollow: true})
		s.byHref[s.refs[i].href] = i
	}
	s.refs[i].noFollow = s.refs[i].noFollow && noFollow
	return i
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
			u, err = resolve(ref.href, enc)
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
			continue
		}
		if links == nil {
			links = make([]Link, 0, len(s.refs)-n)
		}
		s.byURL[u.String()] = len(links)
		links = append(links, Link{URL: u, Text: ref.text, NoFollow: ref.noFollow})
	}
	return links, tooLong
}
