package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestALoopbackServerIsOpenUntilAKeyIsMade(t *testing.T) {
	c := newCLI(t)
	server, open := c.up()
	open.get(t, "/api/v1/jobs").is(t, 200, nil)
	assert.NotContains(t, server.stderr.String(), "TRAWL_API_KEY")

	key := strings.TrimSpace(c.run(0, "keys", "create", "laptop").stdout.String())
	refused := open.get(t, "/api/v1/jobs")
	refused.is(t, 401, map[string]any{"error.code": "UNAUTHORIZED"})
	assert.Contains(t, refused.header.Get("WWW-Authenticate"), "Bearer")
	open.as(key).get(t, "/api/v1/jobs").is(t, 200, nil)
	open.send(t, "GET", "/api/v1/jobs", "", "X-API-Key", key).is(t, 200, nil)

	remote := func(status int, args ...string) *process {
		return startCommand(t, command(binary(t), []string{"TRAWL_SERVER=" + open.url, "TRAWL_API_KEY=" + key}, args...)).exitsWith(t, status)
	}
	assert.Contains(t, remote(0, "tenants", "create", "acme", "--daily-urls", "77").stdout.String(), "77")
	listed := remote(0, "keys", "list").stdout.String()
	assert.Contains(t, listed, "laptop")
	assert.NotContains(t, listed, key)

	assert.Contains(t, remote(1, "keys", "revoke", "laptop").stderr.String(), "the last admin key")
	remote(0, "keys", "revoke", "laptop", "--force")
	open.as(key).get(t, "/api/v1/jobs").is(t, 401, nil)
	refused = open.get(t, "/api/v1/jobs")
	refused.is(t, 401, nil)

	assert.Contains(t, refused.body, "--scope admin")
	key = strings.TrimSpace(c.run(0, "keys", "create", "spare", "--scope", "admin").stdout.String())
	open.as(key).get(t, "/api/v1/keys").is(t, 200, map[string]any{"data.items.1.current": true, "data.items.1.last_admin": true})
}

func TestEveryRPCAndRouteNeedsItsScope(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	who := s.newTenant(t)
	reader, writer := s.as(who.newKey(t, "read")), s.as(who.newKey(t, "write"))
	var (
		public = strings.Fields("GetHealth GetOpenApi GetWorkflowSchema")
		signIn = strings.Fields("Login Refresh Logout")
		admin  = strings.Fields("CreateKey ListKeys RevokeKey CreateTenant ListTenants UpdateTenant GetMetrics")
		reads  = strings.Fields("Get List Search Watch Stream Export Explain Sum Estimate ValidateConfig CreateTicket")
	)
	for _, door := range s.entrances(t) {
		if slices.Contains(public, door.name) {
			assert.Equal(t, 200, s.enter(t, door, "").status, door)
			continue
		}
		assert.Equal(t, 401, s.enter(t, door, "").status, door)
		if slices.Contains(signIn, door.name) {
			continue
		}
		needsAdmin := slices.Contains(admin, door.name)
		onlyReads := slices.ContainsFunc(reads, func(verb string) bool { return strings.HasPrefix(door.name, verb) })
		assert.Equal(t, needsAdmin || !onlyReads, reader.enter(t, door, "").status == 403, "a reader is refused at %s", door)
		assert.Equal(t, needsAdmin, writer.enter(t, door, "").status == 403, "a writer is refused at %s", door)
	}
	assert.Nil(t, who.get(t, "/api/v1/health").at("data.workers"))
	assert.NotNil(t, s.operator.get(t, "/api/v1/health").at("data.workers"))
}

func TestOnlyAnAdminIgnoresRobotsTxt(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	admin := s.newTenant(t)
	writer := s.as(admin.newKey(t, "write"))
	o := serve(t, site{"/robots.txt": text("User-agent: *", "Disallow: /"), "/": page("Closed")})
	const rude = `"global_config": {"respect_robots": false}`
	website, polite := admin.storeWebsite(t, o.url, "{"+rude+"}"), writer.storeWebsite(t, o.url+"/polite", "{}")
	list := admin.post(t, "/api/v1/jobs", `{"input_open": true, %s}`, rude).createdID(t)

	for _, try := range [][2]string{
		{"POST /api/v1/jobs", `{"urls": ["$URL"], ` + rude + `}`},
		{"POST /api/v1/crawl/batch", `{"urls": ["$URL"], ` + rude + `}`},
		{"POST /api/v1/crawl/upload?global_config=%7B%22respect_robots%22:false%7D", `$URL`},
		{"POST /spider/crawl", `{"seed_urls": ["$URL"], ` + rude + `}`},
		{"POST /api/v1/jobs/submit-seed", `{"seed_url": "$URL", "config": {` + rude + `}}`},
		{"POST /api/v1/jobs/submit-seed", `{"seed_url": "$URL", "website_id": "` + polite + `", "schedule": {"every": "14d"}, ` + rude + `}`},
		{"POST /api/v1/preview", `{"website_id": "` + polite + `", ` + rude + `}`},
		{"POST /api/v1/learn", `{"url": "$URL", ` + rude + `}`},
		{"POST /api/v1/point", `{"config_text": "global_config: {respect_robots: false}\nsteps: [{name: a, type: scrape, config: {url: '$URL'}}]"}`},
		{"POST /api/v1/websites", `{"name": "rude", "base_url": "$URL/rude", "config": {` + rude + `}}`},
		{"PUT /api/v1/websites/" + polite, `{"config": {` + rude + `}}`},
		{"PUT /api/v1/websites/" + website, `{"base_url": "$URL/other"}`},
		{"POST /api/v1/jobs/trigger/" + website, ``},
		{"POST /api/v1/jobs/submit", `{"website_ids": ["` + website + `"]}`},
		{"POST /api/v1/jobs/" + list + "/urls", `{"urls": ["$URL"]}`},
		{"POST /api/v1/jobs/" + list + "/retry", ``},
	} {
		method, path, _ := strings.Cut(try[0], " ")
		reply := writer.send(t, method, path, strings.ReplaceAll(try[1], "$URL", o.url))
		assert.Equal(t, 403, reply.status, "%s: %s", try, reply.body)
		assert.Contains(t, reply.body, "respect_robots")
	}
	assert.Empty(t, o.got("/"))
	assert.Equal(t, []string{"Closed"}, admin.finish(t, admin.triggerWebsite(t, website)).titles())
}

func TestASessionIsRefreshedAndEnded(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	who := s.newTenant(t)
	first := s.post(t, "/api/v1/auth/login", `{"api_key": %q}`, who.newKey(t, "read"))
	first.is(t, 200, map[string]any{"data.token_type": "Bearer", "data.expires_in": 3600.0, "data.scope": "read", "data.tenant": who.name})
	refresh := func(session answer) answer {
		return s.post(t, "/api/v1/auth/refresh", `{"refresh_token": %q}`, session.text("data.refresh_token"))
	}
	second := refresh(first)
	refresh(first).is(t, 401, nil)

	user := s.as(second.text("data.access_token"))
	user.get(t, "/api/v1/usage").is(t, 200, map[string]any{"data.name": who.name})
	user.post(t, "/api/v1/jobs", `{"input_open": true}`).is(t, 403, nil)
	user.post(t, "/api/v1/auth/login", "").is(t, 401, nil)

	user.post(t, "/api/v1/auth/logout", "").is(t, 200, nil)
	user.get(t, "/api/v1/usage").is(t, 401, nil)
	s.as(first.text("data.access_token")).get(t, "/api/v1/usage").is(t, 401, nil)
	refresh(second).is(t, 401, nil)
}

func TestRevokingAKeyEndsItsStreams(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	who := s.newTenant(t)
	reader, id := s.as(who.newKey(t, "read")), who.post(t, "/api/v1/jobs", `{"input_open": true}`).createdID(t)
	socket := reader.openSocket(t, id, "?after_id=0")
	socket.next("log")
	stream := must(reader.jobs.WatchJob(patiently(t), &trawlv1.WatchJobRequest{Id: id}))
	defer stream.Close()
	require.True(t, stream.Receive())

	who.send(t, "DELETE", "/api/v1/keys/read", "").is(t, 200, nil)
	socket.rest(websocket.StatusCode(4401))
	for stream.Receive() {
		assert.Equal(t, id, stream.Msg().Job.Id)
	}
	assert.ErrorContains(t, stream.Err(), "unauthenticated")
}

func TestATicketOpensOneSocketOrDownload(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	who := s.newTenant(t)
	reader := s.as(who.newKey(t, "read"))
	r := who.crawl(t, spider(serve(t, site{"/": page("Home")}).url))
	job := "/api/v1/jobs/" + r.Id

	export := reader.ticketed(t, job+"/export?format=jsonl")
	assert.Equal(t, []string{"Home"}, titlesIn(t, s.get(t, export).body))
	assert.Equal(t, document("Home"), s.get(t, reader.ticketed(t, "/api/v1/pages/"+r.records[0].Id+"/raw")).body)
	assert.Contains(t, s.enterSocket(t, reader.ticketed(t, job+"/logs/stream")).body, "Job created")

	_, ticket, _ := strings.Cut(export, "ticket=")
	s.get(t, strings.Replace(export, r.Id, uuid.NewString(), 1)).is(t, 401, nil)
	s.get(t, reader.ticketed(t, job)).is(t, 401, nil)
	s.post(t, who.ticketed(t, job+"/cancel"), "").is(t, 401, nil)
	s.as(ticket).get(t, job+"/export").is(t, 401, nil)

	who.send(t, "DELETE", "/api/v1/keys/read", "").is(t, 200, nil)
	s.get(t, export).is(t, 401, nil)
}

func TestOnlyTheNamedOriginsPagesMayCall(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	who := s.newTenant(t)
	const other = "http://localhost:5174"
	for _, path := range []string{"/api/v1/jobs", "/trawl.v1.JobService/CreateJob"} {
		preflight := func(origin string) answer {
			return s.send(t, "OPTIONS", path, "", "Origin", origin, "Access-Control-Request-Method", "POST",
				"Access-Control-Request-Headers", "authorization,connect-protocol-version,content-type")
		}
		allowed := preflight(frontend)
		allowed.is(t, 204, nil)
		assert.Equal(t, frontend, allowed.header.Get("Access-Control-Allow-Origin"))
		assert.Contains(t, allowed.header.Get("Access-Control-Allow-Headers"), "authorization")
		assert.Empty(t, preflight(other).header.Get("Access-Control-Allow-Origin"))

		// A page must be able to read a refusal too.
		for caller, passes := range map[api]bool{who.api: true, s.api: false} {
			reply := caller.send(t, "POST", path, `{"input_open": true}`, "Origin", frontend)
			assert.Equal(t, passes, reply.status < 300, reply.body)
			assert.Equal(t, frontend, reply.header.Get("Access-Control-Allow-Origin"))
			assert.Contains(t, reply.header.Get("Access-Control-Expose-Headers"), "Retry-After")
		}
		who.send(t, "POST", path, `{"input_open": true}`, "Origin", other).is(t, 403, nil)
	}
	id := who.get(t, "/api/v1/jobs").column("data.items", "id")[0].(string)
	who.cancel(t, id)
	logs := who.ticketed(t, fmt.Sprintf("/api/v1/jobs/%s/logs/stream?after_id=0", id))
	assert.Equal(t, 200, s.enterSocket(t, logs, "Origin", frontend).status)
	assert.Equal(t, 403, s.enterSocket(t, logs, "Origin", other).status)
}
