// Package classify tells product pages, news and blog posts from all other pages.
//
// A linear model, fitted by the program in fit/, chooses among product, article and other. It goes by
// general signals alone, and never sees a site's name. Two things are decided by rules, for want of
// labelled pages: whether an article is news or a blog post, and the class of a very small page.
package classify

import (
	"slices"

	"github.com/trawl/trawl/functions/internal/dom"
	"github.com/trawl/trawl/functions/internal/meta"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/weburl"
)

// The schema.org types that speak for each kind of page.
var (
	productTypes = []string{"Product", "ProductGroup", "ProductModel", "IndividualProduct", "Vehicle", "Car"}
	newsTypes    = []string{"NewsArticle", "ReportageNewsArticle", "AnalysisNewsArticle", "OpinionNewsArticle", "ReviewNewsArticle", "BackgroundNewsArticle", "LiveBlogPosting"}
	articleTypes = append([]string{"Article", "BlogPosting"}, newsTypes...)
	listTypes    = []string{"ItemList", "CollectionPage", "SearchResultsPage", "OfferCatalog"}
	threadTypes  = []string{"DiscussionForumPosting", "QAPage", "Question"}
)

// smallPage is the number of nodes under which a page is unlike any that the model was fitted to.
const smallPage = 150

// Of returns the class of the page at u.
func Of(tree *dom.Tree, facts *meta.Facts, title string, u weburl.URL) insight.Class {
	s, _ := sheets.Get().(*sheet)
	defer s.release()
	s.read(tree, facts, title, u)
	kind := weigh(s.signals)
	if len(tree.Nodes) < smallPage {
		kind = s.kindOfSmall(facts, u)
	}
	switch kind {
	case Product:
		return insight.ClassProduct
	case Article:
		return newsOrBlog(tree, facts, u)
	default:
		return insight.ClassOther
	}
}

// kindOfSmall takes a page at its word, and otherwise asks for plain evidence.
func (s *survey) kindOfSmall(facts *meta.Facts, u weburl.URL) Kind {
	isList := hasType(facts, listTypes...) || s.cues[cueSort] > 0 || s.cues[cueBuy] > 2 || s.teasers > 2
	isFiled := hasWord(folders(u), blogFolders) || hasWord(folders(u), newsFolders)
	isDated := facts.PublishedAt != "" || s.tags[dom.Time] == 1
	og := facts.OG["type"]
	switch {
	case (hasType(facts, productTypes...) || og == "product") && !isList:
		return Product
	case hasType(facts, articleTypes...):
		return Article
	case isList || hasType(facts, threadTypes...) || s.cues[cueThread] > 2:
		return Other
	case s.hasOneOffer(), s.cues[cuePrice] > 0 && s.cues[cuePrice] <= 2 && (s.cues[cueStock]+s.cues[cueCode] > 0 || hasWord(folders(u), productFolders)):
		return Product
	case s.paragraphs > 0 && (isFiled || og == "article" || isDated && (facts.Author != "" || s.tags[dom.Article] == 1)):
		return Article
	}
	return Other
}

func hasType(facts *meta.Facts, names ...string) bool {
	return slices.ContainsFunc(facts.Types, func(name string) bool { return slices.Contains(names, name) })
}
