package obstacle

import (
	"net/http"
	"slices"
	"strings"
)

const (
	// maxChallengeText is the most that a vendor's page says, and maxExplainedText the most if it also
	// tells why it is there.
	maxChallengeText = 1200
	maxExplainedText = 2000
	// One that is known only by its wording, and served as a success, must be briefer.
	maxRefusalText      = 900
	maxInterstitialText = 400
	// maxWallLinks are those to a vendor, to help and to legal pages. A site's menus have more.
	maxWallLinks = 12
)

// vendors' marks are those of their interstitials alone, and not of the sensors that they add to
// every page of a site.
var vendors = []struct {
	name  string
	marks []string
}{
	{"Cloudflare", []string{"_cf_chl_opt", "cf-browser-verification", "__cf_chl_f_tk", "__cf_chl_jschl_tk__"}},
	{"Akamai", []string{"sec-if-cpt-container", "sec-cpt-if", "/_sec/verify?provider=interstitial"}},
	{"DataDome", []string{"ct.captcha-delivery.com/", "geo.captcha-delivery.com/"}},
	{"PerimeterX", []string{`id="px-captcha"`, "captcha.px-cdn.net", "/captcha/captcha.js?a="}},
	{"Imperva", []string{"_Incapsula_Resource?CWUDNSAI", "_Incapsula_Resource?SWUDNSAI"}},
	{"AWS WAF", []string{"window.gokuProps", "AwsWafIntegration.checkForceRefresh"}},
	{"Anubis", []string{`id="anubis_challenge"`, "/x/cmd/anubis/static/"}},
	{"DDoS-Guard", []string{"/ddos-guard/js-challenge/"}},
	{"Sucuri", []string{"sucuri_cloudproxy_js"}},
}

var vendorMarks = func() *sieve {
	var s sieve
	for _, v := range vendors {
		for _, mark := range v.marks {
			s.add(mark)
		}
	}
	return &s
}()

func challengeHeader(status int, header http.Header) string {
	switch {
	case header.Get("Cf-Mitigated") == "challenge":
		return "Cloudflare's header cf-mitigated"
	case header.Get("X-Amzn-Waf-Action") == "challenge", header.Get("X-Amzn-Waf-Action") == "captcha":
		return "AWS WAF's header x-amzn-waf-action"
	case header.Get("X-Vercel-Mitigated") == "challenge":
		return "Vercel's header x-vercel-mitigated"
	case header.Get("X-Dd-B") != "" && status == http.StatusForbidden:
		return "DataDome's header x-dd-b"
	}
	return ""
}

// challenge returns the sign of a page that tests or turns away a robot, or "". A form that asks for
// more than the test is a page with a CAPTCHA on it.
func challenge(page Page, o *outline) string {
	if size(o.text) > maxExplainedText || o.personal {
		return ""
	}
	worded := o.says(challengeWording)
	if worded || size(o.text) <= maxChallengeText {
		if name := vendor(page, o); name != "" {
			return "the markup of " + name + "'s bot check"
		}
	}
	switch {
	case page.Status >= http.StatusBadRequest && worded && size(o.text) <= maxChallengeText:
		return "the wording of a bot check and little else"
	case o.explains():
		return ""
	case o.makesWork(worded):
		return "a script that has the browser earn its way in"
	case o.checks(worded):
		return "the wording of a bot check and little else"
	case o.turnsAway():
		return "a notice to robots and little else"
	}
	return ""
}

func (o *outline) says(words *phrases) bool {
	return words.in(o.title) || words.in(o.text) || words.in(o.noscript+" ")
}

// makesWork reports whether a page only has a browser compute or store something and come again. That
// needs no wording, so it holds in any language.
func (o *outline) makesWork(worded bool) bool {
	idle := o.elements[0].fields == 0 && o.elements[0].media <= maxDecoration
	if !idle || !worded && size(o.text) > maxInterstitialText {
		return false
	}
	waits := size(o.text) == 0 || size(o.text) <= maxShellText && (pendingWording.in(o.text) || o.headed(wallHeadings.is))
	return o.runs(func(s script) bool {
		stores, reloads := strings.Contains(s.code, "document.cookie"), strings.Contains(s.code, "location.reload")
		return stores && reloads && waits && !s.fills() && !o.has(o.vacantRoot) || (reloads || stores || strings.Contains(s.code, ".submit(") || s.moves()) && s.mines()
	}) && o.links() <= maxWallLinks
}

// checks reports whether a page says that it tests its visitor, and is plainly there for that.
func (o *outline) checks(worded bool) bool {
	brief := size(o.text) <= maxInterstitialText
	// Any page's scripts may set a cookie, so among a site's menus the test itself must be there.
	if worded && brief && (o.showsPuzzle() || o.tests() && o.links() <= maxWallLinks) {
		return true
	}
	announced := worded && o.headed(challengeWording.in)
	if !announced && !o.headed(wallHeadings.is) || o.links() > maxWallLinks {
		return false
	}
	return o.hasPuzzle() && (brief || worded && size(o.text) <= maxRefusalText) || worded && brief && o.says(remedyWording)
}

// turnsAway reports whether a page tells its visitor that it has been taken for a robot. The more it
// says, the more else must speak for that.
func (o *outline) turnsAway() bool {
	if size(o.text) > maxRefusalText || !slices.ContainsFunc(o.sentences, func(s sentence) bool {
		return verdictWording.in(s.text) && !supposingWording.starts(s.text) && !o.elements[s.element].control
	}) {
		return false
	}
	headed := o.headed(func(h string) bool { return wallHeadings.is(h) || challengeWording.in(h) || verdictWording.in(h) })
	remedy, alone := o.says(remedyWording), o.links() <= maxWallLinks
	if size(o.text) > maxInterstitialText {
		return headed && remedy && alone
	}
	return headed && (remedy || alone) || alone && o.says(wallRemedies)
}

func vendor(page Page, o *outline) string {
	marked := vendorMarks.in(page.Tree.Source())
	for _, v := range vendors {
		for _, mark := range v.marks {
			// A page that shows a mark is about it.
			if marked && strings.Contains(page.Tree.Source(), mark) && !strings.Contains(o.text, fold(mark)) {
				return v.name
			}
		}
	}
	switch {
	case page.Status == http.StatusForbidden && o.title == " access denied " && strings.Contains(o.text, " reference "):
		return "Akamai"
	case len(o.elements) == 1 && size(o.text) == 0 && len(o.scripts) == 1 && strings.Contains(o.scripts[0].src, "_incapsula_resource"):
		return "Imperva"
	}
	return ""
}

var puzzleNames = []string{"captcha", "turnstile", "challenge", "altcha", "proof-of-work", "/pow.", "/pow/", "/pow-"}

func (o *outline) showsPuzzle() bool {
	return o.has(func(e element) bool { return e.named(puzzleNames...) })
}

// hasPuzzle reports whether an element or a script is by its name a test.
func (o *outline) hasPuzzle() bool {
	return o.showsPuzzle() || o.runs(func(s script) bool { return mentions(s.src, puzzleNames...) || s.mines() })
}

// tests reports whether the page has the means to test a visitor and send it on.
func (o *outline) tests() bool {
	return o.refresh || o.hasPuzzle() || o.runs(func(s script) bool {
		return mentions(s.code, "document.cookie", "location.reload", "location.replace", "location.href", "location =", "location=", ".submit(", "new Worker(")
	})
}
