package controlplane

import (
	"context"
	"encoding/json"
	"flag"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/access/guard"
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/localstack/test/servertest/frontiertest"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/secrets"
	"github.com/trawl/trawl/shared/spend"
)

var update = flag.Bool("update", false, "rewrite the golden files in testdata")

func TestMain(m *testing.M) { servertest.Main(m) }

// The options of a request, as members of a JSON object.
const (
	fetchOptions = `"method": "auto", "gates": {"enabled": true, "birth_date": "1990-02-03"}`
	globalOption = `"global_config": {"rate_limit": {"requests_per_second": 7}, "headers": {"X-Run": "${metadata.run}"}}`
	jobOptions   = fetchOptions + `, ` + globalOption + `, "priority": 3, "metadata": {"run": "r1"}, "max_pages": 9,
		"browser": {"wait_until": "load"}, "allow_provider": true, "markdown": true`
	listOptions   = jobOptions + `, "follow_redirects": false, "documents": true, "force": true`
	spiderOptions = `"max_depth": 2, "include": ["/a/*"], "exclude": ["*.pdf"], "subtree": true, "allowed_hosts": ["*.b.test"],
		"strategy": "best_first", "query": "tea", "sitemaps": true`
)

const (
	stepsConfig = `{"base_url": "https://a.test", "variables": {"q": "tea"}, "global_config": {"retry": {"max_attempts": 2}},
		"steps": [{"name": "page", "type": "scrape", "config": {"url": "${variables.seed_url}?q=${variables.q}"}, "selectors": {"title": "h1"}}]}`
	spiderConfig = `{"base_url": "https://a.test", "documents": true, "dedup": {"store_near_duplicates": false}, "budget": {"per_job_usd": 2},
		"spider": {"max_pages": 70, "follow_redirects": false, ` + spiderOptions + `}}`
)

// plane is a control plane with no workers, which keeps a copy of each job as it was first committed.
type plane struct {
	*testing.T
	server *Server
	db     *pgxpool.Pool
	url    string
}

func newPlane(t *testing.T) plane {
	t.Parallel()
	db, log := servertest.Pool(t), slog.New(slog.DiscardHandler)
	folder, err := archive.NewFolder(t.TempDir())
	require.NoError(t, err)
	front := frontiertest.Server(t, db, log)
	server := New(Config{DB: db, Frontier: front.Jobs, Redis: front.Redis, Spend: spend.New(db), Telemetry: front.Telemetry,
		Archive: folder, Secrets: secrets.New(db, "a key for these tests"), Log: log})
	listener := httptest.NewServer(guarded(server.services(t.Context()), guard.Local))
	t.Cleanup(listener.Close)
	p := plane{t, server, db, listener.URL}
	p.exec(`CREATE TABLE frozen (num serial, id uuid, job jsonb);
		CREATE FUNCTION keep_frozen() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN
			INSERT INTO frozen (id, job) SELECT NEW.id, jsonb_build_object(
				'config', NEW.config, 'type', NEW.job_type, 'priority', NEW.priority, 'seed_url', NEW.seed_url,
				'metadata', NEW.metadata::text, 'variables', NEW.variables::text,
				'series', CASE WHEN NEW.website_id IS NULL THEN NEW.series END,
				'input_open', (SELECT input_until IS NOT NULL FROM jobs WHERE num = NEW.num),
				'urls', ARRAY(SELECT url FROM tasks WHERE id >> 32 = NEW.num ORDER BY url),
				'named_hosts', ARRAY(SELECT hostname FROM named_hosts WHERE job = NEW.num ORDER BY hostname));
			RETURN NULL;
		END$$;
		CREATE CONSTRAINT TRIGGER keep_frozen AFTER INSERT ON jobs INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION keep_frozen()`)
	return p
}

func (p plane) exec(sql string) {
	p.Helper()
	_, err := p.db.Exec(p.Context(), sql)
	require.NoError(p, err)
}

func (p plane) text(sql string) (text string) {
	p.Helper()
	require.NoError(p, p.db.QueryRow(p.Context(), sql).Scan(&text))
	return text
}

func (p plane) post(ctx context.Context, path, body string) string {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url+path, strings.NewReader(body))
	if err != nil {
		return err.Error()
	}
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return err.Error()
	}
	defer res.Body.Close()
	reply, _ := io.ReadAll(res.Body)
	return string(reply)
}

func (p plane) website(name, config string) string {
	reply := p.post(p.Context(), "/api/v1/websites", `{"name": "`+name+`", "base_url": "https://a.test/`+name+`", "config": `+
		strings.Replace(config, `"base_url": "https://a.test",`, "", 1)+`}`)
	var created struct{ Data struct{ ID string } }
	require.NoError(p, json.Unmarshal([]byte(reply), &created))
	require.NotEmpty(p, created.Data.ID, reply)
	return created.Data.ID
}

// pin compares the job that run makes with its golden file, and returns the job's id. run is stopped once there is
// a job, which no worker would ever end.
func (p plane) pin(name string, run func(context.Context) string) (id string) {
	p.Helper()
	const count = `SELECT count(*)::text FROM frozen`
	before, ended := p.text(count), make(chan string, 1)
	ctx, stop := context.WithTimeout(p.Context(), time.Minute)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { ended <- run(ctx) })
	for p.text(count) == before {
		select {
		case reply := <-ended:
			require.NotEqual(p, before, p.text(count), "%s made no job: %s", name, reply)
		case <-time.After(5 * time.Millisecond):
		}
	}
	select {
	case <-ended:
	case <-time.After(500 * time.Millisecond):
	}
	golden(p.T, name, p.text(`SELECT job::text FROM frozen ORDER BY num DESC LIMIT 1`))
	return p.text(`SELECT id::text FROM frozen ORDER BY num DESC LIMIT 1`)
}

func (p plane) pinPost(name, path, body string) (id string) {
	p.Helper()
	return p.pin(name, func(ctx context.Context) string { return p.post(ctx, path, body) })
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".json")
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(strings.TrimSpace(got)+"\n"), 0o600))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.JSONEq(t, string(want), got, name)
}

func TestARequestWithNoConfigFreezesAsItAlwaysHas(t *testing.T) {
	p := newPlane(t)
	const seeds, urls = `"seed_urls": ["A.test/a/#/route", "b.test"]`, `"urls": ["a.test/1#/route", "https://A.test/2"]`
	p.pinPost("spider-bare", "/api/v1/jobs", `{`+seeds+`}`)
	p.pinPost("spider-depth", "/api/v1/jobs", `{`+seeds+`, "max_depth": 0, "metadata": {"unused": 1}}`)
	p.pinPost("spider-full", "/api/v1/jobs", `{`+seeds+`, `+listOptions+`, `+spiderOptions+`}`)
	p.pinPost("list-bare", "/api/v1/jobs", `{`+urls+`}`)
	p.pinPost("list-hosts", "/api/v1/jobs", `{"urls": ["a.test", "b.test"]}`)
	p.pinPost("list-open", "/api/v1/jobs", `{`+urls+`, "input_open": true}`)
	p.pinPost("list-full", "/api/v1/jobs", `{`+urls+`, `+listOptions+`}`)
	p.pinPost("crawl-bare", "/spider/crawl", `{`+seeds+`}`)
	p.pinPost("crawl-full", "/spider/crawl", `{`+seeds+`, "follow_redirects": false, `+jobOptions+`, `+spiderOptions+`}`)
	p.pinPost("batch-bare", "/api/v1/crawl/batch", `{"urls": ["a.test/1", "ftp://a.test"]}`)
	p.pinPost("batch-full", "/api/v1/crawl/batch", `{`+urls+`, `+listOptions+`}`)
	p.pinPost("fetch-bare", "/api/v1/crawl", `{"url": "a.test/1#/route"}`)
	p.pinPost("fetch-full", "/api/v1/crawl", `{"url": "a.test/1#/route", "markdown": true, `+fetchOptions+`}`)

	var options map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(`{`+listOptions+`}`), &options))
	query := url.Values{}
	for name, value := range options {
		query.Set(name, strings.Trim(string(value), `"`))
	}
	query.Set("global_config", `{"rate_limit": {"requests_per_second": 7}}`) // an upload has no one origin to send headers to
	p.pinPost("upload-bare", "/api/v1/crawl/upload", "https://a.test/1\n")
	p.pinPost("upload-full", "/api/v1/crawl/upload?"+query.Encode(), "https://a.test/1\n")
}

func TestARunOfAConfigFreezesAsItAlwaysHas(t *testing.T) {
	p := newPlane(t)
	steps, spider := p.website("steps", stepsConfig), p.website("spider", spiderConfig)
	const seed = `"seed_url": "b.test/start", "variables": {"q": "pot"}`
	p.pinPost("seed-bare", "/api/v1/jobs/submit-seed", `{"config": `+stepsConfig+`}`)
	p.pinPost("seed-list", "/api/v1/jobs/submit-seed", `{"config": {"urls": ["a.test/1"]}}`)
	p.pinPost("seed-website", "/api/v1/jobs/submit-seed", `{"website_id": "`+steps+`", `+seed+`}`)
	p.pinPost("seed-full", "/api/v1/jobs/submit-seed", `{"config": `+spiderConfig+`, "force": true, `+seed+`, `+jobOptions+`}`)
	p.pinPost("submit-bare", "/api/v1/jobs/submit", `{"website_ids": ["`+steps+`"]}`)
	p.pinPost("submit-full", "/api/v1/jobs/submit", `{"website_ids": ["`+steps+`"], "priority": 0, "force": true, "markdown": true}`)
	p.pinPost("trigger-bare", "/api/v1/jobs/trigger/"+spider, "")
	p.pinPost("trigger-full", "/api/v1/jobs/trigger/"+steps, `{"priority": 2, "variables": {"q": "pot"}, "force": true, "markdown": true}`)
	p.pinPost("preview-bare", "/api/v1/preview", `{"website_id": "`+steps+`"}`)
	p.pinPost("preview-full", "/api/v1/preview", `{"config": `+stepsConfig+`, "global_config": {"timeout": {"http_request": 5}}, `+seed+`, `+fetchOptions+`}`)
}

func TestEveryCallGivesItsOptionsToItsJob(t *testing.T) {
	p := newPlane(t)
	const list = `{"urls": ["a.test/1"]}`
	site := p.website("list", list)
	const always = fetchOptions + `, ` + globalOption + `, "metadata": {"run": "r1"}, "browser": {"wait_until": "load"},
		"allow_provider": true, "follow_redirects": false`
	p.pinPost("options-crawl", "/spider/crawl", `{"seed_urls": ["a.test"], `+listOptions+`}`)
	p.pinPost("options-fetch", "/api/v1/crawl", `{"url": "a.test/1", "documents": true, "markdown": true, `+always+`}`)
	p.pinPost("options-preview", "/api/v1/preview", `{"website_id": "`+site+`", `+always+`}`)
	// These three make the very same job.
	const all = listOptions + `, "variables": {"q": "pot"}`
	p.pinPost("options-website", "/api/v1/jobs/submit-seed", `{"website_id": "`+site+`", `+all+`}`)
	p.pinPost("options-website", "/api/v1/jobs/submit", `{"website_ids": ["`+site+`"], `+all+`}`)
	p.pinPost("options-website", "/api/v1/jobs/trigger/"+site, `{`+all+`}`)
}

func TestAChildFreezesAsItAlwaysHas(t *testing.T) {
	p := newPlane(t)
	steps := p.website("steps", stepsConfig)
	for name, parent := range map[string][2]string{
		"batch":   {"/api/v1/crawl/batch", `{"urls": ["a.test/1"], ` + listOptions + `}`},
		"website": {"/api/v1/jobs/submit", `{"website_ids": ["` + steps + `"]}`},
	} {
		job := "/api/v1/jobs/" + p.pinPost("parent-"+name, parent[0], parent[1])
		p.exec(`UPDATE jobs SET status = 'completed', completed_at = now(), open_tasks = 0 WHERE completed_at IS NULL;
			UPDATE tasks SET state = 'failed', reason = 'timeout'`)
		p.pinPost("retry-bare-"+name, job+"/retry", "")
		p.exec(`UPDATE jobs SET status = 'completed', completed_at = now(), open_tasks = 0 WHERE completed_at IS NULL`)
		p.pinPost("retry-full-"+name, job+"/retry", `{"reasons": ["timeout"], "markdown": true}`)
		p.pinPost("reextract-bare-"+name, job+"/reextract", "")
		p.pinPost("reextract-markdown-"+name, job+"/reextract", `{"markdown": true}`)
		p.pinPost("reextract-config-"+name, job+"/reextract", `{"config": `+stepsConfig+`}`)
	}
}

func TestAScheduledRunFreezesAsItAlwaysHas(t *testing.T) {
	const hourly = `"schedule": {"cron": "0 * * * *"}`
	for name, seed := range map[string]string{
		"website":   "",
		"seed-bare": `{"config": ` + stepsConfig + `, ` + hourly + `}`,
		"seed-full": `{"config": ` + spiderConfig + `, "seed_url": "b.test", "variables": {"q": "pot"}, "force": true, ` + hourly + `, ` + jobOptions + `}`,
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlane(t)
			setClock := func(hour string) {
				p.exec(`CREATE OR REPLACE FUNCTION schedule_clock() RETURNS timestamptz LANGUAGE sql AS $$SELECT '2040-06-01 ` + hour + `Z'::timestamptz$$`)
			}
			setClock("08:30")
			if seed == "" {
				p.website("steps", `{`+hourly+`, `+stepsConfig[1:])
			} else {
				require.Contains(t, p.post(t.Context(), "/api/v1/jobs/submit-seed", seed), `"success":true`)
				p.exec(`UPDATE jobs SET status = 'completed', completed_at = now(), open_tasks = 0; UPDATE schedules SET next_run_at = '2040-06-01 10:00Z'`)
			}
			golden(t, "schedule-"+name, p.text(`SELECT (request::jsonb - 'website')::text FROM schedules`))
			setClock("10:00")
			p.pin("tick-"+name, func(ctx context.Context) string {
				p.server.scheduler.Run(ctx)
				return "the scheduler stopped"
			})
		})
	}
}

func TestTheCatalogsListsFreezeAsTheyAlwaysHave(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"bare": `{"base_url": "https://a.test", "discovery": {"type": "products", "keywords": ["tea"]}}`,
		"full": `{"base_url": "https://a.test", "method": "auto", "allow_provider": true, "markdown": true, "documents": true,
			"gates": {"enabled": true, "birth_date": "1990-02-03", "cookies": {"age": "ok"}}, "budget": {"per_job_usd": 2},
			"global_config": {"headers": {"Authorization": "secret"}, "rate_limit": {"requests_per_second": 7}},
			"discovery": {"type": "products", "keywords": ["tea"], "results_per_search": 2, "exclude_domains": ["b.test"]}}`,
	} {
		var faults fault.List
		flow := config.ParseWorkflow([]byte(text), "", &faults)
		job := flow.Job(config.Run{}, &faults)
		require.Empty(t, faults)
		frozen, err := json.Marshal(map[string]any{"follow_up": job.FollowUp(), "keywords": flow.KeywordJob(), "found_site": job.FoundSite()})
		require.NoError(t, err)
		golden(t, "catalog-"+name, string(frozen))
	}
}

func TestAWrongRequestIsRefusedAsItAlwaysWas(t *testing.T) {
	p := newPlane(t)
	steps := p.website("steps", stepsConfig)
	const wrong = `"priority": 11, "max_pages": 0, "metadata": [1]`
	const worse = `"method": "chrome", "gates": {"birth_date": "soon"}, "global_config": {"retri": 1}, "allow_provider": true`
	for name, call := range map[string][2]string{
		"nothing":      {"/api/v1/jobs", `{"subtree": true}`},
		"spider":       {"/api/v1/jobs", `{"seed_urls": ["ftp://a.test"], "urls": ["a.test"], "max_depth": -1, "include": ["a"], ` + wrong + `, ` + worse + `}`},
		"list":         {"/api/v1/jobs", `{"urls": ["ftp://a.test"], ` + spiderOptions + `, ` + wrong + `, ` + worse + `}`},
		"source":       {"/api/v1/jobs", `{"urls": ["a.test"], "source": {"object": "a"}, "priority": 11}`},
		"source-table": {"/api/v1/jobs", `{"source": {"mysql": {"connection": "shop", "table": "urls"}}}`},
		"unset":        {"/api/v1/jobs", `{"urls": ["a.test"], ` + globalOption + `}`},
		"crawl":        {"/spider/crawl", `{"seed_urls": ["a.test"], ` + wrong + `}`},
		"batch":        {"/api/v1/crawl/batch", `{"urls": ["a.test"], ` + worse + `}`},
		"fetch":        {"/api/v1/crawl", `{"method": "chrome"}`},
		"fetch-url":    {"/api/v1/crawl", `{"url": "ftp://a.test"}`},
		"fetch-unset":  {"/api/v1/crawl", `{"url": "a.test", "gates": {"enabled": true, "cookies": {"a": "${ENV.UNSET}"}}}`},
		"seed":         {"/api/v1/jobs/submit-seed", `{` + wrong + `}`},
		"seed-options": {"/api/v1/jobs/submit-seed", `{"config": ` + spiderConfig + `, ` + worse + `}`},
		"submit":       {"/api/v1/jobs/submit", `{"priority": 11}`},
		"submit-gone":  {"/api/v1/jobs/submit", `{"website_ids": ["` + steps + `", "gone"]}`},
		"trigger":      {"/api/v1/jobs/trigger/" + steps, `{"variables": [1]}`},
		"preview":      {"/api/v1/preview", `{}`},
	} {
		var reply struct {
			Error struct {
				Code    string
				Details struct{ Faults []fault.Fault }
			}
		}
		require.NoError(t, json.Unmarshal([]byte(p.post(t.Context(), call[0], call[1])), &reply), name)
		faults := map[string]string{"(code)": reply.Error.Code}
		for _, f := range reply.Error.Details.Faults {
			faults[f.Path] += f.Message
		}
		text, err := json.Marshal(faults)
		require.NoError(t, err)
		golden(t, "refused-"+name, string(text))
	}
	assert.Equal(t, "0", p.text(`SELECT count(*)::text FROM frozen`))
}
