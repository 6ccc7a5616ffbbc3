package telemetry

import (
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/shared/database"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func read(t *testing.T, from *Telemetry, tenant *uuid.UUID) string {
	t.Helper()
	sheet, err := from.Read(t.Context(), tenant)
	require.NoError(t, err)
	return string(sheet.Text())
}

func TestCountsAddUpAcrossProcessesAndOutlastAnOutage(t *testing.T) {
	t.Parallel()
	db := servertest.Pool(t)
	var counting sync.WaitGroup
	for process := range int64(4) {
		counting.Go(func() {
			p := New(db, process)
			for range 5 {
				p.Record(Requests, 1, "GET", "418")
				p.Record(RequestDuration, 0.25, "GET")
				p.Record(RequestDuration, 100, "GET")
				_ = p.Flush(t.Context()) // on a busy machine it may time out, and the next sends it all
			}
			assert.NoError(t, p.Flush(t.Context()))
		})
	}
	counting.Wait()

	p := New(db, 9)
	p.Record(Requests, 1, "GET", "418")
	_, err := db.Exec(t.Context(), `ALTER TABLE metric_totals RENAME TO away`)
	require.NoError(t, err)
	require.Error(t, p.Flush(t.Context()))
	_, err = db.Exec(t.Context(), `ALTER TABLE away RENAME TO metric_totals`)
	require.NoError(t, err)

	assert.Subset(t, strings.Split(read(t, p, nil), "\n"), []string{
		`http_requests_total{method="GET",status_code="418"} 21`,
		`http_request_duration_seconds_bucket{method="GET",le="0.1"} 0`,
		`http_request_duration_seconds_bucket{method="GET",le="0.25"} 20`,
		`http_request_duration_seconds_bucket{method="GET",le="30"} 20`,
		`http_request_duration_seconds_bucket{method="GET",le="+Inf"} 40`,
		`http_request_duration_seconds_sum{method="GET"} 2005`,
		`http_request_duration_seconds_count{method="GET"} 40`,
	})
}

func TestWebsitesAreBoundedAndATenantSeesOnlyItsOwn(t *testing.T) {
	t.Parallel()
	db, tenant, stranger := servertest.Pool(t), database.DefaultTenant, uuid.New()
	var first, last uuid.UUID
	require.NoError(t, db.QueryRow(t.Context(), `
		WITH made AS (
			INSERT INTO websites (id, tenant_id, name, base_url, base_key, config, status, version, created_at)
			SELECT gen_random_uuid(), $1, 'a "shop" ' || n, '', gen_random_uuid(), '{}', 'active', 1, to_timestamp(n) FROM generate_series(1, $2) n
			RETURNING id, created_at)
		SELECT (SELECT id FROM made ORDER BY created_at LIMIT 1), (SELECT id FROM made ORDER BY created_at DESC LIMIT 1)`, tenant, maxWebsites+1).Scan(&first, &last))
	p := New(db, 1)
	p.Site(tenant, &first).Record(Pages, 2)
	p.Site(tenant, &last).Record(Pages, 3)
	p.Site(tenant, &last).Record(JobDuration, 1, "its_own_name", "scheduled")
	p.Site(tenant, nil).Record(Pages, 10)
	p.Site(stranger, nil).Record(Pages, 20)

	whole := read(t, p, nil)
	assert.Subset(t, strings.Split(whole, "\n"), []string{
		`crawl_pages_total{website_id="` + first.String() + `"} 2`, `crawl_pages_total{website_id="other"} 3`, `crawl_pages_total{website_id=""} 30`,
		`website_info{website_id="` + first.String() + `",name="a \"shop\" 1"} 1`,
	})
	assert.NotRegexp(t, last.String()+"|its_own_name", whole)

	theirs := read(t, p, &stranger)
	assert.Contains(t, theirs, "\ncrawl_pages_total{website_id=\"\"} 20\n")
	assert.Empty(t, regexp.MustCompile(`website_id="[^"]`).FindString(theirs))
	assert.NotContains(t, theirs, Requests.Name)

	_, err := db.Exec(t.Context(), `UPDATE websites SET status = 'deleted' WHERE id = $1`, first)
	require.NoError(t, err)
	assert.NotRegexp(t, first.String(), read(t, p, nil))
}

func TestTheManualListsEveryMetricAndNoOther(t *testing.T) {
	manual, err := os.ReadFile("../../docs/operate/monitoring.md")
	require.NoError(t, err)
	names := func(cell string) string {
		return strings.Join(regexp.MustCompile("`[a-z_]+`").FindAllString(cell, -1), "")
	}
	var listed, defined []string
	for _, row := range regexp.MustCompile(`(?m)^\| (.+) \| (counter|gauge|histogram|summary) \|([^|]*)\|`).FindAllStringSubmatch(string(manual), -1) {
		for name := range strings.SplitSeq(row[1], ", ") {
			listed = append(listed, name+row[2]+names(row[3]))
		}
	}
	for _, m := range catalog {
		line := "`" + m.Name + "`" + m.kind.String()
		for _, l := range m.labels {
			line += "`" + l.name + "`"
		}
		defined = append(defined, line)
	}
	assert.ElementsMatch(t, defined, listed)
}

func TestSettingsNameWhatIsWrong(t *testing.T) {
	const endpoint = "OTEL_EXPORTER_OTLP_ENDPOINT"
	for want, env := range map[string]map[string]string{
		"METRICS_PUSH_INTERVAL: must be": {"METRICS_PUSH_INTERVAL": "15s"},
		endpoint + " is not a URL":       {endpoint: "collector:4318"},
		"not gRPC":                       {endpoint: "http://collector:4317", "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"},
	} {
		_, err := ReadSettings(func(name string) string { return env[name] })
		assert.ErrorContains(t, err, want)
	}
	for _, env := range []map[string]string{{}, {endpoint: "http://collector:4318", "OTEL_SDK_DISABLED": "true"}} {
		settings, err := ReadSettings(func(name string) string { return env[name] })
		require.NoError(t, err)
		assert.False(t, settings.Traces)
	}
}

// BenchmarkPage records what one fetched page does.
func BenchmarkPage(b *testing.B) {
	p, website := New(nil, 1), uuid.New()
	for b.Loop() {
		_, span := p.Span(b.Context(), "url")
		p.Record(Responses, 1, "2xx")
		p.Site(database.DefaultTenant, &website).Record(PageLoad, 0.1)
		p.Site(database.DefaultTenant, &website).Record(ContentSize, 5e4)
		p.Record(ParseDuration, 0.001)
		p.Site(database.DefaultTenant, &website).Record(SuccessRate, 1, "spider")
		span.End()
	}
}
