package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/gen/trawl/v1/trawlv1connect"
)

func (a api) addWebsite(t testing.TB, o *origin, config string) string {
	t.Helper()
	res, err := trawlv1connect.NewWebsiteServiceClient(http.DefaultClient, a.url).
		CreateWebsite(t.Context(), &trawlv1.CreateWebsiteRequest{Name: rand.Text(), BaseUrl: o.url, Config: config})
	require.NoError(t, err)
	return res.Website.Id
}

func (a api) recrawl(t testing.TB, id string) result {
	t.Helper()
	res, err := a.jobs.SubmitJobs(t.Context(), &trawlv1.SubmitJobsRequest{WebsiteIds: []string{id}})
	require.NoError(t, err)
	return a.left(t, res.Jobs[0].Id)
}

// tagged answers 304 to a request that has its ETag.
func tagged(etag string, reply http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("ETag", etag); r.Header.Get("If-None-Match") == etag {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		reply(w, r)
	}
}

func TestAPageThatIsNotModifiedStillYieldsItsRecordAndLinks(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{
			"/": tagged(`"1"`, page("Home", "/moved", "/new")), "/moved": redirect("/a"), "/a": tagged(`"2"`, page("A")),
			"/new": inTurn(tagged(`"3"`, page("Before")), tagged(`"4"`, page("After"))),
		})
		website := s.addWebsite(t, o, `{`+noRateLimit+`}`)
		s.recrawl(t, website)
		r := s.recrawl(t, website)

		assert.ElementsMatch(t, []string{"Home unchanged 200", "A unchanged 200", "After changed 200"},
			each(r.records, func(p *trawlv1.Page) string { return fmt.Sprint(p.Title, " ", p.Change, " ", p.HttpStatus) }))
		assert.Subset(t, r.fates(o), map[string]string{"/": "stored not_modified", "/moved": "stored not_modified", "/new": "stored fetched"})
		assert.Empty(t, o.got("/moved")[1].header.Get("If-None-Match"))
	})
}

func TestReuseAndReextractionMakeNoRequest(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": page("List", "/moved"), "/moved": redirect("/a"), "/a": page("A")})
		website := s.addWebsite(t, o, linkedPages(o.url+"/", "", ""))
		s.recrawl(t, website)
		r := s.recrawl(t, website)
		assert.Equal(t, map[string]string{"/": "stored listed", "/moved": "stored reused"}, r.fates(o))
		assert.Len(t, o.got("/a"), 1)

		before := len(o.got("/"))
		r = s.left(t, must(s.jobs.ReextractJob(t.Context(), &trawlv1.ReextractJobRequest{Id: r.Id})).Job.Id)
		assert.Equal(t, map[string]string{"/": "stored reextracted", "/moved": "stored reextracted"}, r.fates(o))
		assert.Equal(t, []string{o.url + "/a"}, each(r.records, (*trawlv1.Page).GetFinalUrl))
		assert.Len(t, o.got("/"), before)
	})
}
