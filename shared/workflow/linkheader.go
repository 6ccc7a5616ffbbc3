package workflow

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// The grammar of RFC 8288, in which a comma or a semicolon may stand inside a URL or a quoted value.
const linkParamPattern = `\s*;\s*([^\s=;,]*)\s*(?:=\s*("(?:[^"\\]|\\.)*"|[^;,]*))?`

var (
	linkValue = regexp.MustCompile(`<([^>]*)>((?:` + linkParamPattern + `)*)`)
	linkParam = regexp.MustCompile(linkParamPattern)
)

// nextInHeader returns the target of the response's own link with the relation "next".
func nextInHeader(header http.Header) (target string, found bool) {
	for _, line := range header.Values("Link") {
		for _, link := range linkValue.FindAllStringSubmatch(line, -1) {
			params := map[string]string{}
			for _, param := range slices.Backward(linkParam.FindAllStringSubmatch(link[2], -1)) { // the first of a name counts
				params[strings.ToLower(param[1])] = strings.Trim(param[2], `"' `)
			}
			// A link with an anchor is about something else.
			if params["anchor"] == "" && slices.Contains(strings.Fields(strings.ToLower(params["rel"])), "next") {
				return strings.TrimSpace(link[1]), true
			}
		}
	}
	return "", false
}

// headerPointer is pointer for link_header. The link is relative to the response, whatever base its page has.
func (n *nextLink) headerPointer() (pointer any, why string) {
	target, found := nextInHeader(n.answer.Header)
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
