package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const releaseShop = `{"name": "shop", "base_url": "` + releaseURL + `", "config": {` + noRateLimit + `,
	"schedule": {"cron": "0 2 * * 1", "timezone": "Asia/Jakarta", "enabled": false},
	"steps": [
		{"name": "list", "type": "crawl", "method": "http", "config": {"url": "` + releaseURL + `/shop", "headers": {"X-Key": "${ENV.TOKEN}"},
			"extraction": {"item_selector": "a", "fields": {"url": {"selector": "a", "attribute": "href"}}}}},
		{"name": "item", "type": "scrape", "method": "http", "input_from": "list.detail_urls", "selectors": {"title": "h1", "note": "p"}}]}}`

// TestPinRelease is the part of `make pin-release` that has a release store a little of everything,
// and keeps its backup and its replies.
func TestPinRelease(t *testing.T) {
	release := os.Getenv("TRAWL_PIN")
	if release == "" {
		t.Skip("TRAWL_PIN is unset; run `make pin-release`")
	}
	site, dir := serveReleaseSite(t), ownFolder(t)
	trawl := func(args ...string) *process {
		return startCommand(t, command(release, nil, append(args, "--data", filepath.Join(dir, "data"))...))
	}
	a := apiAt(must(trawl("up", "--listen", "127.0.0.1:0", "--allow-net", allowedNet).listening()))
	pin := pinned{Key: strings.TrimSpace(trawl("keys", "create", "ops").exitsWith(t, 0).stdout.String())}
	a = a.as(pin.Key)
	create := func(path, content string) string {
		created := a.send(t, "POST", "/api/v1/"+path, content)
		id, ok := created.at("data.id").(string)
		require.True(t, ok, created.body)
		return id
	}

	a.send(t, "PUT", "/api/v1/env/TOKEN", `{"value": "`+releaseToken+`"}`).is(t, 200, nil)
	pin.Website = create("websites", releaseShop)
	hook := create("webhooks", `{"url": "`+releaseURL+`/hook", "events": ["job.completed"], "website_id": "`+pin.Website+`"}`)
	shop := a.awaitCreated(t, a.post(t, "/api/v1/jobs/trigger/"+pin.Website, `{}`))
	first := a.awaitCreated(t, a.post(t, "/api/v1/jobs", releaseSpider))
	list := a.awaitCreated(t, a.post(t, "/api/v1/jobs", `{"urls": ["%s/shop/2", "%[1]s/late"], %s}`, releaseURL, noRateLimit))
	site.edition.Store(1)
	second := a.awaitCreated(t, a.post(t, "/api/v1/jobs", releaseSpider))
	retry := a.awaitCreated(t, a.post(t, "/api/v1/jobs/"+list+"/retry", `{}`))
	until(t, "the webhook's delivery", func() bool {
		return a.get(t, "/api/v1/webhooks/"+hook+"/deliveries").at("data.items.0.status") == "delivered"
	})

	keep := func(name, path string) {
		path = "/api/v1/" + path
		pin.Replies = append(pin.Replies, pinnedReply{name, path, bodyOf(t, a.get(t, path))})
	}
	for _, job := range [][2]string{{"first spider", first}, {"second spider", second}, {"shop run", shop}} {
		for _, part := range []string{"", "/export", "/urls", "/changes", "/logs"} {
			keep(job[0]+part, "jobs/"+job[1]+part)
		}
	}
	keep("retried list/logs", "jobs/"+list+"/logs")
	keep("retry", "jobs/"+retry)
	for _, record := range append(a.recordsOfJob(t, second), a.recordsOfJob(t, retry)...) {
		keep(record.Title+"/raw", "pages/"+record.Id+"/raw")
		if record.Title == "Price" || record.Title == "Late" {
			keep(record.Title+"/versions", "pages/"+record.Id+"/versions")
		}
		for i, document := range record.Documents {
			keep(fmt.Sprintf("%s/document %d", record.Title, i), "documents/"+document.GetId())
		}
	}
	for _, part := range []string{"", "/export", "/history"} {
		keep("website"+part, "websites/"+pin.Website+part)
	}
	keep("deliveries", "webhooks/"+hook+"/deliveries")
	for _, path := range []string{"schedules", "webhooks", "env", "keys"} {
		keep(path, path)
	}

	trawl("backup", filepath.Join(dir, "backup.zip")).exitsWith(t, 0)
	require.NoError(t, os.MkdirAll(releaseDir, 0o755))
	for name, content := range map[string][]byte{
		"backup.zip":        must(os.ReadFile(filepath.Join(dir, "backup.zip"))),
		"replies.json":      append(must(json.MarshalIndent(pin, "", "\t")), '\n'),
		"migrations.sha256": []byte(strings.Join(migrationSums(), "\n") + "\n"),
	} {
		require.NoError(t, os.WriteFile(inRelease(name), content, 0o644))
	}
}
