package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestEveryURLOfAListHasItsOwnOutcome(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		dead := serveNothing(t)
		o := serve(t, site{
			"/robots.txt": disallow("/crew"), "/a": page("A", "/unlisted"), "/old": redirect("/a"), "/older": redirect("/a"),
			"/notes.txt": text("High water at six."),
		})
		urls := []string{o.url + "/a", o.url + "/a", o.url + "/old", o.url + "/older", o.url + "/notes.txt", o.url + "/gone", o.url + "/crew", dead.url + "/"}
		r := s.crawl(t, &newJob{Urls: urls})

		assert.Equal(t, urls, each(r.outcomes, (*trawlv1.Outcome).GetUrl))
		assert.Equal(t, []string{
			"stored fetched", "duplicate same_url", "stored fetched", "stored fetched", "stored fetched",
			"failed http_404", "skipped robots_disallowed", "failed connection_error",
		}, each(r.outcomes, fate))
		assert.Equal(t, []string{"url_list", "completed"}, []string{r.JobType, r.status()})
		assert.Empty(t, append(o.got("/unlisted"), o.got("/sitemap")...))
	})
}

func TestAnOpenListEndsOnlyWithItsInput(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, hub(2))
		id := s.start(t, &newJob{Urls: []string{o.url + "/p0"}, InputOpen: true})
		assert.False(t, ended(s.watch(t, id, hasStored(1))))

		last := &trawlv1.AddUrlsRequest{Id: id, Urls: []string{"http://[", o.url + "/p1"}, End: trawlv1.InputEnd_INPUT_END_COMPLETE}
		_, err := s.jobs.AddUrls(t.Context(), last)
		require.NoError(t, err)
		assert.Equal(t, []string{"stored fetched", "failed invalid_url", "stored fetched"}, each(s.finish(t, id).outcomes, fate))

		_, err = s.jobs.AddUrls(t.Context(), last)
		assert.ErrorContains(t, err, "input has ended")
	})
}
