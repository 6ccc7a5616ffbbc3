package obstacle

import (
	"net/http"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

const (
	// maxChallengeText is the most that a vendor's page says. One known only by its wording, and
	// served as a success, must be briefer.
	maxChallengeText    = 1200
	maxInterstitialText = 400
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
}

var challengeWording = list(
	"checking your browser|verifying your browser|checking if the site connection|verify you are human|verify you are a human|"+
		"verify that you are human|verify that you are a human|verifying you are human|confirm you are human|confirm you are a human|"+
		"prove you are human|prove you're human|are you a robot|are you a human|are you human|not a robot|not a bot|unusual traffic|"+
		"pardon our interruption|complete the security check|complete the captcha|solve the captcha|you have been blocked|"+
		"enable javascript and cookies to continue|incapsula incident id",
	"dass sie ein mensch sind|kein roboter|browser wird überprüft", "vous êtes humain|vous êtes un humain|pas un robot|vérification de votre navigateur",
	"eres humano|eres un robot|comprobando tu navegador", "essere umano|sei un robot", "een mens bent|geen robot", "é humano|é um robô", "anda manusia|bukan robot",
)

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
	if size(o.text) > maxChallengeText || o.personal {
		return ""
	}
	if name := vendor(page, o); name != "" {
		return "the markup of " + name + "'s bot check"
	}
	if !challengeWording.in(o.title) && !challengeWording.in(o.text) && !challengeWording.in(o.noscript+" ") {
		return ""
	}
	if page.Status >= http.StatusBadRequest || size(o.text) <= maxInterstitialText && o.tests() &&
		!o.has(func(e element) bool { return e.tag == dom.Article }) {
		return "the wording of a bot check and little else"
	}
	return ""
}

func vendor(page Page, o *outline) string {
	for _, v := range vendors {
		for _, mark := range v.marks {
			// A page that shows a mark is about it.
			if strings.Contains(page.Tree.Source(), mark) && !strings.Contains(o.text, fold(mark)) {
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

// tests reports whether the page has the means to test a visitor and send it on.
func (o *outline) tests() bool {
	return o.refresh || o.has(func(e element) bool { return e.named("captcha", "turnstile", "challenge") }) ||
		o.runs(func(s script) bool {
			return mentions(s.src, "captcha", "turnstile", "challenge") ||
				mentions(s.code, "document.cookie", "location.reload", "location.replace", "location.href", "location =", "location=", ".submit(")
		})
}
