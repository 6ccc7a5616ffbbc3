package e2e

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/servers"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// aging is a Trawl for which days can pass.
type aging struct {
	api
	user   cli
	db     *pgx.Conn
	server *process
}

func newAging(t *testing.T, env ...string) *aging {
	a := &aging{user: newCLI(t)}
	a.user.env = append([]string{"LOG_LEVEL=debug"}, env...)
	a.up()
	lease := must(servers.Join(t.Context(), servers.Options{DataDir: a.user.data, Postgres: true, Redis: true}))
	a.db = must(pgx.Connect(t.Context(), lease.DatabaseURL))
	t.Cleanup(func() { _, _ = a.db.Close(context.Background()), lease.Close() })
	return a
}

// up returns once the round that a server begins with is over.
func (a *aging) up() {
	a.server, a.api = a.user.up("--allow-net", allowedNet)
	must(a.server.says(`did the housekeeping`))
	require.NotContains(a.user.t, a.server.stderr.String(), "could not finish")
}

func (a *aging) pass(days int) {
	a.server.terminate(a.user.t)
	a.server.exitsWith(a.user.t, 0)
	must(a.db.Exec(a.user.t.Context(), fmt.Sprintf(`
		UPDATE jobs SET created_at = created_at - %[1]s, completed_at = completed_at - %[1]s;
		UPDATE errors SET created_at = created_at - %[1]s; UPDATE alerts SET created_at = created_at - %[1]s; UPDATE activity SET slot = slot - %[1]s;
		UPDATE loose_ends SET checked_at = checked_at - %[1]s, unused_since = unused_since - %[1]s; UPDATE strays SET found_at = found_at - %[1]s`,
		fmt.Sprintf("interval '%d days 1 hour'", days))))
	a.up()
}

func (a *aging) count(from string) (n int) {
	require.NoError(a.user.t, a.db.QueryRow(a.user.t.Context(), `SELECT count(*) FROM `+from).Scan(&n))
	return n
}

func (a *aging) objects() []string {
	return must(filepath.Glob(filepath.Join(a.user.data, "archive/*/*/*/*")))
}

var expired = map[string]any{"error.code": "EXPIRED"}

func TestOldLogsAndURLsExpireAndRecordsDoNot(t *testing.T) {
	a := newAging(t)
	o := serve(t, site{
		"/": page("Home", "/a", "/b"), "/a": page("A"), "/b": inTurn(page("B"), status(403), status(403), page("B")),
	})
	website := a.addWebsite(t, o, `{`+noRateLimit+`}`)
	first, second, last := a.recrawl(t, website), a.recrawl(t, website), a.recrawl(t, website)
	a.left(t, must(a.jobs.RetryJob(t.Context(), &trawlv1.RetryJobRequest{Id: last.Id})).Job.Id)
	job := "/api/v1/jobs/" + second.Id
	lasting := func() []any {
		return []any{a.get(t, job+"/export").body, a.get(t, job+"/changes").at("data"), a.get(t, "/api/v1/overview").at("data.attention"), a.objects()}
	}
	before := lasting()

	a.pass(29)
	assert.Contains(t, a.get(t, job+"/logs").body, "Job created")
	assert.NotZero(t, a.count("errors"))
	assert.Zero(t, a.count("activity"))

	a.pass(1)
	assert.Equal(t, []any{"This job's log has expired (TRAWL_KEEP_LOGS_DAYS is 30)"}, a.get(t, job+"/logs").column("data.logs", "message"))
	assert.Zero(t, a.count("errors"))
	assert.Equal(t, "failed http_403", fate(a.why(t, second.Id, o.url+"/b")))

	a.pass(60)
	a.pass(1)
	assert.Equal(t, before, lasting())
	assert.Equal(t, 1, a.count("tasks JOIN jobs ON num = job WHERE family <> '"+last.Id+"'"), "only the failure that the changes need")
	for _, refused := range []answer{a.get(t, job+"/urls"), a.get(t, job+"/why?url="+o.url), a.post(t, job+"/retry", ""), a.post(t, job+"/reextract", "")} {
		refused.is(t, 400, expired)
		assert.Contains(t, refused.body, "TRAWL_KEEP_URLS_DAYS")
	}
	assert.Contains(t, a.user.run(0, "jobs", "show", second.Id).stdout.String(), "completed")
	assert.Contains(t, a.user.run(0, "jobs", "logs", second.Id, "--follow").stdout.String(), "has expired")
	assert.Len(t, titlesIn(t, a.user.run(0, "jobs", "export", second.Id).stdout.String()), 2)
	assert.Contains(t, a.get(t, "/api/v1/pages/"+first.titled(t, "B").Id+"/raw").body, "<title>B")

	again := a.left(t, must(a.jobs.ReextractJob(t.Context(), &trawlv1.ReextractJobRequest{Id: last.Id})).Job.Id)
	assert.ElementsMatch(t, []string{"Home", "A", "B"}, again.titles(), "a website's last crawl keeps its URLs")
	assert.Equal(t, "unchanged", a.recrawl(t, website).titled(t, "A").Change)

	a.send(t, "DELETE", "/api/v1/websites/"+website+"?delete_data=true", "").is(t, 200, nil)
	until(t, "the website's data has gone", func() bool { return a.count("jobs") == 0 })
	assert.Zero(t, a.count("responses"))
}

func TestRecordsExpireWhenAskedAndSpareWhatLaterOnesShare(t *testing.T) {
	a := newAging(t, "TRAWL_KEEP_RECORDS_DAYS=10")
	o := serve(t, site{
		"/": tagged(`"1"`, page("Home", "/news", "/a.pdf", "/b.pdf")), "/news": inTurn(page("Old"), longPage("New")),
		"/a.pdf": tagged(`"a"`, pdf("same")), "/b.pdf": inTurn(pdf("old"), pdf("new")),
	})
	website := a.addWebsite(t, o, `{"documents": true, `+noRateLimit+`}`)
	old := a.recrawl(t, website)
	a.pass(9)
	young := a.recrawl(t, website)
	home := young.titled(t, "Home")
	require.Equal(t, old.titled(t, "Home").StorageUri, home.StorageUri)
	kept := func() []string {
		return each([]string{
			"jobs/" + young.Id + "/export", "pages/" + home.Id + "/raw", "pages/" + young.titled(t, "New").Id + "/raw",
			"documents/" + home.Documents[0].GetId(), "documents/" + home.Documents[1].GetId(),
		}, func(path string) string { return a.get(t, "/api/v1/"+path).body })
	}
	before, objects := kept(), len(a.objects())

	for range 4 {
		a.pass(1)
	}
	assert.Equal(t, before, kept())
	assert.Equal(t, []string{"same", "new"}, before[3:])
	assert.Len(t, a.objects(), objects-2, "the old news and the old b.pdf have gone")
	assert.Zero(t, a.count("versions WHERE title = 'Old'"))
	for _, path := range []string{old.Id + "/pages", old.Id + "/export", old.Id + "/urls", old.Id + "/changes", young.Id + "/changes"} {
		a.get(t, "/api/v1/jobs/"+path).is(t, 400, expired)
	}
	versions := must(a.pages.ListPageVersions(t.Context(), &trawlv1.ListPageVersionsRequest{Id: home.Id}))
	assert.Len(t, versions.Items, 1)
	assert.Nil(t, versions.NextCursor)

	for _, days := range []int{6, 1, 1, 1} {
		a.pass(days)
	}
	for _, table := range []string{"records", "tasks", "versions", "annexes", "responses", "documents", "last_records", "last_responses", "loose_ends", "strays"} {
		assert.Zero(t, a.count(table), table)
	}
	assert.Empty(t, a.objects())
	assert.Equal(t, "new", a.finish(t, a.triggerWebsite(t, website)).titled(t, "Home").Change)
}
