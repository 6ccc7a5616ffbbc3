// Package classify tells product pages, news and blog posts from all other pages.
//
// A linear model, fitted by the program in fit/, chooses among product, article and other. It goes by
// general signals alone, and never sees a site's name. A page whose markup offers one product is taken
// at its word. For want of labelled pages, rules also decide the class of a very plain page, and
// whether an article is news or a blog post.
package classify

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/functions/internal/understand/product"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/weburl"
)

// Of returns the class of the page at u.
func Of(tree *dom.Tree, facts *meta.Facts, title string, u weburl.URL) insight.Class {
	s, _ := sheets.Get().(*sheet)
	defer s.release()
	var kind Kind
	switch {
	case declaresOneOffer(facts):
		kind = Product
	case isPlain(tree, facts):
		s.countsOnly = true
		s.walk(tree, title, 2*smallPage)
		kind = s.kindOfPlain(facts, u)
	default:
		s.read(tree, facts, title, u)
		if kind = weigh(s.signals); kind == Article && s.lacksSignsOfArticle(facts, u) {
			kind = Other
		}
		// The survey reads only part of a page, so the whole is asked before it is called no product.
		if kind == Product && s.lacksSignsOfProduct(facts) && product.Read(tree, facts, title, u, u) == nil {
			kind = Other
		}
	}
	isDated := facts.PublishedAt != "" || s.nearCues[cueDate] > 0
	if kind == Other && s.mayBeReport(facts) && isReport(tree, facts, isDated) {
		kind = Article
	}
	switch kind {
	case Product:
		return insight.ClassProduct
	case Article:
		return newsOrBlog(tree, facts, u, isDated)
	default:
		return insight.ClassOther
	}
}

// smallPage is a number of nodes.
const smallPage = 150

// isPlain reports whether a page is unlike any that the model was fitted to: it is very small, or has
// no script and no markup, as a manual or a hand-written page does.
func isPlain(tree *dom.Tree, facts *meta.Facts) bool {
	return len(tree.Nodes) < smallPage || len(facts.Types) == 0 && len(facts.OG) == 0 &&
		!slices.ContainsFunc(tree.Nodes, func(n dom.Node) bool { return n.Tag == dom.Script })
}

// lacksSignsOfArticle reports whether a page has no markup, author, date or folder of an article, and
// too little prose to be one without them.
func (s *survey) lacksSignsOfArticle(facts *meta.Facts, u weburl.URL) bool {
	const leastProse = 1500
	return len(facts.Types) == 0 && len(facts.OG) == 0 && facts.Author == "" && facts.PublishedAt == "" && s.running < leastProse && !isFiled(u)
}

// lacksSignsOfProduct reports whether a page has no price, code or markup of a product. One that is
// sold out, or priced by a script, still tells of its stock or has a button to buy.
func (s *survey) lacksSignsOfProduct(facts *meta.Facts) bool {
	return s.cues[cuePrice]+s.cues[cueCode]+s.cues[cueStock]+s.cues[cueBuy]+len(facts.ProductTags) == 0 && !hasType(facts, productTypes...) && !strings.Contains(strings.ToLower(facts.OG["type"]), "product")
}

// mayBeReport reports whether a page with no markup to say what it is has prose, and is no list or thread.
func (s *survey) mayBeReport(facts *meta.Facts) bool {
	return len(facts.Types) == 0 && s.nearProse > 0 && s.nearCues[cueDate] <= 2 && s.teasers <= 2 && s.cues[cueMore]+s.cues[cueSort] == 0 && s.cues[cueThread] <= 2
}

func isFiled(u weburl.URL) bool {
	return hasWord(folders(u), blogFolders) || hasWord(folders(u), newsFolders)
}

// kindOfPlain takes a page at its word, and otherwise asks for clear evidence.
func (s *survey) kindOfPlain(facts *meta.Facts, u weburl.URL) Kind {
	isList := hasType(facts, listTypes...) || s.cues[cueSort] > 0 || s.cues[cueBuy] > 2 || s.teasers > 2
	isDated := facts.PublishedAt != "" || s.tags[dom.Time] == 1
	og := facts.OG["type"]
	_, products := productsOf(facts)
	switch {
	case hasType(facts, articleTypes...) && s.cues[cueBuy] == 0 && s.tags[dom.Article] <= 2:
		return Article
	case products == 1 && !hasType(facts, listTypes...), (products > 0 || og == "product") && !isList && s.cues[cuePrice] <= 2:
		return Product
	case products > 1 || isList || hasType(facts, threadTypes...) || s.cues[cueThread] > 2:
		return Other
	case s.hasOneOffer(), s.cues[cuePrice] > 0 && s.cues[cuePrice] <= 2 && (s.cues[cueStock]+s.cues[cueCode] > 0 || hasWord(folders(u), productFolders)):
		return Product
	case s.paragraphs > 0 && (isFiled(u) || og == "article" || isDated && (facts.Author != "" || s.tags[dom.Article] == 1)):
		return Article
	}
	return Other
}
