package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestJobsCommandsLookIntoAJobAndSteerIt(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		jobs := func(status int, args ...string) string {
			p := run(t, status, append([]string{"jobs", "--server", s.url}, args...)...)
			return p.stdout.String() + p.stderr.String()
		}
		o := serve(t, site{"/robots.txt": disallow("/crew"), "/": page("Home", "/gone", "/crew")})
		done := s.crawl(t, spider(o.url)).Id
		assert.Contains(t, jobs(0, "list", "--limit", "1000"), done[:8])
		assert.Equal(t, "completed", answer{body: jobs(0, "show", done, "--json")}.at("status"))
		assert.Contains(t, jobs(0, "urls", done, "--state", "failed"), o.url+"/gone")
		assert.Contains(t, jobs(0, "why", done, o.url+"/crew"), "Disallow: /crew")
		assert.Contains(t, jobs(0, "logs", done), o.url+"/gone")
		assert.Equal(t, []string{"Home"}, titlesIn(t, jobs(0, "export", done)))

		open := s.start(t, &newJob{InputOpen: true})
		assert.Contains(t, jobs(0, "pause", open), "paused")
		assert.Regexp(t, "pending|running", jobs(0, "resume", open))
		assert.Contains(t, jobs(0, "cancel", open), "cancelled")
		assert.Contains(t, jobs(1, "cancel", open), "already cancelled")
	})
}
