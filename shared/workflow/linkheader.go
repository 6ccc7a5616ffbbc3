package workflow

import "github.com/trawl/trawl/shared/nextpage"

// headerPointer is pointer for link_header. The link is relative to the response, whatever base its page has.
func (n *nextLink) headerPointer() (pointer any, why string) {
	target, found := nextpage.InHeader(n.answer.Header)
	if !found {
		n.yield.Fleeting = true // a 304 need not say that there is now a next page
		return nil, "its Link header gives no next page"
	}
	if u, err := n.answer.URL.Resolve(target); err == nil {
		target = n.secrets.restore(u.String())
	}
	return href(target), ""
}

// ScrubLink is Scrub for a Link header, which may be followed: a placeholder that the site wrote in it is spoiled.
func (s *secrets) ScrubLink(value string) string { return s.Scrub(s.disarm(value)) }
