package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

const withDocuments = `{"documents": true, ` + noRateLimit + `}`

// unvalidated is a site that sends the same bodies each time, and no ETag or Last-Modified.
func unvalidated() site {
	return site{
		"/":     page("Home", "/a", "/twin", "/a.pdf", "/twin.pdf"),
		"/a":    inTurn(with("X-Visit", "first", with("X-Once", "yes", page("A"))), with("X-Visit", "later", page("A"))),
		"/twin": page("A"), "/a.pdf": pdf("file"), "/twin.pdf": pdf("file"),
	}
}

// bodies returns the raw pages and the documents of a crawl of unvalidated, by their paths.
func (a api) bodies(t testing.TB, o *origin, r result) map[string]string {
	got := map[string]string{}
	for _, record := range r.records {
		got[strings.TrimPrefix(record.Url, o.url)] = a.get(t, "/api/v1/pages/"+record.Id+"/raw").body
		for _, d := range record.Documents {
			got["/"+d.Name] = a.get(t, "/api/v1/documents/"+d.GetId()).body
		}
	}
	return got
}

var unvalidatedBodies = map[string]string{
	"/": document("Home", "/a", "/twin", "/a.pdf", "/twin.pdf"), "/a": document("A"), "/twin": document("A"), "/a.pdf": "file", "/twin.pdf": "file",
}

func TestAnUnchangedRerunStoresNoBodyAndKeepsWhatItSaw(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, unvalidated())
		website := s.addWebsite(t, o, withDocuments)
		first, second := s.recrawl(t, website), s.recrawl(t, website)
		require.Len(t, o.got("/twin.pdf"), 2)
		for _, record := range second.records {
			assert.Contains(t, record.StorageUri, first.Id)
			for _, d := range record.Documents {
				assert.Contains(t, d.StorageUri, first.Id)
			}
		}
		assert.Equal(t, unvalidatedBodies, s.bodies(t, o, second))

		again := s.left(t, must(s.jobs.ReextractJob(t.Context(), &trawlv1.ReextractJobRequest{Id: second.Id})).Job.Id)
		assert.ElementsMatch(t, second.titles(), again.titles())
		for job, visit := range map[string]string{first.Id: "first", second.Id: "later", again.Id: "later"} {
			file := s.get(t, "/api/v1/jobs/"+job+"/export?format=warc").body
			assert.ElementsMatch(t, []string{o.url + "/", o.url + "/a", o.url + "/twin"}, warcTargets(t, file))
			assert.Equal(t, 2, strings.Count(file, document("A")))
			assert.Equal(t, 1, strings.Count(file, "X-Visit"))
			assert.Contains(t, file, "X-Visit: "+visit)
			assert.Equal(t, visit == "first", strings.Contains(file, "X-Once"))
		}
	})
}

func TestASharedBodyOutlivesItsFirstJobAndGoesWithItsWebsite(t *testing.T) {
	a := newAging(t, "TRAWL_KEEP_RECORDS_DAYS=10")
	o, mirror := serve(t, unvalidated()), serve(t, unvalidated())
	website := a.addWebsite(t, o, withDocuments)
	old := a.recrawl(t, website)
	objects := a.objects()
	a.pass(9)
	young := a.recrawl(t, website)
	assert.Equal(t, objects, a.objects())
	other := a.recrawl(t, a.addWebsite(t, mirror, withDocuments))

	for range 4 {
		a.pass(1)
	}
	a.get(t, "/api/v1/jobs/"+old.Id+"/pages").is(t, 400, expired)
	assert.Equal(t, unvalidatedBodies, a.bodies(t, o, young))

	a.send(t, "DELETE", "/api/v1/websites/"+website+"?delete_data=true", "").is(t, 200, nil)
	until(t, "the website's objects have gone", func() bool { return !strings.Contains(strings.Join(a.objects(), " "), website) })
	assert.Equal(t, unvalidatedBodies, a.bodies(t, mirror, other))
}

func TestASharedBodyGoesWithTheLastJobToBeDeleted(t *testing.T) {
	a := newAging(t)
	o := serve(t, unvalidated())
	website := a.addWebsite(t, o, withDocuments)
	first, second := a.recrawl(t, website), a.recrawl(t, website)
	a.deleteJob(t, first.Id).is(t, 200, allFreed)
	assert.Equal(t, unvalidatedBodies, a.bodies(t, o, second))

	third := a.recrawl(t, website)
	require.Contains(t, third.titled(t, "Home").StorageUri, first.Id)
	a.deleteJob(t, second.Id).is(t, 200, allFreed)
	assert.Equal(t, unvalidatedBodies, a.bodies(t, o, third))
	assert.Len(t, warcTargets(t, a.get(t, "/api/v1/jobs/"+third.Id+"/export?format=warc").body), 3)

	a.deleteJob(t, third.Id+"?force=true").is(t, 200, allFreed)
	a.requireEmpty()
}

func TestARerunStoresAgainWhatTheArchiveHasLost(t *testing.T) {
	c := newCLI(t)
	_, a := c.up("--allow-net", allowedNet)
	o := serve(t, unvalidated())
	website := a.addWebsite(t, o, withDocuments)
	objects := func() []string { return must(filepath.Glob(filepath.Join(c.data, "archive/*/*/*/*"))) }
	damage := func(path string) error {
		return os.WriteFile(path, make([]byte, must(os.Stat(path)).Size()), 0o600)
	}
	a.recrawl(t, website)
	for _, harm := range []func(string) error{damage, os.Remove} {
		for _, object := range objects() {
			require.NoError(t, harm(object))
		}
		assert.Equal(t, unvalidatedBodies, a.bodies(t, o, a.recrawl(t, website)))
	}
	mended := objects()
	a.recrawl(t, website)
	assert.Equal(t, mended, objects())
}
