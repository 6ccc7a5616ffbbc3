package config

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/weburl"
)

func TestAStepIsFetchedByItsOwnMethodElseTheJobs(t *testing.T) {
	t.Parallel()
	w := mustParse(t, `
method: auto
allow_provider: true
steps:
- {name: plain, type: scrape}
- {name: own, type: scrape, method: http}
- {name: api, type: scrape, method: api}
- {name: json, type: scrape, config: {response: {data_path: a}}}
- {name: acts, type: scrape, config: {actions: [{type: click, selector: a}]}}
- {name: scrolls, type: scrape, config: {infinite_scroll: true}}
- {name: pictured, type: scrape, config: {screenshot: {}}}
- {name: tuned, type: scrape, config: {screenshot: false, wait_until: load}}`)
	fetchers := func(job Job) (all []string) {
		for i := range job.Steps {
			all = append(all, job.Fetcher(i))
		}
		return all
	}
	job := mustFreeze(t, w, Run{})
	assert.Equal(t, []string{"auto", "http", "http", "http", "browser", "browser", "browser", "auto"}, fetchers(job))
	assert.True(t, job.AllowProvider)

	job = mustFreeze(t, w, Run{Options: Options{Method: MethodBrowser}})
	assert.Equal(t, []string{"browser", "http", "http", "http", "browser", "browser", "browser", "browser"}, fetchers(job))
	assert.False(t, job.AllowProvider)
}

func TestASeedKeepsItsRouteOnlyForABrowser(t *testing.T) {
	t.Parallel()
	w := mustParse(t, "base_url: https://a.test/#/home")
	assert.Equal(t, []string{"https://a.test/"}, mustFreeze(t, w, Run{}).Spider.SeedURLs)
	assert.Equal(t, []string{"https://a.test/#/home"}, mustFreeze(t, w, Run{Options: Options{Method: MethodAuto}}).Spider.SeedURLs)
	assert.Equal(t, []string{"https://a.test/#/home"}, mustFreeze(t, w, Run{Options: Options{Method: MethodAuto}, Mode: ModeReextract}).Spider.SeedURLs)
}

func TestARunSwitchesABlockOnAndKeepsItsKeys(t *testing.T) {
	t.Parallel()
	const text = `
method: browser
base_url: a.test
gates: {enabled: false, cookies: {age: 21}, birth_date: 1975-06-30}
browser: {infinite_scroll: {scroll_delay: 0}, screenshot: {enabled: false, full_page: false, path_template: p.png}}`
	assert.NoError(t, checkSchema(t, text))
	assert.NoError(t, checkSchema(t, "gates: true"))
	job := mustFreeze(t, mustParse(t, text), Run{Options: Options{Gates: "true", Browser: `{"screenshot": true}`}})
	assert.Equal(t, Gates{Enabled: true, Cookies: map[string]string{"age": "21"}, BirthDate: "1975-06-30"}, job.Gates)
	assert.Equal(t, time.Date(1975, 6, 30, 0, 0, 0, 0, time.UTC), job.Gates.Birth())
	assert.Equal(t, &Screenshot{Enabled: true, PathTemplate: "p.png"}, job.Browser.Screenshot)
	assert.Equal(t, &InfiniteScroll{Enabled: true, MaxScrolls: 10, NoChangeLimit: 3}, job.Browser.InfiniteScroll)
}

func TestAPictureIsNamedForItsJobAndPage(t *testing.T) {
	t.Parallel()
	job, shot := uuid.New(), &Screenshot{PathTemplate: "shots/{job_id}/{url_hash}.png"}
	name := shot.Name(job, weburl.MustParse("https://a.test/#/a"))
	assert.Regexp(t, `^shots/`+job.String()+`/[0-9a-f]{16}\.png$`, name)
	assert.NotEqual(t, name, shot.Name(job, weburl.MustParse("https://a.test/#/b")))
}
