package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/agent"
)

// mcpClient is an agent. Its calls ask for progress.
type mcpClient struct {
	*mcp.ClientSession
	notices *atomic.Int32
}

func connectAgent(t *testing.T, transport mcp.Transport) mcpClient {
	t.Helper()
	notices := new(atomic.Int32)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { notices.Add(1) },
	}).Connect(patiently(t), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { session.Close() })
	return mcpClient{session, notices}
}

func (a api) agent(t *testing.T) mcpClient {
	return connectAgent(t, &mcp.StreamableClientTransport{Endpoint: a.url + agent.Path, HTTPClient: a.client})
}

func stdioAgent(t *testing.T, env []string, flags ...string) mcpClient {
	return connectAgent(t, &mcp.CommandTransport{Command: command(binary(t), env, append([]string{"mcp"}, flags...)...), TerminateDuration: time.Minute})
}

// toolReply has the structured content as its body, and the text that a model sees.
type toolReply struct {
	answer
	shown  string
	failed bool
}

func (c mcpClient) try(t *testing.T, tool, arguments string) toolReply {
	t.Helper()
	params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	params.SetProgressToken(newTenantName())
	result, err := c.CallTool(patiently(t), params)
	require.NoError(t, err)
	return toolReply{answer{body: string(must(json.Marshal(result.StructuredContent)))}, result.Content[0].(*mcp.TextContent).Text, result.IsError}
}

func (c mcpClient) use(t *testing.T, tool, format string, args ...any) toolReply {
	t.Helper()
	reply := c.try(t, tool, fmt.Sprintf(format, args...))
	require.False(t, reply.failed, "%s: %s", tool, reply.shown)
	return reply
}

func (c mcpClient) refused(t *testing.T, why, tool, format string, args ...any) {
	t.Helper()
	reply := c.try(t, tool, fmt.Sprintf(format, args...))
	assert.True(t, reply.failed, "%s: %s", tool, reply.shown)
	assert.Contains(t, reply.shown, why)
}

// crawl returns the job once it has ended.
func (c mcpClient) crawl(t *testing.T, format string, args ...any) toolReply {
	t.Helper()
	job := c.use(t, "crawl", format, args...)
	until(t, "the job has ended", func() bool {
		job = c.use(t, "job", `{"job_id": %q}`, job.text("job_id"))
		return job.at("ended") == true
	})
	return job
}

// toolAttempts is the tenant walk's attempts for each tool, and whether it needs write scope.
var toolAttempts = map[string]struct {
	writes bool
	tries  []attempt
}{
	"fetch": {true, []attempt{{itsOwn, `{"url": "$ELSEWHERE"}`}}},
	"learn": {true, []attempt{{itsOwn, `{"url": "$ELSEWHERE"}`}}},
	"crawl": {true, []attempt{{itsOwn, `{"url": "$ELSEWHERE", "wait_seconds": 0}`}, {unknown, `{"website": "$WEBSITE"}`}, {unknown, `{"resume": "$OPEN"}`},
		{unknown, `{"urls": ["$ELSEWHERE"], "config": "global_config: {headers: {X-Key: '${ENV.$VARIABLE}'}}"}`}}},
	"cancel":   {true, []attempt{{unknown, `{"job_id": "$OPEN"}`}}},
	"read":     {false, []attempt{{unknown, `{"record_id": "$PAGE"}`}}},
	"job":      {false, []attempt{{unknown, `{"job_id": "$JOB"}`}, {unknown, `{"website": "$WEBSITE"}`}}},
	"rows":     {false, []attempt{{unknown, `{"job_id": "$JOB"}`}, {unknown, `{"website": "$WEBSITE"}`}}},
	"changes":  {false, []attempt{{unknown, `{"job_id": "$JOB"}`}, {unknown, `{"website": "$WEBSITE"}`}}},
	"outcomes": {false, []attempt{{unknown, `{"job_id": "$JOB"}`}, {unknown, `{"job_id": "$JOB", "url": "$HOME"}`}}},
	"search":   {false, []attempt{{itsOwn, `{"query": "$MARK"}`}}},
	"websites": {false, []attempt{{itsOwn, `{}`}, {itsOwn, `{"search": "$MARK"}`}}},
}

var fenceCode = regexp.MustCompile(`(content-|the code )[A-Z2-7]{12}`)

// walkTools is the tenant walk's part for MCP.
func walkTools(t *testing.T, caller api, things, nothing estate) {
	c := caller.agent(t)
	tools := each(must(c.ListTools(patiently(t), nil)).Tools, func(tool *mcp.Tool) string { return tool.Name })
	require.ElementsMatch(t, tools, slices.Collect(maps.Keys(toolAttempts)), "every tool needs its attempts")
	for tool, attempts := range toolAttempts {
		for _, try := range attempts.tries {
			elsewhere := serve(t, hub(0)).url
			reply := c.try(t, tool, things.fill(try.request, elsewhere))
			what := fmt.Sprintf("%s %s: %.300s", tool, try.request, reply.shown)
			assert.Equal(t, try.due == unknown, reply.failed, what)
			if try.due == itsOwn {
				assert.Equal(t, reply.shown+reply.body, things.blank(reply.shown+reply.body), what)
				continue
			}
			usual := c.try(t, tool, nothing.fill(try.request, elsewhere))
			assert.Equal(t, fenceCode.ReplaceAllString(nothing.blank(usual.shown), ""), fenceCode.ReplaceAllString(things.blank(reply.shown), ""), what)
		}
	}
}

func TestAReadKeyCanUseOnlyTheToolsThatRead(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	owner, o := s.newTenant(t), serve(t, site{"/": page("Home")})
	things := estate{"$HOME": o.url + "/", "$MARK": "Home", "$VARIABLE": "KEY"}
	things["$WEBSITE"] = owner.post(t, "/api/v1/websites", `{"name": "home", "base_url": %q, "config": {%s}}`, o.url, noRateLimit).createdID(t)
	things["$JOB"] = owner.triggerWebsite(t, things["$WEBSITE"])
	things["$OPEN"], things["$PAGE"] = things["$JOB"], owner.finish(t, things["$JOB"]).titled(t, "Home").Id
	key, untouched := owner.newKey(t, "read"), serve(t, hub(0))
	for _, c := range []mcpClient{s.as(key).agent(t), stdioAgent(t, []string{"TRAWL_API_KEY=" + key}, "--server", s.url)} {
		for _, tool := range must(c.ListTools(patiently(t), nil)).Tools {
			attempts := toolAttempts[tool.Name]
			assert.Equal(t, !attempts.writes, tool.Annotations.ReadOnlyHint, tool.Name)
			for _, try := range attempts.tries {
				if arguments := things.fill(try.request, untouched.url); attempts.writes {
					c.refused(t, "needs a key with write scope", tool.Name, "%s", arguments)
				} else {
					assert.NotEqual(t, 0.0, c.use(t, tool.Name, "%s", arguments).at("count"), "%s %s", tool.Name, arguments)
				}
			}
		}
	}
	assert.Empty(t, untouched.got("/"))
	stdioAgent(t, nil, "--server", s.url).refused(t, "UNAUTHORIZED", "websites", "{}")
}

func TestAnAgentWithAnAdminsKeyRunsNothingThatIgnoresRobots(t *testing.T) {
	t.Parallel()
	admin, o := sharedKeyed(t).newTenant(t), serve(t, hub(0))
	const heedless = `"global_config": {"respect_robots": false}`
	admin.post(t, "/api/v1/websites", `{"name": "own", "base_url": %q, "config": {%s}}`, o.url, heedless).is(t, 201, nil)
	job := admin.post(t, "/api/v1/jobs", `{"input_open": true, %s}`, heedless).createdID(t)
	admin.post(t, "/api/v1/jobs/"+job+"/pause", "").is(t, 200, nil)
	c := admin.agent(t)
	c.refused(t, "an agent cannot", "crawl", `{"website": "own"}`)
	c.refused(t, "an agent cannot", "crawl", `{"resume": %q}`, job)
	assert.Empty(t, o.got("/"))
	admin.cancel(t, job)
}

func TestTheToolsStandBehindTheAPIsGuard(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	who := s.newTenant(t)
	const list = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "websites"}}`
	post := func(a api, body string, header ...string) answer {
		return a.send(t, "POST", agent.Path, body, append(header, "Accept", "application/json, text/event-stream")...)
	}
	assert.Equal(t, 401, post(s.api, list).status)
	assert.Equal(t, 401, s.send(t, "POST", agent.Path+"/trawl.v1.JobService/ListJobs", "{}").status)
	assert.Equal(t, 404, who.send(t, "POST", agent.Path+"/trawl.v1.KeyService/ListKeys", "{}").status)
	assert.Equal(t, 403, post(who.api, list, "Origin", "http://elsewhere.test").status)
	assert.Equal(t, 400, post(who.api, " ["+list+"]").status)
	assert.Equal(t, 413, post(who.api, list+strings.Repeat(" ", 4<<20)).status)

	// Were a call counted twice, a tenant that may make one a second could make none.
	s.limit(t, who, `{"requests_per_second": 1}`)
	first := post(who.api, list, "Host", "trawl.test")
	assert.Contains(t, first.body, `"structuredContent":{"count":0,`)
	assert.Empty(t, first.header.Get("Mcp-Session-Id"))
	until(t, "the rate is refused", func() bool { return post(who.api, list).status == 429 })
}

func TestAnAgentReadsAPageInPartsAndRowsWithEveryDigit(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	who := s.newTenant(t)
	words := numbered("wört", 1500)
	o := serve(t, site{
		"/long": html("<title>Long</title><article><h2>Start</h2><p>" + strings.Join(words, " ") + "</article>"),
		"/list": html(`<ul><li><b>tin</b><i>9007199254740993</i><li><b>jar</b><i>7</i><li><b>box</b><i>12</i></ul>`),
	})
	c := who.agent(t)
	part := c.use(t, "fetch", `{"url": "%s/long"}`, o.url)
	id, whole := part.text("record_id"), part.text("untrusted_content.markdown")
	assert.Contains(t, whole, "## Start")
	assert.LessOrEqual(t, len([]rune(whole)), 8000)
	for part.at("next_offset") != nil {
		part = c.use(t, "read", `{"record_id": %q, "offset": %v, "max_chars": 2000}`, id, part.at("next_offset"))
		whole += part.text("untrusted_content.text")
	}
	assert.Contains(t, whole, strings.Join(words, " "))
	assert.Equal(t, "Long", c.use(t, "read", `{"record_id": %q, "field": "title"}`, id).text("untrusted_content.text"))
	c.refused(t, "http_404", "fetch", `{"url": "%s/gone"}`, o.url)

	learned := c.use(t, "learn", `{"url": "%s/list", "examples": [{"name": "tin", "code": 9007199254740993}]}`, o.url)
	config := learned.text("untrusted_content.config")
	job := c.crawl(t, `{"config": %q}`, config).text("job_id")
	who.post(t, "/api/v1/websites", `{"name": "shelf", "config_text": %q}`, config).is(t, 201, nil)
	c.crawl(t, `{"website": "shelf"}`)
	for _, subject := range []string{`"job_id": "` + job + `"`, `"website": "shelf"`} {
		const query = `{%s, "fields": ["name", "code"], "where": ["code>10"], "sort": "-code", "limit": 1, "cursor": %q}`
		first := c.use(t, "rows", query, subject, "")
		assert.Contains(t, first.shown, `{"name":"tin","code":9007199254740993}`)
		second := c.use(t, "rows", query, subject, first.text("next_cursor"))
		assert.Contains(t, second.shown, `{"name":"box","code":12}`)
		assert.Nil(t, second.at("next_cursor"))
		c.refused(t, "cod", "rows", `{%s, "fields": ["cod"]}`, subject)
	}
	assert.Equal(t, []any{"new", "new", "new"}, c.use(t, "changes", `{"website": "shelf"}`).column("untrusted_content", "change"))
	wire := who.send(t, "POST", agent.Path, `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "rows", "arguments": {"job_id": "`+job+`"}}}`,
		"Accept", "application/json, text/event-stream")
	assert.Contains(t, wire.body, `"code":9007199254740993`, "in the structured content")
}

func TestAJobsRowsHaveTheFieldsOfAllItsStepsByTheConfigsNames(t *testing.T) {
	t.Parallel()
	who := sharedKeyed(t).newTenant(t)
	o := serve(t, site{"/a": html("<title>Shop</title><h2>Kettle</h2>"), "/b": html("<title>About</title><b>Leeds</b>")})
	c := who.agent(t)
	config := fmt.Sprintf(`steps: [{name: a, type: scrape, config: {url: "%s/a"}, selectors: {lang: h2, kind: h2}},
  {name: b, type: scrape, config: {url: "%[1]s/b"}, selectors: {town: b}}]`, o.url)
	job := c.crawl(t, `{"config": %q}`, config).text("job_id")
	rows := c.use(t, "rows", `{"job_id": %q, "fields": ["lang", "town"], "where": ["lang=Kettle"]}`, job)
	assert.Contains(t, rows.shown, `{"lang":"Kettle","town":null}`)
	c.refused(t, "no field", "rows", `{"job_id": %q, "fields": ["harbour"]}`, job)

	hourly := who.post(t, agent.Path+"/trawl.v1.JobService/SubmitSeed", `{"config": %q, "schedule": %q}`, config, `{"cron": "0 * * * *"}`)
	assert.Contains(t, hourly.body, "an agent cannot store a schedule")
}

func TestAnAgentOnAFolderHasNoneOfItsUsersLeave(t *testing.T) {
	user := newCLI(t)
	inside := serveForbidden(t, site{"*": page("Inside")})
	o := serve(t, site{"/": page("Home"), "/private": page("Private"),
		"/robots.txt": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "User-agent: *\nDisallow: /private\n") }})
	user.run(0, "env", "set", "TOKEN", "a-secret-value")
	c := stdioAgent(t, nil, "--data", user.data, "--allow-net", allowedNet)

	c.refused(t, "address_blocked", "fetch", `{"url": %q}`, inside.url)
	c.refused(t, "address_blocked", "learn", `{"url": %q}`, inside.url)
	steps := fmt.Sprintf(`steps: [{name: read, type: scrape, config: {url: %q}, selectors: {title: title}}]`, inside.url)
	for _, arguments := range []string{
		fmt.Sprintf(`{"url": %q}`, inside.url), fmt.Sprintf(`{"urls": [%q]}`, inside.url), fmt.Sprintf(`{"config": %q}`, steps),
		fmt.Sprintf(`{"config": "markdown: true", "url": %q}`, inside.url),
	} {
		assert.Contains(t, c.crawl(t, "%s", arguments).shown, "address_blocked", arguments)
	}
	assert.Empty(t, inside.got("/"))

	c.refused(t, "robots_disallowed", "fetch", `{"url": "%s/private"}`, o.url)
	for _, start := range []string{`"url": "%s/private"`, `"urls": ["%s/private"]`} {
		c.refused(t, "an agent cannot", "crawl", `{`+start+`, "config": "global_config: {respect_robots: false}"}`, o.url)
	}
	assert.Empty(t, o.got("/private"))
	c.refused(t, "limit: must be from 1 to 100", "websites", `{"limit": 101}`)

	const secret = `{"global_config": {"headers": {"X-Key": "${ENV.TOKEN}"}}}`
	for _, config := range []string{secret, strings.ReplaceAll(secret, "ENV", `\u0045NV`),
		`{"variables": {"key": "${ENV.TOKEN}"}, "global_config": {"headers": {"X-Key": "${variables.key}"}}}`} {
		c.refused(t, "cannot use ${ENV.TOKEN}", "crawl", `{"url": %q, "config": %q}`, o.url, config)
		c.refused(t, "cannot use ${ENV.TOKEN}", "crawl", `{"urls": [%q], "config": %q}`, o.url, config)
	}
	c.try(t, "learn", `{"url": "`+o.url+`/?key=${ENV.TOKEN}"}`)
	c.try(t, "fetch", `{"url": "`+o.url+`/?key=${ENV.TOKEN}"}`)
	for _, r := range o.got("/") {
		assert.NotContains(t, r.target+r.header.Get("X-Key"), "a-secret-value")
	}

	file := filepath.Join(user.dir, "stored.json")
	require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, `{"name": "stored", "base_url": %q, %s`, o.url, secret[1:]), 0o600))
	user.run(0, "websites", "create", file)
	c.refused(t, "stand alone", "crawl", `{"website": "stored", "url": %q}`, inside.url)
	assert.Equal(t, 1.0, c.crawl(t, `{"website": "stored"}`).at("records"))
	assert.True(t, slices.ContainsFunc(o.got("/"), func(r request) bool { return r.header.Get("X-Key") == "a-secret-value" }))
}

func TestALongCrawlReturnsItsJobWhichOutlastsTheAgentAsPaused(t *testing.T) {
	user, o := newCLI(t), serve(t, hub(200))
	flags := []string{"--data", user.data, "--allow-net", allowedNet}
	c := stdioAgent(t, nil, flags...)
	job := c.use(t, "crawl", `{"url": %q, "wait_seconds": 1}`, o.url)
	id := job.text("job_id")
	assert.Equal(t, false, job.at("ended"))
	until(t, "progress is reported", func() bool {
		return c.use(t, "job", `{"job_id": %q, "wait_seconds": 1}`, id).at("records") != 0.0 && c.notices.Load() > 0
	})
	require.NoError(t, c.Close(), "it ends with the status 0")

	c = stdioAgent(t, nil, flags...)
	paused := c.use(t, "job", `{"job_id": %q}`, id)
	assert.Equal(t, "paused", paused.at("status"))
	c.use(t, "crawl", `{"resume": %q, "wait_seconds": 0}`, id)
	until(t, "it goes on", func() bool {
		return c.use(t, "job", `{"job_id": %q, "wait_seconds": 1}`, id).at("records") != paused.at("records")
	})
	assert.Equal(t, "cancelled", c.use(t, "cancel", `{"job_id": %q}`, id).at("status"))
}

func TestTheAgentsGuideGoesAsItSays(t *testing.T) {
	newCLI(t).follow("docs/guides/agents.md")
}
