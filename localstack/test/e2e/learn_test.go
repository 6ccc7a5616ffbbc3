package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var ferries = []string{"Avocet", "Bittern", "Curlew", "Dunlin", "Egret", "Fulmar"}

func ferryCards(from, to int) (cards string) {
	for i := from; i < to; i++ {
		cards += fmt.Sprintf(`<li class="ferry"><h2><a href="/ferry/%d">%s</a></h2><span class="fare">€%d.20</span></li>`, i, ferries[i], i+5)
	}
	return `<ul class="ferries">` + cards + `</ul>`
}

// ferrySite lists three ferries on each of two pages. The last one's own page is gone.
func ferrySite() site {
	pages := site{
		"/fleet":     html(`<html lang="en"><title>Fleet</title>` + ferryCards(0, 3) + `<a rel="next" href="/fleet?p=2">Next</a><script src="/stats.js"></script>`),
		"/fleet?p=2": html(`<html lang="en"><title>Fleet</title>` + ferryCards(3, 6)),
	}
	for i, name := range ferries[:5] {
		pages[fmt.Sprint("/ferry/", i)] = html(fmt.Sprintf(`<html lang="en"><title>%s</title><h1>%[1]s</h1><dl><dt>Launched</dt><dd>%d June 1998</dd></dl>`, name, i+13))
	}
	return pages
}

func TestLearningAsksForAFewPagesAndLeavesNothingBehind(t *testing.T) {
	c, o := newCLI(t), serve(t, ferrySite())
	file := filepath.Join(c.dir, "ferries.yaml")
	learned := c.run(0, "learn", o.url+"/fleet", "--examples", c.write("rows.csv", "launched;name;fare\r\n1998-06-14;Bittern;6.2\r\n"), "-o", file, "--rps", "0")
	assert.Regexp(t, `1998-06-15 +Curlew +7.2`, learned.stdout.String())
	assert.ElementsMatch(t, []string{"/fleet", "/fleet?p=2", "/ferry/0", "/ferry/1", "/ferry/2"}, targets(o.got("/f")))
	assert.LessOrEqual(t, len(o.got("/")), 8, "robots.txt is read at most once for each round of requests")
	assert.Equal(t, 0.0, answer{body: c.run(0, "jobs", "list", "--json").stdout.String()}.at("total"))
	require.NoError(t, filepath.WalkDir(c.data, func(path string, _ fs.DirEntry, _ error) error {
		assert.NotContains(t, path, ".warc")
		return nil
	}))

	config, err := os.ReadFile(file)
	require.NoError(t, err)
	missed := c.run(2, "learn", o.url+"/fleet", "--field", "name=Bitern", "--method", "http", "-o", file).stderr.String()
	assert.Regexp(t, `name: "Bitern" is not on .* nearest text is "Bittern"`, missed)
	assert.Contains(t, c.run(1, "learn", o.url+"/nothing", "-o", file).stderr.String(), "404")
	after, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, string(config), string(after))

	other := serve(t, ferrySite())
	rows := c.run(0, "crawl", "--config", file, other.url+"/fleet", "--rows", "--rps", "0").stdout.String()
	assert.Equal(t, len(ferries), strings.Count(rows, "\n"))
	assert.Contains(t, rows, `/ferry/4","launched":"1998-06-17","name":"Egret","fare":9.2`)
	assert.Contains(t, rows, `"launched":null,"name":"Fulmar"`)

	c.run(0, "websites", "create", c.write("daily.yaml", string(config)+"schedule: {cron: '0 3 29 2 *'}\n"), "--name", "ferries")
	assert.Contains(t, c.run(0, "websites", "trigger", "ferries", "--allow-net", allowedNet).stderr.String(), "6 records")
}

func TestLearningObeysTheRulesOfAnyJob(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		pages := ferrySite()
		pages["/robots.txt"], pages["/closed"] = text("User-agent: *", "Disallow: /closed"), pages["/fleet"]
		pages["/huge"] = html(strings.Repeat("<p>A long crossing.</p>", 500_000))
		pages["/app"] = html(`<title>Fleet</title><div id="root"></div><script>root.innerHTML = ` + "`" + ferryCards(0, 4) + "`</script>")
		o, forbidden := serve(t, pages), serveForbidden(t, ferrySite())
		learn := func(url string) answer { return s.post(t, "/api/v1/learn", `{"url": %q, %s}`, url, noRateLimit) }

		learn(o.url+"/fleet").is(t, http.StatusOK, map[string]any{"data.next_url": o.url + "/fleet?p=2", "data.item_count": 3.0})
		assert.Empty(t, o.got("/stats.js"), "a plain page went to a browser")
		for url, reason := range map[string]string{o.url + "/closed": "robots_disallowed", o.url + "/huge": "too_large", forbidden.url + "/fleet": "address_blocked"} {
			assert.Contains(t, learn(url).at("error.message"), reason)
		}
		assert.Empty(t, o.got("/closed"))
		assert.Empty(t, forbidden.got("/"))

		rendered := learn(o.url + "/app")
		assert.Contains(t, rendered.at("data.config"), "method: browser")
		assert.Equal(t, 4.0, rendered.at("data.item_count"))
	})
}

func TestLearningSendsASecretAndNeverShowsIt(t *testing.T) {
	t.Parallel()
	const secret = "hush-7f3a9c1e5b"
	s := sharedSplit(t)
	s.send(t, http.MethodPut, "/api/v1/env/FERRY_KEY", `{"value": "`+secret+`"}`).is(t, http.StatusOK, nil)
	o := serve(t, site{"/": func(w http.ResponseWriter, r *http.Request) {
		html(strings.ReplaceAll(ferryCards(0, 4), "Avocet", "Avocet "+r.Header.Get("X-Key")))(w, r)
	}})
	learned := s.post(t, "/api/v1/learn", `{"url": %q, "text_examples": {"name": "Curlew"}, "global_config": {"headers": {"X-Key": "${ENV.FERRY_KEY}"}}}`, o.url)
	learned.is(t, http.StatusOK, nil)
	assert.Contains(t, learned.body, "Avocet ~ENV.FERRY_KEY~")
	assert.Contains(t, learned.at("data.config"), "${ENV.FERRY_KEY}")
	assert.NotContains(t, learned.body, secret)
	assert.Zero(t, s.count(t, `SELECT count(*) FROM jobs WHERE config->>'base_url' = $1`, o.url+"/"))
}
