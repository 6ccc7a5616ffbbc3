package obstacle_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/functions/internal/html/obstacle"
)

const solver = `<script>(async () => { let n = 0; while (!hex(await crypto.subtle.digest("SHA-256", bytes(seed + n))).startsWith("0000")) n++;
	document.cookie = "pass=" + n; location.reload() })()</script>`

func TestAProofOfWorkOrANoticeToRobotsIsAChallengeThoughItAnswers200(t *testing.T) {
	t.Parallel()
	reasons := "<p>" + strings.Repeat("Scrapers have been wearing this small server out. ", 10) + "</p>"
	assertAll(t, obstacle.Challenge, http.StatusOK, map[string]string{
		"work, in unknown words": `<h1>Hetkinen</h1><p>Tämä kestää vain hetken.</p>` + solver,
		"work, with reasons":     `<h1>Checking your connection</h1>` + reasons + reasons + reasons + solver,
		"work, in a file":        `<title>One moment, please</title><progress></progress><script src="/guard/pow.js"></script>`,
		"a file and reasons":     `<h1>Let us see that you are human</h1>` + reasons + `<script src="/challenge/run.js"></script>`,
		"a nameless file":        `<h1>Wir stellen sicher, dass Sie kein Bot sind</h1><p>Bitte warten.</p>` + app,
		"cookie and reload":      `<p>Please wait…</p><script>document.cookie = "k=" + 7 * 6; location.reload()</script>`,
		"no script":              `<h1>Access denied</h1><p>Our systems have detected automated traffic.</p>`,
		"no heading":             `<p>Your request was blocked. Quote reference 7f3a to our staff.</p>`,
		"in the site's frame":    nav + `<h1>Hold on</h1><p>Your visit looks automated. Turn off your VPN and try again.</p>` + footer,
		"with reasons":           `<h1>Request blocked</h1><p>We think that you are a bot.</p>` + reasons + `<p>Allow cookies and reload.</p>`,
		"French":                 `<h1>Accès refusé</h1><p>Nous avons détecté un trafic inhabituel.</p>`,
		"Spanish":                `<h1>Lo sentimos</h1><p>Creemos que eres un bot. Activa las cookies.</p>`,
		"Russian":                `<h1>Подтвердите, что вы не робот</h1><p>Включите JavaScript.</p>`,
		"Japanese":               `<h1>あなたがロボットではないことを確認しています</h1><p>しばらくお待ちください。</p>`,
	})
}

func TestAShortAgeGateIsOneWhateverItsButton(t *testing.T) {
	t.Parallel()
	gates := map[string]string{"heading and images": `<h1>Age check</h1><a href="/in"><img src="y.png"></a><a href="/out"><img src="n.png"></a>`}
	for _, question := range []string{
		"Are you 21 or older?", "You must be of legal drinking age to enter.", "This website is for people of Legal Drinking Age only.",
		"Sind Sie mindestens 18 Jahre alt?", "Czy masz ukończone 18 lat?", "Вам уже есть 18 лет?", "あなたは20歳以上ですか？",
	} {
		for _, button := range []string{
			`<button>Pour me one</button><button>Not yet</button>`, `<a href="/in"><img src="y.png"></a><img src="n.png">`, `<p><span>Yes</span> <span>No</span></p>`, "",
		} {
			for _, frame := range []string{
				`<img src="logo.png">%`, nav + `<main><h1>Glen Brewing</h1><div>%</div></main>` + footer + app, `<div class="age-gate"><h1>Glen Brewing</h1><div>%</div></div>`,
			} {
				html := strings.Replace(frame, "%", "<h2>"+question+"</h2>"+button, 1)
				gates[html] = html
			}
		}
	}
	assertAll(t, obstacle.Gate, http.StatusOK, gates)
}

func TestAPageAboutWallsOrBehindAnOverlayIsAPage(t *testing.T) {
	t.Parallel()
	const sensor = `<script src="/recaptcha/api.js"></script>`
	assertAll(t, obstacle.None, http.StatusOK, map[string]string{
		"help":               `<h1>Why am I asked whether I am not a robot?</h1><p>We detected unusual traffic. Enable cookies.</p>` + sensor,
		"advice":             `<h1>Ordering</h1><p>If your request was blocked, enable cookies and try again.</p>`,
		"essay":              `<h1>Are you a robot?</h1>` + prose + prose + `<p>Such tests need JavaScript.</p>` + app,
		"long essay":         `<h1>Are you a robot?</h1>` + prose + prose + prose + sensor,
		"post":               `<article><h1>Pardon our interruption</h1><p>A shop said that you were a bot? Reload.</p></article>`,
		"building work":      `<h1>Pardon our interruption</h1><p>The lobby is being painted until May.</p>` + app,
		"manual":             `<h1>Proof of work explained</h1><p>Watch the hashes go by.</p>` + solver,
		"airport":            `<h1>Security check</h1><p>Take laptops out of your bag.</p>` + app,
		"cookie for a zone":  product + `<script>if (!document.cookie) { document.cookie = "tz=1"; location.reload() }</script>`,
		"drinking age":       `<h1>Legal Drinking Age</h1><p>The legal drinking age in Japan is 20.</p>`,
		"bar":                `<h1>The Cellar</h1><p>You must be 21 to enter the bar after nine.</p>`,
		"FAQ":                `<title>Shipping FAQ</title><h2>Are you 21?</h2><p>Then we can ship to you.</p>`,
		"terms":              `<h1>Terms of use</h1><p>You must be 18 to use this site.</p>`,
		"on checks":          `<h1>Age verification</h1><p>Our driver will ask to see a passport or a licence at the door.</p>`,
		"link":               `<h1>Posts</h1><a href="/1">Are you 21 yet?</a>`,
		"overlay with spans": product + `<div class="modal"><p>Are you 21?</p><span>Let me in</span></div>`,
		"styled overlay":     `<div style="position: fixed"><p>Are you 21?</p></div>` + product,
		"named wrapper":      `<div class="has-modal">` + product + overlay + `</div>`,
		"question in prose":  `<p>Are you 21?</p>` + prose,
		"gate that has gone": `<div data-trawl-hidden><p>Are you 21?</p><button>Yes</button></div><p>Tea</p>`,
	})
}

func TestAPlaceholderAmongStandingTextIsPending(t *testing.T) {
	t.Parallel()
	for part, want := range map[string]bool{
		`<table><tr><td>Fetching the timetable...</table>`: true, `<p>Price: <span>Loading</span></p>`: true, `<div>Daten werden geladen …</div>`: true,
		`<div>読み込み中</div>`: true, `<ul aria-busy="true"></ul>`: true, `<div class="card-skeleton"></div>`: true,
		`<h2>Loading</h2>`: false, `<p>Loading bay at the rear.</p>`: false, `<div id="comments"><p>Loading…</p></div>`: false, `<button>Loading…</button>`: false,
		`<p style="display: none">Loading…</p>`: false, `<pre>Loading...</pre>`: false, `<footer>Loading…</footer>`: false, `<p>Loading…</p>` + strings.Repeat(prose, 6): false,
	} {
		assert.Equal(t, want, obstacle.Pending(parse(nav+prose+part+app)), part)
		assert.False(t, obstacle.Pending(parse(nav+prose+part)), "with no script: %s", part)
	}
}

func TestEverydayWordsAndScriptsMakeNoWall(t *testing.T) {
	t.Parallel()
	const analytics = `<script>track(document.cookie, location.href)</script>`
	quiz := `<title>Are you human?</title><nav>` + strings.Repeat(`<a href="/a">Essays</a> `, 20) + `</nav><h1>Are you human?</h1><p>Our spring show opens in May.</p>`
	assertAll(t, obstacle.None, http.StatusOK, map[string]string{
		"customers":  `<h1>Deskly</h1><p>Manage requests from your customers in one place. We use cookies.</p>`,
		"campaigns":  `<h1>Get more traffic from your posts</h1><p>See activity from your team. Refresh at any time.</p>`,
		"cookies":    `<h1>Netly</h1><p>Chart the traffic from your network. We use cookies.</p>`,
		"JavaScript": `<h1>Writely</h1><p>Never sound like a robot.</p><noscript>Enable JavaScript to continue.</noscript>`,
		"a menu":     quiz + analytics,
	})
	assertAll(t, obstacle.Challenge, http.StatusOK, map[string]string{
		"a heading":         `<h1>Access denied</h1><p>We saw odd requests from your network. Allow cookies.</p>`,
		"a remedy":          `<p>There were too many requests from your address. Try again later.</p>`,
		"a menu and a test": quiz + `<div class="g-recaptcha"></div>`,
	})
}
