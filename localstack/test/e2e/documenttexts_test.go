package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/demo"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func realPDF(title string, lines ...string) http.HandlerFunc {
	return pdf(string(demo.PDF(title, lines...)))
}

func TestTheGuideToDocumentsGoesAsItSays(t *testing.T) {
	newCLI(t).follow("docs/guides/documents.md")
}

func TestATextIsReadOnceAndGoesWithItsLastDocument(t *testing.T) {
	t.Parallel()
	s := own(t, split(1))
	db := must(pgx.Connect(t.Context(), s.postgres.URL()))
	defer db.Close(t.Context())
	ask := func(sql string) (answer string) {
		require.NoError(t, db.QueryRow(t.Context(), sql).Scan(&answer))
		return answer
	}
	const readings = `SELECT coalesce(string_agg(read_at::text, ' ' ORDER BY sha256), '') FROM document_texts`
	o := serve(t, site{
		"/": page("Home", "/a.pdf", "/bad.pdf", "/gone.pdf", "/get"), "/bad.pdf": pdf("%PDF-1.4 cut"),
		"/a.pdf": tagged(`"a"`, realPDF("Fees", "A stall costs 12 a day.")), "/get": tagged(`"b"`, realPDF("Rules", "No dogs.")),
	})
	config := `{"documents": true, ` + noRateLimit + `}`
	website := s.addWebsite(t, o, config)
	check := func(r result, change string) {
		t.Helper()
		home, file := r.titled(t, "Home"), r.titled(t, "Rules")
		assert.Contains(t, home.Documents[0].GetText(), "A stall costs 12 a day.")
		assert.Equal(t, []string{"", "damaged", "not_stored"}, each(home.Documents, (*trawlv1.Document).GetTextReason))
		assert.Contains(t, file.ExtractedContent, "No dogs.")
		assert.Equal(t, []string{change, change}, []string{home.Change, file.Change})
	}

	first := s.recrawl(t, website)
	check(first, "new")
	listed := first.titled(t, "Home").Documents
	assert.Equal(t, listed[0].GetText(), s.get(t, "/api/v1/documents/"+listed[0].GetId()+"?text=true").body)
	s.get(t, "/api/v1/documents/"+listed[1].GetId()+"?text=true").is(t, 404, map[string]any{"error.code": "TEXT_NOT_FOUND"})

	read, other := ask(readings), s.addWebsite(t, o, config)
	check(s.recrawl(t, website), "unchanged")
	check(s.left(t, must(s.jobs.ReextractJob(t.Context(), &trawlv1.ReextractJobRequest{Id: first.Id})).Job.Id), "unchanged")
	check(s.recrawl(t, other), "new")
	assert.Equal(t, read, ask(readings))

	// A failure is not tried again unless it may pass. Neither it nor the text that follows is a change.
	must(db.Exec(t.Context(), `UPDATE document_texts SET (title, plain, markdown, reason, detail, passing) = ('', '', '', 'too_slow', 'slow', false) WHERE title = 'Rules'`))
	unread := s.recrawl(t, website).titled(t, "get")
	assert.Equal(t, []string{"too_slow", "unchanged"}, []string{unread.Documents[0].GetTextReason(), unread.Change})
	must(db.Exec(t.Context(), `UPDATE document_texts SET passing = true WHERE reason = 'too_slow'`))
	check(s.recrawl(t, website), "unchanged")

	for _, c := range [][2]string{{website, "3"}, {other, "0"}} {
		s.send(t, http.MethodDelete, "/api/v1/websites/"+c[0]+"?delete_data=true", "").is(t, 200, nil)
		assert.Equal(t, c[1], ask(`SELECT count(*)::text FROM document_texts`))
	}
}

func TestADetailLinkThatIsAFileGivesItsTextWithoutSecrets(t *testing.T) {
	t.Parallel()
	s, name, value := sharedEmbedded(t), "KEY_"+rand.Text(), rand.Text()
	s.send(t, "PUT", "/api/v1/env/"+name, fmt.Sprintf(`{"value": %q}`, value)).is(t, 200, nil)
	o := serve(t, site{
		"/":    html(`<title>Tenders</title><ul><li><b>T-1</b><a href="/t/1">Open</a></li></ul>`),
		"/t/1": realPDF("Bridge", "Printed for "+value),
	})
	website := s.addWebsite(t, o, `{`+noRateLimit+`, "steps": [
		{"name": "list", "type": "crawl", "config": {"url": "`+o.url+`/", "headers": {"X-Key": "${ENV.`+name+`}"},
			"extraction": {"item_selector": "li", "fields": {"ref": "b", "url": {"selector": "a", "attribute": "href"}}}}},
		{"name": "detail", "type": "scrape", "input_from": "list.detail_urls", "selectors": {"buyer": {"selector": ".buyer", "required": true}}}]}`)

	record := s.recrawl(t, website).titled(t, "Bridge")
	assert.Contains(t, record.Metadata, "T-1")
	assert.Contains(t, record.ExtractedContent, "Printed for ~ENV."+name+"~")
	assert.NotContains(t, record.String(), value)
}

func TestAListReadsItsFilesAndAServerSavesThem(t *testing.T) {
	c := newCLI(t)
	o := serve(t, site{"/a/x.pdf": realPDF("One", "first"), "/b/x.pdf": body("text/html", string(demo.PDF("Two", "second")))})
	s, dir := sharedEmbedded(t), filepath.Join(c.dir, "files")
	r := s.left(t, s.start(t, &newJob{Urls: []string{o.url + "/a/x.pdf", o.url + "/b/x.pdf"}, Markdown: true}))
	assert.Contains(t, r.titled(t, "Two").GetMarkdown(), "second")

	run(t, 0, "jobs", "export", r.Id, "--server", s.url, "--columns", "url", "--format", "csv", "--files", dir)
	saved := each(must(filepath.Glob(dir+"/*/x~*.pdf")), func(name string) string { return string(must(os.ReadFile(name))) })
	assert.ElementsMatch(t, []string{string(demo.PDF("One", "first")), string(demo.PDF("Two", "second"))}, saved)
}

func TestAFilesOutageKeepsItsLastEdition(t *testing.T) {
	t.Parallel()
	var file atomic.Value
	s := sharedEmbedded(t)
	o := serve(t, site{"/": page("Home", "/a.pdf"), "/a.pdf": func(w http.ResponseWriter, r *http.Request) { file.Load().(http.HandlerFunc)(w, r) }})
	website := s.addWebsite(t, o, `{"dedup_ttl": 0, "global_config": {"rate_limit": {"requests_per_second": 0}, "retry": {"max_attempts": 1}}, "steps": [
		{"name": "home", "type": "scrape", "config": {"url": "`+o.url+`/"},
			"selectors": {"title": "title", "documents": {"selector": "a", "attribute": "href", "type": "array"}}}]}`)
	with := func(answer http.HandlerFunc) result {
		file.Store(answer)
		return s.recrawl(t, website)
	}
	with(realPDF("Fees", "A stall costs 12 a day."))

	down := with(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) }).titled(t, "Home")
	assert.Equal(t, []string{"unchanged", "http_500"}, []string{down.Change, down.Documents[0].GetReason()})
	assert.Contains(t, down.Documents[0].GetText(), "costs 12")
	s.get(t, "/api/v1/documents/"+down.Documents[0].GetId()).is(t, 200, nil)

	replaced := with(realPDF("Fees", "A stall costs 15 a day."))
	changes := s.get(t, "/api/v1/jobs/"+replaced.Id+"/changes").body
	assert.Regexp(t, `"removed"[^}]*costs 12`, changes)
	assert.Regexp(t, `"added"[^}]*costs 15`, changes)

	agent := s.agent(t)
	assert.Contains(t, agent.use(t, "read", `{"record_id": %q, "document_url": "%s/a.pdf"}`, replaced.titled(t, "Home").Id, o.url).shown, "costs 15")

	cut := with(pdf("%PDF-1.4 cut short"))
	assert.Contains(t, s.get(t, "/api/v1/jobs/"+cut.Id+"/logs").body, "no text (damaged)")
	assert.Contains(t, agent.use(t, "fetch", `{"url": "%s/a.pdf"}`, o.url).shown, "no_text")
}
