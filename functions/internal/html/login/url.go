package login

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

var (
	loginPath = regexp.MustCompile(`(?i)^/(wp-|(special:)?user[-_]?|service|member[-_]?)?` +
		`(log[-_]?[io]n|sign[-_]?[io]n|sso|auth|authenticate|authorize|sessions?/new|anmelden|einloggen|inloggen|connexion|se-connecter|iniciar-sesion|accedi|logowanie|logga-in)` +
		`(\.\w+)?(;[^/]*)?/?$`)
	loginQuery = regexp.MustCompile(`(?i)(^|&)(action|do|mode|task|view|page|route|title)=(account(/|%2f)|special(:|%3a)user)?(log|sign)[-_]?in(&|$)`)
	loginHost  = regexp.MustCompile(`^(login|signin|sso|auth)\.[^.]+\.`)
)

// IsURL reports whether u is named as login pages are.
func IsURL(u weburl.URL) bool {
	route, _, _ := strings.Cut(u.Route(), "?")
	return isLoginPath(u.Path()) || isLoginPath(route) || loginQuery.MatchString(u.Query())
}

// isLoginPath looks only at the last segment, or at the last two for "/session/new".
func isLoginPath(path string) bool {
	last := strings.LastIndexByte(strings.TrimSuffix(path, "/"), '/')
	if last < 0 {
		return false
	}
	if strings.EqualFold(path[last:min(last+len("/new"), len(path))], "/new") {
		last = max(0, strings.LastIndexByte(path[:last], '/'))
	}
	return loginPath.MatchString(path[last:])
}

// returnsTo reports whether u's query names the page that was asked for, as "?next=/orders" does.
func returnsTo(u, asked weburl.URL) bool {
	query, _ := url.QueryUnescape(u.Query())
	return strings.Contains(query, "="+asked.Path()) || strings.Contains(query, "="+asked.Origin()+asked.Path())
}
