package e2e

import (
	"fmt"
	"image/png"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// scrapeInBrowser runs one browser step on a URL, with more keys for the step's config.
func (a api) scrapeInBrowser(t testing.TB, url, config string) result {
	t.Helper()
	return a.runInline(t, url, fmt.Sprintf(`{%s, "steps": [
		{"name": "page", "type": "scrape", "method": "browser", "config": {%s}, "selectors": {"title": "h1"}}]}`, noRateLimit, config))
}

func TestABrowserObeysRobotsAndTheRateAtEveryHop(t *testing.T) {
	t.Parallel()
	o := serve(t, site{
		"/robots.txt": disallow("/crew"),
		"/":           shell("Home", "/a", "/crew", "/door", "/moving"),
		"/a":          redirect("/b"), "/b": redirect("/c"), "/c": redirect("/d"), "/d": redirect("/e"), "/e": shell("E"),
		"/door":   redirect("/crew/mess"),
		"/moving": app(`location = "/crew/bridge"`),
	})
	r := sharedEmbedded(t).crawl(t, &newJob{SeedUrls: []string{o.url}, Method: "browser", GlobalConfig: "{}"})
	assert.ElementsMatch(t, []string{"Home", "E"}, r.titles())
	const barred = "skipped robots_disallowed"
	assert.Subset(t, r.fates(o), map[string]string{"/a": "stored rendered", "/crew": barred, "/door": barred, "/moving": barred})
	assert.Empty(t, targets(o.got("/crew")))
	assertPace(t, navigations(o.got("/")), 500*time.Millisecond)
}

func TestAURLThatTurnsOutToBeADownloadIsADocument(t *testing.T) {
	t.Parallel()
	s, report := sharedEmbedded(t), strings.Repeat("%PDF report ", 20_000)
	o := serve(t, site{
		"/export": with("Content-Disposition", `attachment; filename="prices.csv"`, body("text/csv", "a,b")),
		"/latest": redirect("/report"), "/report": pdf(report),
	})
	job := inBrowser(o.url+"/export", o.url+"/latest")
	job.Documents = true
	r := s.left(t, s.start(t, job))
	for title, content := range map[string]string{"prices.csv": "a,b", "report": report} {
		documents := r.titled(t, title).Documents
		require.Len(t, documents, 1)
		assert.Equal(t, content, s.get(t, "/api/v1/documents/"+documents[0].GetId()).body)
	}
	assert.Len(t, o.got("/export"), 1)
	assert.Len(t, o.got("/report"), 2, "a body of no stated length is fetched again, to be sure that it is whole")
}

func TestAnActionThatLeadsToADownloadGivesADocument(t *testing.T) {
	t.Parallel()
	o := serve(t, site{"/": body("text/html", `<h1>Report</h1><a href="/report">Get it</a>`), "/report": pdf("%PDF report")})
	r := sharedEmbedded(t).scrapeInBrowser(t, o.url, `"actions": [{"type": "click", "selector": "a"}]`)
	require.Len(t, r.titled(t, "report").Documents, 1)
}

func TestRoutesAfterAHashArePagesAndAnchorsAreNot(t *testing.T) {
	t.Parallel()
	o := serve(t, site{"/": app(`
		onhashchange = () => {
			document.title = "At " + (location.hash || "home")
			root.innerHTML = "<p>" + document.title + "</p>" + ["#/tea", "#!/cups", "#top"].map(to => "<a href='" + to + "'>go</a>").join(" ")
		}
		onhashchange()`)})
	r := sharedEmbedded(t).crawl(t, &newJob{SeedUrls: []string{o.url}, Method: "browser"})
	assert.ElementsMatch(t, []string{"At home", "At #/tea", "At #!/cups"}, r.titles())
	assert.Equal(t, o.url+"/#/tea", r.titled(t, "At #/tea").Url)
}

func TestAScreenshotIsAPNGOfTheWholePage(t *testing.T) {
	t.Parallel()
	s := sharedSplit(t)
	o := serve(t, site{"/": html(`<!doctype html><body style="margin: 0; background: #0f0"><h1 style="margin: 0; height: 900px">Tall</h1>`)})
	record := s.scrapeInBrowser(t, o.url, `"viewport": {"width": 400, "height": 300}, "screenshot": {"full_page": true}`).titled(t, "Tall")

	download := s.get(t, "/api/v1/documents/"+record.GetScreenshot().GetId())
	assert.Equal(t, "image/png", download.header.Get("Content-Type"))
	picture, err := png.Decode(strings.NewReader(download.body))
	require.NoError(t, err)
	assert.Equal(t, "(400,900)", picture.Bounds().Size().String())
	red, green, _, _ := picture.At(200, 800).RGBA()
	assert.Equal(t, []uint32{0, 0xffff}, []uint32{red, green})
}

func TestNoCookieOrStoragePassesBetweenJobs(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	o := serve(t, site{
		"/": with("Set-Cookie", "served=1; Max-Age=600", app(`
			document.cookie = "scripted=1; max-age=600"
			localStorage.kept = "stored"
			document.title = "Home"
			root.innerHTML = "<p>Welcome <a href='/pockets'>in</a>"`)),
		"/pockets": app(`document.title = root.textContent = "Holds " + document.cookie.split("; ").sort() + " and " + localStorage.length`),
	})
	first := s.crawl(t, &newJob{SeedUrls: []string{o.url}, Method: "browser"})
	require.Len(t, first.records, 2)
	assert.Contains(t, first.records[1].Title, "Holds scripted=1,served=1", "within a job they last")

	assert.Equal(t, []string{"Holds and 0"}, s.crawl(t, inBrowser(o.url+"/pockets")).titles())
	assert.Empty(t, o.got("/pockets")[1].header.Get("Cookie"))
}

func TestNothingThatAPageLoadsReachesAnAddressOutsideAllowNet(t *testing.T) {
	t.Parallel()
	s, anything := sharedEmbedded(t), site{"*": page("Inside")}
	allowed, forbidden := serve(t, anything), serveForbidden(t, anything)
	reach := func(target *origin) *origin {
		return serve(t, site{"/door": redirect(target.url + "/navigation"), "/hop": redirect(target.url + "/redirect"), "/": app(fmt.Sprintf(`
			const to = %q
			const settled = target => new Promise(done => { target.onload = target.onerror = done })
			const add = (tag, src) => settled(root.appendChild(Object.assign(document.createElement(tag), {src})))
			Promise.allSettled([
				fetch(to + "/fetch", {mode: "no-cors"}), fetch("/hop", {mode: "no-cors"}),
				add("img", to + "/image"), add("script", to + "/script"), add("iframe", to + "/frame"),
				settled(new WebSocket(to.replace("http", "ws") + "/socket")),
			]).then(() => root.insertAdjacentHTML("beforeend", "<h1>Tried</h1>"))`, target.url))})
	}
	const config = `"images_enabled": true, "actions": [{"type": "wait", "selector": "h1", "timeout": 60000}]`

	assert.Equal(t, []string{"Tried"}, s.scrapeInBrowser(t, reach(allowed).url, config).titles())
	assert.Subset(t, targets(allowed.got("/")), []string{"/fetch", "/redirect", "/image", "/script", "/frame", "/socket"})

	o := reach(forbidden)
	assert.Equal(t, []string{"Tried"}, s.scrapeInBrowser(t, o.url, config).titles())
	const blocked = "failed address_blocked"
	assert.Equal(t, []string{blocked, blocked}, each(s.crawl(t, inBrowser(forbidden.url, o.url+"/door")).outcomes, fate))
	assert.Empty(t, targets(forbidden.got("/")))
}

// chromiumPath returns the program that Trawl finds on this machine, by watching it load a page.
func chromiumPath(t *testing.T) string {
	s, g := sharedEmbedded(t), newGate()
	id := s.start(t, patientList(serve(t, hub(0).gated(g, "/")).url))
	await(t, g.reached, "a browser to start")
	browsers := s.server.browsers(t)
	g.open()
	s.finish(t, id)
	require.NotEmpty(t, browsers)
	program, _, _ := strings.Cut(browsers[0].args, " --")
	return program
}

func TestARemoteBrowserStandsInForTheLocalOne(t *testing.T) {
	c := newCLI(t)
	remote := startCommand(t, command(chromiumPath(t), nil, "--headless", "--no-sandbox", "--remote-debugging-port=0",
		"--user-data-dir="+filepath.Join(c.dir, "profile"), "--disable-background-networking", "--disable-component-update", "--no-first-run",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*"))
	endpoint, err := remote.says(`listening on (ws://\S+)\n`)
	require.NoError(t, err)
	defer func() {
		// Its children would write to the profile while that is being removed.
		children := remote.descendants(t)
		assert.NoError(t, syscall.Kill(-remote.cmd.Process.Pid, syscall.SIGKILL))
		awaitGone(t, children)
	}()

	c.env = []string{"BROWSER_CDP_URL=" + endpoint}
	g := newGate()
	o := serve(t, shells(2).gated(g, "/p1"))
	p := c.start("crawl", "--method", "browser", "--rps", "0", o.url)
	await(t, g.reached, "the crawl to be under way")
	assert.Empty(t, p.browsers(t))
	g.open()
	assert.ElementsMatch(t, titlesOf(2), titlesIn(t, p.exitsWith(t, 0).stdout.String()))
	remote.staysUp(t)
}
