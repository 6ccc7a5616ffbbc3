package rank

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
)

func TestEachStrategyOrdersLinksBehindTheSeeds(t *testing.T) {
	t.Parallel()
	type link struct {
		path, text string
		depth      int
	}
	for strategy, inOrder := range map[string][]link{
		config.BreadthFirst: {{"/a/b/c", "", 1}, {"/prices", "", 2}},
		config.DepthFirst:   {{"/a", "", 9}, {"/prices", "", 1}},
		config.BestFirst: {
			{"/caf%C3%A9/prices", "", 9}, {"/prices", "Prices", 9}, {"/a", "CAFÉ", 2}, {"/prices", "", 3},
			{"/about", "", 1}, {"/about/team", "", 1}, {"/about?a=1&b=2&c=3&d=4&e=5&f=6", "", 1}, {"/a", "", 2},
		},
	} {
		ranker, ranks := New(&config.Spider{Strategy: strategy, Query: "Café, prices!"}), []float32{Seed}
		for _, l := range inOrder {
			ranks = append(ranks, ranker.Page(weburl.MustParse("https://a.test"+l.path), l.text, l.depth))
		}
		assert.IsIncreasing(t, ranks, strategy)
	}
}

func TestASitemapWaitsForThePagesOfTheLastOne(t *testing.T) {
	t.Parallel()
	listed := weburl.MustParse("https://a.test/a/b/c?d=1&e=2&f=3&g=4")
	for _, strategy := range []string{config.BreadthFirst, config.DepthFirst, config.BestFirst} {
		ranker := New(&config.Spider{Strategy: strategy})
		assert.Less(t, ranker.Page(listed, "", 1), ranker.Sitemap(), strategy)
	}
}
