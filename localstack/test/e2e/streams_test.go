package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestTheLogStreamReplaysResumesAndEndsWithTheJob(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		g := newGate()
		o := serve(t, site{"/": g.before(page("Home", numbered("/gone", 20)...))})
		id := s.start(t, spider(o.url))
		await(t, g.reached, "the job to have a history")

		broken := must(s.jobs.StreamLogs(patiently(t), &trawlv1.StreamLogsRequest{Id: id}))
		require.True(t, broken.Receive(), broken.Err())
		lines := []*trawlv1.StreamLogsResponse{broken.Msg()}
		broken.Close()
		resumed := must(s.jobs.StreamLogs(patiently(t), &trawlv1.StreamLogsRequest{Id: id, AfterId: lines[0].Entry.Id}))
		g.open()
		lines = append(lines, drain(t, resumed)...)

		require.Greater(t, len(lines), 20)
		for i, line := range lines {
			assert.EqualValues(t, i+1, line.Entry.Id)
		}
		assert.Equal(t, "completed", s.finish(t, id).status())
		message := func(line *trawlv1.StreamLogsResponse) string { return line.Entry.Message }
		replayed := drain(t, must(s.jobs.StreamLogs(patiently(t), &trawlv1.StreamLogsRequest{Id: id})))
		assert.Equal(t, each(replayed, message), each(lines, message))
	})
}

func TestURLsAreStreamedAsTheyAreCrawled(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		g := newGate()
		o := serve(t, site{"/": page("Home", "/a"), "/a": g.before(page("A", "/b")), "/b": page("B")})
		id := s.start(t, spider(o.url))
		visit := func(m *trawlv1.StreamUrlsResponse) []any { return []any{m.Url, int(m.Depth), m.GetParentUrl()} }
		rest := [][]any{{o.url + "/a", 1, o.url + "/"}, {o.url + "/b", 2, o.url + "/a"}}

		live := must(s.spider.StreamUrls(patiently(t), &trawlv1.StreamUrlsRequest{JobId: id}))
		require.True(t, live.Receive(), live.Err())
		first := live.Msg()
		assert.Equal(t, []any{o.url + "/", 0, ""}, visit(first))
		g.open()
		assert.Equal(t, rest, each(drain(t, live), visit))

		resumed := must(s.spider.StreamUrls(patiently(t), &trawlv1.StreamUrlsRequest{JobId: id, Cursor: first.Cursor}))
		assert.Equal(t, rest, each(drain(t, resumed), visit))
	})
}
