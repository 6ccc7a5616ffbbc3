package obstacle_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/html/obstacle"
)

const (
	app     = `<script src="/app.js"></script>`
	nav     = `<header><a href="/">Glen Shop</a><nav><a href="/all">All whiskies</a> <a href="/about">About us</a></nav></header>`
	footer  = `<footer>You must be of legal drinking age to buy. <a href="/terms">Terms</a> © Glen Shop</footer>`
	banner  = `<div class="cookie-banner"><p>We use cookies to improve your visit.</p><button>Accept all</button><button>Reject</button></div>`
	overlay = `<div class="age-modal"><h2>Are you <b>21</b> or older?</h2><button>Yes</button><button>No</button></div>`
	product = `<h1>Glen 12</h1><p>Honey and smoke.</p>`
)

var prose = "<p>" + strings.Repeat("The river runs past the mill and on to the sea. ", 8) + "</p>"

func parse(html string) *dom.Tree { return dom.Parse(html, dom.Options{}) }

// served reads html as a function would.
func served(status int, html string) obstacle.Page {
	p := obstacle.Page{Status: status, Tree: parse(html)}
	if status < http.StatusBadRequest {
		p.Text = p.Tree.Text
	}
	return p
}

func assertAll(t *testing.T, want obstacle.Kind, status int, pages map[string]string) {
	t.Helper()
	for name, html := range pages {
		kind, sign := obstacle.Detect(served(status, html))
		assert.Equal(t, want, kind, "%s at %d: %s", name, status, sign)
		assert.Equal(t, kind == obstacle.None, sign == "", name)
	}
}

func options(from, to int, label string) string {
	var b strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&b, "<option>%s%d", label, n)
	}
	return b.String()
}

var shells = map[string]string{
	"empty root":      `<title>Shop</title><div id="root"></div>` + app,
	"custom element":  `<h1>Shop</h1><app-root></app-root>` + app,
	"noscript":        `<noscript>You need to enable JavaScript to run this app.</noscript><div id="x"></div>` + app,
	"loading":         nav + `<main><p>Loading…</p></main>` + footer + app,
	"German loading":  nav + `<h1>Angebote</h1><p>Wird geladen …</p>` + app,
	"empty list":      `<h1>Products</h1><ul class="product-list"></ul>` + app,
	"inline filler":   `<h1>Quotes</h1><div id="q"></div><script>fetch("/q").then(r => r.text()).then(t => q.innerHTML = t)</script>`,
	"document.write":  `<h1>Quotes</h1><script>for (const q of quotes) document.write(q)</script>`,
	"nothing at all":  app,
	"under a banner":  `<div id="app"></div>` + banner + app,
	"spinner in root": `<div id="app"><svg><path d="M0"/></svg></div>` + app,
}

func TestAPageThatItsScriptsHaveYetToFillIsAShell(t *testing.T) {
	t.Parallel()
	assertAll(t, obstacle.Shell, http.StatusOK, shells)
}

func TestNothingRenderedIsAShell(t *testing.T) {
	t.Parallel()
	for name, html := range shells {
		p := served(http.StatusOK, html)
		p.Rendered = true
		kind, _ := obstacle.Detect(p)
		assert.NotEqual(t, obstacle.Shell, kind, name)
	}
}

func TestAnAgeOrConsentWallIsAGate(t *testing.T) {
	t.Parallel()
	gates := map[string]string{
		"overlay on nothing": nav + overlay + footer,
		"overlay on a shell": `<div id="root"></div>` + overlay + app,
		"with small print": `<img src="logo.png"><h1>Welcome to Glen</h1><div><p>You must be of legal drinking age to enter this site.</p>
			<a href="/ok">Enter</a></div><p>By entering you accept our terms. Please drink responsibly.</p>` + banner,
		"form":            `<h1>Age Verification</h1><form method="post"><p>Are you 21 or older?</p><input type="submit" value="I am 21+"></form>`,
		"only the button": `<h1>Glen Distillery</h1><button>I am over 18</button>`,
		"dialog's parts":  `<div role="dialog"><header>Are you over 18?</header><footer><button>Yes</button></footer></div>`,
		"birth date":      `<form><p>Please enter your date of birth</p><input type="date"><button>Enter</button></form>`,
		"long menus": `<form><p>Verify your age</p><select name="year">` + options(1900, 2020, "") + `</select><select name="country">` +
			options(100, 350, "Republic of ") + `</select><button>Submit</button></form>`,
		"consent": `<h1>Before you continue</h1><p>We use cookies and data to deliver our services.</p><ul><li>Track outages<li>Measure audiences</ul>
			<form><button>Reject all</button><button>Accept all</button></form>` + app,
		"German consent": `<h1>Bevor Sie fortfahren</h1><p>Wir benötigen Ihre Zustimmung zu Cookies.</p><button>Alle akzeptieren</button>`,
	}
	for question, yes := range map[string]string{
		"Bist du schon 18 Jahre alt?": "Ja", "Avez-vous l’âge légal pour consommer de l’alcool ?": "Oui", "¿Eres mayor de edad?": "SÍ",
		"Sei maggiorenne?": "Sì, entra", "Ben je 18 jaar of ouder?": "Ja", "Você tem mais de 18 anos?": "Sim", "Apakah Anda berusia 21 tahun?": "Ya",
	} {
		gates[question] = "<h1>" + question + "</h1><button>" + yes + "</button><button>No</button>"
	}
	assertAll(t, obstacle.Gate, http.StatusOK, gates)
}

func TestABotCheckIsAChallengeAtEveryStatusThatItComesWith(t *testing.T) {
	t.Parallel()
	for _, status := range []int{200, 202, 403, 429, 503} {
		assertAll(t, obstacle.Challenge, status, map[string]string{
			"Cloudflare": `<title>Just a moment...</title><div class="main-content"></div><script>window._cf_chl_opt={cType:"managed"}</script>`,
			"Akamai":     `<div id="sec-if-cpt-container"></div>` + app,
			"DataDome":   `<p>Please enable JS</p><script src="https://ct.captcha-delivery.com/c.js"></script>`,
			"PerimeterX": `<div id="px-captcha"></div>` + app,
			"Imperva":    `<script src="/_Incapsula_Resource?SWJIYLWA=1"></script><body></body>`,
			"its frame":  `<iframe src="/_Incapsula_Resource?CWUDNSAI=9">Request unsuccessful. Incapsula incident ID: 1</iframe>`,
			"AWS WAF":    `<script>window.gokuProps = {}</script><div id="challenge-container"></div>`,
			"wait":       `<h1>Checking your browser</h1><script>document.cookie = "ok=1"; location.reload()</script>`,
			"CAPTCHA":    `<form><p>Please verify you are human.</p><div class="g-recaptcha"></div><textarea name="g-recaptcha-response"></textarea></form>`,
		})
	}
	assertAll(t, obstacle.Challenge, http.StatusForbidden, map[string]string{
		"Akamai's refusal": `<TITLE>Access Denied</TITLE><H1>Access Denied</H1>Reference&#32;&#35;18&#46;1`,
		"wording alone":    `<h1>Sorry, you have been blocked</h1>`,
	})
}

func TestAHeaderAloneGivesAChallengeAway(t *testing.T) {
	t.Parallel()
	for _, p := range []obstacle.Page{
		{Status: 403, Header: http.Header{"Cf-Mitigated": {"challenge"}}},
		{Status: 202, Header: http.Header{"X-Amzn-Waf-Action": {"challenge"}}},
		{Status: 405, Header: http.Header{"X-Amzn-Waf-Action": {"captcha"}}},
		{Status: 429, Header: http.Header{"X-Vercel-Mitigated": {"challenge"}}},
		{Status: 403, Header: http.Header{"X-Dd-B": {"1"}}},
	} {
		kind, _ := obstacle.Detect(p)
		assert.Equal(t, obstacle.Challenge, kind, p.Header)
	}
}

func TestWhatOnlyResemblesAnObstacleIsAPage(t *testing.T) {
	t.Parallel()
	assertAll(t, obstacle.None, http.StatusOK, map[string]string{
		"empty":                   "",
		"short":                   product + app,
		"empty root, no script":   `<div id="root"></div><script type="application/ld+json">{}</script>`,
		"empty root, a tracker":   `<div id="root"></div><script src="https://www.googletagmanager.com/gtag/js"></script>`,
		"text beside a root":      prose + `<div id="app"></div><noscript>Please enable JavaScript.</noscript>` + app,
		"remark on scripts":       `<noscript>JavaScript is disabled on your browser.</noscript><h1>No usage of this class</h1>` + app,
		"dotted name":             `<h1>Uses of management.loading.Loader</h1>` + app,
		"gallery":                 `<main><img src="1.jpg"><img src="2.jpg"><img src="3.jpg"></main>` + app,
		"video":                   `<video src="a.mp4"></video>` + banner + app,
		"year in a script":        product + `<script>document.write(new Date().getFullYear())</script>`,
		"banner":                  nav + product + banner + footer + app,
		"banner on a welcome":     `<h1>Welcome to our site</h1>` + banner,
		"banner in the body":      product + `<p>We use cookies.</p><button>Accept</button>`,
		"age overlay":             nav + product + overlay + footer,
		"unnamed age overlay":     prose + `<div><p>Are you 18?</p><button>Yes</button></div>`,
		"age notice and a price":  `<h1>Glen 12</h1><p>£40</p><p>You must be 18 to buy.</p><button>Continue</button>`,
		"age notice and a banner": `<h1>Glen 12</h1><p>You must be 18 to buy.</p>` + banner,
		"age in the footer":       nav + `<p>Your basket is empty.</p><a href="/">Continue</a>` + footer,
		"on drinking ages":        `<h1>Are you 21? The legal drinking age</h1>` + prose + `<a href="/2">Continue</a>`,
		"help page":               `<h1>Who may order?</h1><p>You must be 21.</p><p>Was this helpful?</p><button>Yes</button><button>No</button>`,
		"sign-up":                 `<form><input type="email"><input name="dob"><label>I am over 18</label><button>Continue</button></form>`,
		"age calculator":          `<h1>Days lived</h1><form>Date of birth <input type="date"><button>Calculate</button></form>`,
		"cookie recipe":           `<h1>Oat cookies</h1><p>Bake for ten minutes.</p><a href="/2">Continue</a>`,
		"on CAPTCHAs":             `<article><h1>Are you a robot?</h1><p>Why sites ask.</p><div id="captcha-demo"></div></article>` + app,
		"on Cloudflare":           `<h1>A tip</h1><p>Look for <code>_cf_chl_opt</code> while it is checking your browser.</p>` + app,
		"login":                   `<form><input name="u"><input type="password">Verify you are human<div class="g-recaptcha"></div></form>` + app,
		"contact":                 `<form><textarea></textarea>I'm not a robot<div id="px-captcha"></div></form>` + app,
		"sensors":                 product + `<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script><script src="/_Incapsula_Resource?SWJIYLWA=1"></script>`,
	})
	for _, status := range []int{403, 404, 429, 503} {
		assertAll(t, obstacle.None, status, map[string]string{"plain error": `<h1>` + http.StatusText(status) + `</h1>`, "application": shells["empty root"]})
	}
}

func TestNoMarkupTurnsAPageWithContentIntoAGateOrAShell(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{
		app, nav, footer, banner, overlay, `<div id="root"></div>`, "<div>", "</div>", "</p>", "<form>", "<svg>", "<select>", "<a>", "<main>", "</body>",
		"<noscript>", "<script>", "<title>", "<button>Yes", "Are you 18?", "Loading", "<input type=date>", "<x-y/>", "<", "\xff",
	})
	rapid.Check(t, func(t *rapid.T) {
		kind, sign := obstacle.Detect(served(http.StatusOK, prose+strings.Join(rapid.SliceOf(pieces).Draw(t, "rest"), "")))
		assert.Equal(t, obstacle.None, kind, sign)
	})
}

func TestOnlyCodeThatIsNoTrackerCountsAsScripted(t *testing.T) {
	t.Parallel()
	for html, want := range map[string]bool{
		app: true, `<SCRIPT>go()</SCRIPT>`: true, `<script type="module">import "/a.js"</script>`: true, `<script></script>` + app: true,
		product: false, `<!-- ` + app + ` -->`: false, `<script type="application/json">{}</script>`: false, `<script>gtag("js")</script>`: false,
	} {
		assert.Equal(t, want, obstacle.Scripted(parse(html)), html)
	}
}

func TestGateWordingIsAQuestionAndNotANotice(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{
		"ARE YOU\n21+?": true, "Êtes-vous majeure ?": true, "Before you continue, accept our cookies": true,
		"We use cookies": false, "Aged 18 years in oak": false, "Are you 180 cm tall?": false, "Before you continue, save your work": false,
	} {
		assert.Equal(t, want, obstacle.HasGateWording(text), text)
	}
}

func TestDefaultCookiesAreValidAndGiveTheBirthDate(t *testing.T) {
	t.Parallel()
	values := map[string]string{}
	for _, cookie := range obstacle.DefaultCookies(time.Date(1990, 2, 3, 0, 0, 0, 0, time.UTC)) {
		assert.NoError(t, cookie.Valid())
		values[cookie.Name] = cookie.Value
	}
	assert.Equal(t, "1990-02-03", values["dob"])
}

func BenchmarkDetect(b *testing.B) {
	for name, html := range map[string]string{
		"ordinary":        nav + strings.Repeat(prose, 40) + banner + footer + app,
		"short":           nav + strings.Repeat(prose, 4),
		"short, scripted": nav + strings.Repeat(prose, 4) + app,
		"gate":            nav + overlay + footer + app,
		"1 MB of nesting": app + strings.Repeat("<nav></x>", 1_000_000/9),
	} {
		p := served(http.StatusOK, html)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				obstacle.Detect(p)
			}
		})
	}
}

func TestAPageThatOnlyMovesOnByScriptIsAShellAndThenLeaving(t *testing.T) {
	t.Parallel()
	for html, leaves := range map[string]bool{
		`<p>Redirecting...</p><script>location.href="/p/9"</script>`:                                            true,
		`<p>One moment</p><script>setTimeout(() => window.location.replace("/p"), 1500)</script>`:               true,
		`<p>You are being redirected in <b>3</b></p><script>b.textContent = 2; if (go) location = "/"</script>`: true,
		`<h1>Our shop</h1><script>const location = "Oslo"; map.location = location</script>`:                    false,
		`<h1>Our shop</h1><script>if (location.href == "/") count()</script>`:                                   false,
		`<h1>Done</h1><button>Back</button><script>function back() { location.href = "/" }</script>`:            false,
		prose + `<script>location.href = "/"</script>`:                                                          false,
	} {
		p := served(http.StatusOK, html)
		kind, _ := obstacle.Detect(p)
		assert.Equal(t, leaves, kind == obstacle.Shell, html)
		assert.Equal(t, leaves, obstacle.Progress(p) == obstacle.Leaving, html)
	}
}

func TestARenderedPageIsEmptyOnlyIfItsScriptsWroteNothing(t *testing.T) {
	t.Parallel()
	for html, want := range map[string]obstacle.State{
		`<div id="root"></div>` + app:                              obstacle.Empty,
		nav + `<h1>Shop</h1><div id="root">Loading...</div>` + app: obstacle.Empty,
		`<div id="root"><p>Tea</p></div>` + app:                    obstacle.Shown,
		`<script>document.write("Tea")</script>Tea`:                obstacle.Shown,
		`<div id="root"></div>`:                                    obstacle.Shown,
	} {
		assert.Equal(t, want, obstacle.Progress(served(http.StatusOK, html)), html)
	}
}
