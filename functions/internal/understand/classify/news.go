package classify

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/weburl"
)

var (
	// blogEngines leaves out WordPress, on which many newspapers run.
	blogEngines = []string{"blogger", "ghost", "hugo", "jekyll", "hexo", "eleventy", "pelican", "typepad", "substack"}
	mastheads   = []string{"news", "times", "daily", "herald", "tribune", "gazette", "zeitung", "nachrichten", "berita", "noticias", "diario"}
	// desks are the sections that a newspaper's menu has.
	desks = []string{
		"politics", "world", "opinion", "sport", "sports", "weather", "obituaries", "local", "economy", "entertainment", "crime",
		"politik", "wirtschaft", "meinung", "ausland", "nasional", "internasional", "ekonomi", "olahraga",
		"politique", "monde", "économie", "société", "política", "internacional", "economía", "deportes", "opinión", //nolint:misspell // Spanish
	}
)

// newsOrBlog goes by the first rule that applies, from what an article says it is to what its site
// looks like. One with no sign of a newsroom is a blog post.
func newsOrBlog(tree *dom.Tree, facts *meta.Facts, u weburl.URL, isDated bool) insight.Class {
	isNews, isBlog := hasType(facts, newsTypes...), hasType(facts, "BlogPosting")
	if isNews == isBlog {
		isNews, isBlog = hasWord(folders(u), newsFolders), hasWord(folders(u), []string{"blog", "blogs", "weblog"})
	}
	if isNews == isBlog {
		isBlog = strings.HasPrefix(u.Hostname(), "blog.") || hasWord(facts.Generator, blogEngines)
		isNews = !isBlog && (strings.HasPrefix(u.Hostname(), "news.") || hasWord(facts.OG["site_name"], mastheads) ||
			hasNewsroom(tree) || isReport(tree, facts, isDated))
	}
	if isNews {
		return insight.ClassNews
	}
	return insight.ClassBlog
}

// hasNewsroom reports whether a page has a newspaper's sections in its menu.
func hasNewsroom(tree *dom.Tree) bool {
	const menuNodes, leastDesks = 1500, 3
	found := map[string]bool{}
	for id := range dom.ID(min(len(tree.Nodes), menuNodes)) {
		if tree.Nodes[id].Tag != dom.A {
			continue
		}
		text := tree.Visible(id)
		for _, desk := range desks {
			if len(text) == len(desk) && strings.EqualFold(text, desk) {
				found[desk] = true
			}
		}
	}
	return len(found) >= leastDesks
}
