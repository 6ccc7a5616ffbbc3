package e2e

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
)

// siteCase is a small site, and what a spider that starts at its home must make of it.
type siteCase struct {
	site site
	// seed and config, if set, replace the home page and the config with no rate limit.
	seed, config string
	// titles is those of all the records.
	titles []string
	// fates is those of some URLs, by path and query.
	fates map[string]string
	// never is the prefixes of what must not be requested.
	never []string
	check func(t *testing.T, o *origin, r result)
}

func crawlSites(t *testing.T, cases map[string]siteCase) {
	forBoth(t, func(t *testing.T, s *stack) {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				o := serve(t, c.site)
				r := s.crawl(t, &newJob{SeedUrls: []string{o.url + cmp.Or(c.seed, "/")}, GlobalConfig: c.config})
				assert.ElementsMatch(t, c.titles, r.titles(), "%v", r.fates(o))
				assert.Subset(t, r.fates(o), c.fates)
				for _, prefix := range c.never {
					assert.Empty(t, targets(o.got(prefix)))
				}
				if c.check != nil {
					c.check(t, o, r)
				}
			})
		}
	})
}

// requested checks the number of requests whose targets start with prefix.
func requested(prefix string, times int) func(*testing.T, *origin, result) {
	return func(t *testing.T, o *origin, _ result) { assert.Len(t, targets(o.got(prefix)), times) }
}
