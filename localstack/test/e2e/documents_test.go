package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func pdf(content string) http.HandlerFunc { return body("application/pdf", content) }

func (r result) titled(t testing.TB, title string) *trawlv1.Page {
	t.Helper()
	at := slices.Index(r.titles(), title)
	require.GreaterOrEqual(t, at, 0, "no record has the title %q among %q", title, r.titles())
	return r.records[at]
}

func TestDocumentsAreStoredOnceAndTheirFailuresListed(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		report := strings.Repeat("%PDF report ", 1<<20) // over the limit of a page
		o := serve(t, site{
			"/robots.txt": text("User-agent: *", "Disallow: /closed"),
			"/":           page("Home", "/report.pdf", "/gone.pdf", "/closed.pdf", "/flaky.pdf", "/other", "/get?id=1"),
			"/other":      page("Other", "/report.pdf"),
			"/report.pdf": pdf(report),
			"/flaky.pdf":  inTurn(status(http.StatusServiceUnavailable), pdf("at last")),
			"/get?id=1":   with("Content-Disposition", `attachment; filename="prices.csv"`, body("text/csv", "a,b")),
		})
		r := s.left(t, s.start(t, &newJob{SeedUrls: []string{o.url}, Documents: true}))

		listed := r.titled(t, "Home").Documents
		assert.Equal(t, []string{"report.pdf ", "gone.pdf http_404", "closed.pdf robots_disallowed", "flaky.pdf "},
			each(listed, func(d *trawlv1.Document) string { return d.Name + " " + d.GetReason() }))
		assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(report))), listed[0].Sha256)
		assert.Equal(t, listed[0].GetId(), r.titled(t, "Other").Documents[0].GetId())
		assert.Len(t, s.get(t, "/api/v1/documents/"+listed[0].GetId()).body, len(report))
		assert.Equal(t, "a,b", s.get(t, "/api/v1/documents/"+r.titled(t, "prices.csv").Documents[0].GetId()).body)
		assert.Len(t, o.got("/report.pdf"), 1)
		assert.Len(t, o.got("/get"), 1)

		assert.Equal(t, "failed http_404", fate(s.why(t, r.Id, o.url+"/gone.pdf")))
		assert.Contains(t, s.get(t, "/api/v1/jobs/"+r.Id+"/logs?level=WARNING").body, "Documents that could not be stored: 1")
		retry := s.left(t, must(s.jobs.RetryJob(t.Context(), &trawlv1.RetryJobRequest{Id: r.Id})).Job.Id)
		assert.Equal(t, []string{"Home"}, retry.titles())
		assert.Len(t, o.got("/gone.pdf"), 2)
	})
}

func TestAFileReplacedBehindAnUnchangedPageIsAChange(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{
			"/":      tagged(`"home"`, page("Home", "/a.pdf", "/get")),
			"/a.pdf": inTurn(tagged(`"1"`, pdf("one")), tagged(`"1"`, pdf("one")), tagged(`"2"`, pdf("two"))),
			"/get":   tagged(`"file"`, pdf("file")),
		})
		website := s.addWebsite(t, o, `{"documents": true, `+noRateLimit+`}`)
		first, second, third := s.recrawl(t, website), s.recrawl(t, website), s.recrawl(t, website)

		for _, title := range []string{"Home", "get"} {
			assert.Equal(t, "unchanged", second.titled(t, title).Change)
			assert.Equal(t, first.titled(t, title).Documents[0].StorageUri, second.titled(t, title).Documents[0].StorageUri)
		}
		assert.Equal(t, "stored not_modified", third.fates(o)["/"])
		assert.Equal(t, "changed", third.titled(t, "Home").Change)
		assert.Len(t, o.got("/get"), 3)

		before := len(o.got("/"))
		again := s.left(t, must(s.jobs.ReextractJob(t.Context(), &trawlv1.ReextractJobRequest{Id: first.Id})).Job.Id)
		assert.Equal(t, first.titled(t, "Home").Documents[0].Sha256, again.titled(t, "Home").Documents[0].Sha256)
		assert.Len(t, o.got("/"), before)
	})
}

func TestReextractionKeepsTheDocumentsThatOneRunAskedFor(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": page("Home", "/a.pdf"), "/a.pdf": pdf("one")})
		website := s.addWebsite(t, o, `{`+noRateLimit+`}`)
		first := s.left(t, must(s.jobs.SubmitJobs(t.Context(), &trawlv1.SubmitJobsRequest{WebsiteIds: []string{website}, Documents: true})).Jobs[0].Id)

		again := s.left(t, must(s.jobs.ReextractJob(t.Context(), &trawlv1.ReextractJobRequest{Id: first.Id})).Job.Id)
		assert.Equal(t, []string{"a.pdf"}, each(again.titled(t, "Home").Documents, (*trawlv1.Document).GetName))
	})
}

func TestACancelEndsAStalledDownload(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		began, left := make(chan struct{}), make(chan struct{})
		o := serve(t, site{"/": page("Home", "/a.pdf"), "/a.pdf": func(w http.ResponseWriter, r *http.Request) {
			_, _ = w.Write([]byte("%PDF"))
			_ = http.NewResponseController(w).Flush()
			close(began)
			<-r.Context().Done()
			close(left)
		}})
		id := s.start(t, &newJob{SeedUrls: []string{o.url}, Documents: true,
			GlobalConfig: `{"rate_limit": {"requests_per_second": 0}, "timeout": {"http_request": 600}}`})
		await(t, began, "the download")
		s.cancel(t, id)
		await(t, left, "the download to be dropped")
		r := s.left(t, id)
		assert.Equal(t, "cancelled", r.status())
		assert.Empty(t, r.records)
	})
}
