package read

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/shared/config"
)

func TestXRobotsTagBindsOnlyTheCrawlersThatItAddresses(t *testing.T) {
	t.Parallel()
	for lines, noFollow := range map[string]bool{
		"":                                   false,
		"noindex":                            false,
		"NoIndex , NOFOLLOW":                 true,
		"none":                               true,
		"Trawl: nofollow":                    true,
		"otherbot: nofollow":                 false,
		"otherbot: noindex, nofollow":        false,
		"otherbot: noindex, trawl: nofollow": true,
		"otherbot: noindex\nnofollow":        true,
		"max-image-preview: none":            false,
		"max-snippet: 20, nofollow":          true,

		"unavailable_after: Friday, 25 Jun 2010 15:00:00 GMT, nofollow": true,
		"otherbot: unavailable_after: 2010-06-25, nofollow":             false,
	} {
		assert.Equal(t, noFollow, headerForbids(http.Header{"X-Robots-Tag": strings.Split(lines, "\n")}, "nofollow"), lines)
	}
}

func TestAJobThatIgnoresRobotsFollowsEveryLink(t *testing.T) {
	t.Parallel()
	for _, obeys := range []bool{true, false} {
		job := &config.Job{Global: config.Global{RespectRobots: obeys}}
		assert.Equal(t, obeys, linksOf(&page.Page{NoFollow: true, Links: []page.Link{{}}}, nil, job)[0].NoFollow)
		assert.Equal(t, obeys, linksOf(&page.Page{Links: []page.Link{{NoFollow: true}}}, nil, job)[0].NoFollow)
		assert.Equal(t, obeys, linksOf(&page.Page{Links: []page.Link{{}}}, http.Header{"X-Robots-Tag": {"none"}}, job)[0].NoFollow)
	}
}
