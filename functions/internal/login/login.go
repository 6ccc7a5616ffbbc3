// Package login tells when a site has answered a request with its login page.
package login

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/functions/internal/markup"
	"github.com/trawl/trawl/functions/internal/page"
	"github.com/trawl/trawl/shared/weburl"
)

// maxText tells a login page from a page of content that has a login box in its corner.
const maxText = 1500

var (
	loginPath = regexp.MustCompile(`(?i)/(wp-|user[-_]?|service)?(log[-_]?[io]n|sign[-_]?[io]n|sso|auth|authenticate|authorize|sessions?/new)(\.\w+)?(;[^/]*)?/?$`)
	loginHost = regexp.MustCompile(`^(login|signin|sso|auth)\.[^.]+\.`)
)

// Wall reports whether redirects from asked ended on a login page that was not what was asked for.
// body is the HTML at final, or nil if it was not read.
func Wall(asked, final weburl.URL, body []byte) bool {
	switch {
	case loginPath.MatchString(asked.Path()):
		return false
	case loginHost.MatchString(final.Hostname()) && final.Hostname() != asked.Hostname():
		return true
	case strings.EqualFold(strings.TrimRight(asked.Path(), "/"), strings.TrimRight(final.Path(), "/")):
		return false
	}
	return loginPath.MatchString(final.Path()) || asksPassword(body) && len(page.Read(body, "text/html", final, page.Options{}).Text) <= maxText
}

func asksPassword(body []byte) bool {
	s := markup.NewScanner(body)
	for kind := s.Next(); kind != html.ErrorToken; kind = s.Next() {
		opens := kind == html.StartTagToken || kind == html.SelfClosingTagToken
		if opens && string(s.Name()) == "input" && s.AttrIs("type", "password") {
			return true
		}
	}
	return false
}
