package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// setEnv stores a value under a new name that ends as given, and returns how a config refers to it.
func (a api) setEnv(t testing.TB, ending, value string) string {
	t.Helper()
	name := "V" + rand.Text() + "_" + ending
	a.send(t, "PUT", "/api/v1/env/"+name, fmt.Sprintf(`{"value": %q}`, value)).is(t, 200, nil)
	return "${ENV." + name + "}"
}

// allShown returns a job's records, raw pages, outcomes, log and errors, as a read key could see them.
func (a api) allShown(t testing.TB, r result) string {
	t.Helper()
	shown := fmt.Sprint(r.Job, r.outcomes)
	for _, path := range []string{"/jobs/" + r.Id + "/export", "/jobs/" + r.Id + "/logs", "/errors?job_id=" + r.Id} {
		got := a.get(t, "/api/v1"+path)
		require.Equal(t, http.StatusOK, got.status, got.body)
		shown += got.body
	}
	for _, record := range r.records {
		shown += strings.ReplaceAll(a.get(t, "/api/v1/pages/"+record.Id+"/raw").body, "\x00", "")
	}
	return shown
}

func TestAnEchoIsHiddenAndCostsThePageNothingElse(t *testing.T) {
	t.Parallel()
	echoing := func(r *http.Request) string {
		key := r.Header.Get("X-Key")
		return `<html lang=en><title>The library opens late</title><meta name=description content="Hours">` +
			"<h1>Hours</h1><p>The library thanks you. You sent <b>" + key[:min(len(key), 4)] + "</b>" + key[min(len(key), 4):] +
			", " + r.Header.Get("X-Pin") + " and " + r.Header.Get("Authorization") + "."
	}
	s, o := sharedEmbedded(t), serve(t, site{
		"/library": func(w http.ResponseWriter, r *http.Request) { html(echoing(r))(w, r) },
		"/utf16": func(w http.ResponseWriter, r *http.Request) {
			body("text/html", must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(echoing(r))))(w, r)
		},
	})
	r := s.finish(t, s.post(t, "/api/v1/jobs", `{"urls": [%q, %q], "markdown": true, "global_config": {"headers": {"X-Key": %q, "X-Pin": %q},
		"authentication": {"type": "basic", "username": %q, "password": %q}}}`, o.url+"/library", o.url+"/utf16",
		s.setEnv(t, "A", "sec-ZQ99-4471 \n"), s.setEnv(t, "B", "x7!q"), s.setEnv(t, "C", "library"), s.setEnv(t, "D", "k7-Qx29")).createdID(t))

	require.Len(t, r.records, 2)
	for _, record := range r.records {
		assert.Equal(t, "The library opens late", record.Title)
		assert.Regexp(t, `The library thanks you\. You sent ~ENV\.\w+~, ~ENV\.\w+~ and Basic ~ENV`, record.ExtractedContent)
		assert.Equal(t, "Hours", record.GetDescription())
		assert.Contains(t, record.GetMarkdown(), "The library thanks you")
	}
	basic := strings.TrimPrefix(o.got("/library")[0].header.Get("Authorization"), "Basic ")
	shown := s.allShown(t, r)
	assert.Contains(t, shown, o.url+"/library")
	for _, secret := range []string{"ZQ99", "x7!q", basic[:12]} {
		assert.NotContains(t, shown, secret)
	}
}

func TestWhatSigningInGaveIsNeverShown(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		given := rand.Text()
		pages := site{
			"/token":           body("application/json", `{"access_token": "`+given+`"}`),
			"/":                page("List", "/a?t="+given, "/lost?t="+given),
			"/a?t=" + given:    with("X-Debug", given, page("For "+given)),
			"/step-sign-in":    with("Set-Cookie", "sessionid="+given+"; Path=/", page("Welcome")),
			"/session":         with("Set-Cookie", "who="+given+"; Path=/", body("application/json", `{}`)),
			"/lost?t=" + given: status(http.StatusForbidden),
		}
		o := serve(t, pages)
		byStep := strings.NewReplacer(`"steps": [`, `"steps": [{"name": "in", "type": "scrape", "method": "http", "config": {"url": "`+o.url+`/step-sign-in",
			"body": {"type": "form", "data": {"password": "k7-Qx29"}}}},`, `"name": "list",`, `"name": "list", "input_from": "in.detail_urls",`)
		for _, config := range []string{
			linkedPages(o.url+"/", "", `"authentication": {"type": "bearer", "refresh_token": "r", "refresh_endpoint": "`+o.url+`/token"},`),
			linkedPages(o.url+"/", "", `"authentication": {"type": "session", "session_config": {"login_url": "`+o.url+`/session",
				"body": {"type": "json", "data": {"password": "k7-Qx29"}}}},`),
			byStep.Replace(linkedPages(o.url+"/", "", "")),
		} {
			r := s.runInline(t, o.url+"/", config)
			require.Len(t, r.records, 1, config)
			assert.Regexp(t, `^For ~ENV\.signin\.[\w.]+~$`, r.records[0].Title)
			assert.NotContains(t, s.allShown(t, r), given, config)
		}
	})
}

func TestAReadKeySeesOnlyAWebhooksOrigin(t *testing.T) {
	t.Parallel()
	s, o := sharedKeyed(t), serveNothing(t)
	who := s.newTenant(t)
	reader, writer := s.as(who.newKey(t, "read")), s.as(who.newKey(t, "write"))
	whole := o.url + "/hooks/s3cret?key=s3cret"
	hook := "/api/v1/webhooks/" + writer.post(t, "/api/v1/webhooks", `{"url": %q}`, whole).createdID(t)
	writer.post(t, hook+"/test", "").is(t, 200, nil)

	writer.get(t, hook).is(t, 200, map[string]any{"data.url": whole})
	reader.get(t, hook).is(t, 200, map[string]any{"data.url": o.url + "/…"})
	for _, path := range []string{"/api/v1/webhooks", hook + "/deliveries"} {
		shown := reader.get(t, path).body
		assert.Contains(t, shown, o.host())
		assert.NotContains(t, shown, "s3cret")
	}
}

func TestAReadKeySeesNoCredentialThatIsWrittenInAConfig(t *testing.T) {
	t.Parallel()
	s, o := sharedKeyed(t), serveNothing(t)
	who := s.newTenant(t)
	reader, writer := s.as(who.newKey(t, "read")), s.as(who.newKey(t, "write"))
	site := "/api/v1/websites/" + writer.storeWebsite(t, o.url,
		`{"spider": {}, "global_config": {"authentication": {"type": "basic", "username": "shop", "password": "s3cret"}}}`)

	for _, path := range []string{"/api/v1/websites", site, site + "/history"} {
		assert.Contains(t, writer.get(t, path).body, "s3cret")
		shown := reader.get(t, path).body
		assert.Contains(t, shown, "~hidden~")
		assert.NotContains(t, shown, "s3cret")
	}
}
