package login

import (
	"net/url"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/shared/weburl"
)

// Answer is where sending the credentials led.
type Answer struct {
	// Sent is the URL that they went to, and Final the one that its redirects ended on.
	Sent, Final weburl.URL
	// Given holds the configured fields, if they are a form's.
	Given url.Values
	// Body is what was read at Final, and Page the same if it is HTML. Either may be nil.
	Body []byte
	Page *page.Page
	// NewCookie is set if sending them set a cookie, and AnyCookie if there is one at all.
	NewCookie, AnyCookie bool
}

// Refusal returns what shows that the site did not take the credentials, or "".
func (a Answer) Refusal() string {
	switch {
	case a.formCameBack():
		return "the login form came back"
	case !a.NewCookie && IsWall(a.Sent, a.Final, a.Page):
		return "it led back to the login page"
	case a.Page != nil && len(a.Page.Text) <= maxNamed && refusalWords.MatchString(a.Page.Text), a.Page == nil && saysNo(a.Body):
		return "the answer says that they are wrong"
	case !a.AnyCookie:
		return "the answer set no cookie"
	}
	return ""
}

func (a Answer) formCameBack() bool {
	if a.Page == nil || slices.ContainsFunc(a.Page.Links, func(link page.Link) bool { return link.SignOut }) {
		return false
	}
	// Some sites keep a login box on every page, whoever is signed in.
	form, found := FindForm(a.Page, a.Given)
	return IsPage(a.Final, a.Page) || found && form.passwords > 0 && (!a.NewCookie || a.Final.Path() == a.Sent.Path() && IsURL(a.Final))
}

// saysNo reports whether an answer that is no page, and came with a status of success, is a refusal.
func saysNo(body []byte) bool {
	if !gjson.ValidBytes(body) {
		return len(body) <= maxFormless && refusalWords.Match(body)
	}
	answer := gjson.ParseBytes(body)
	fault, status := answer.Get("error"), answer.Get("status").Str
	return fault.Type == gjson.True || fault.Str != "" || len(fault.Map()) > 0 || status == "error" || status == "fail" ||
		slices.ContainsFunc([]string{"success", "ok", "authenticated"}, func(key string) bool { return answer.Get(key).Type == gjson.False })
}
