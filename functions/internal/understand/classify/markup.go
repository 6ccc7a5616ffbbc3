package classify

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/understand/meta"
)

// The schema.org types that speak for each kind of page.
var (
	productTypes = []string{"Product", "ProductGroup", "ProductModel", "IndividualProduct", "Vehicle", "Car"}
	newsTypes    = []string{"NewsArticle", "ReportageNewsArticle", "AnalysisNewsArticle", "OpinionNewsArticle", "ReviewNewsArticle", "BackgroundNewsArticle", "LiveBlogPosting"}
	articleTypes = append([]string{"Article", "BlogPosting"}, newsTypes...)
	listTypes    = []string{"ItemList", "CollectionPage", "SearchResultsPage", "OfferCatalog"}
	threadTypes  = []string{"DiscussionForumPosting", "QAPage"}
	tradeTypes   = []string{"Service", "LocalBusiness", "ProfessionalService", "Course", "Event", "SoftwareApplication", "JobPosting"}
)

func (s *sheet) readMarkup(facts *meta.Facts) {
	for _, name := range facts.Types {
		s.flag(Markup, name, true)
	}
	og := strings.ToLower(facts.OG["type"])
	s.flag(Markup, "og article", og == "article" || og == "blog")
	s.flag(Markup, "og website", og == "website")
	s.flag(Markup, "og product", strings.Contains(og, "product") && !strings.Contains(og, "group"))
	s.flag(Markup, "og group", strings.Contains(og, "group"))
	s.flag(Markup, "og price", facts.OG["price:amount"] != "" || facts.ProductTags["price:amount"] != "")
	s.flag(Markup, "any article", hasType(facts, articleTypes...))
	s.flag(Markup, "any product", hasType(facts, productTypes...))
	s.flag(Markup, "any list", hasType(facts, listTypes...))
	s.flag(Markup, "any thread", hasType(facts, threadTypes...))
	s.flag(Markup, "any trade", hasType(facts, tradeTypes...))
	s.flag(Markup, "has author", facts.Author != "")
	s.flag(Markup, "has date", facts.PublishedAt != "")
}

func hasType(facts *meta.Facts, names ...string) bool {
	return slices.ContainsFunc(facts.Types, func(name string) bool { return slices.Contains(names, name) })
}

// productsOf returns the last of a page's product items, and their number.
func productsOf(facts *meta.Facts) (last meta.Item, count int) {
	for _, item := range facts.Items {
		if item.Is(productTypes...) {
			last, count = item, count+1
		}
	}
	return last, count
}

// declaresOneOffer reports whether the markup has one product with a price, and nothing at odds with
// that. Lists and reviews also call themselves products, but with a range of prices or none.
func declaresOneOffer(facts *meta.Facts) bool {
	product, count := productsOf(facts)
	return count == 1 && product.Get("offers").Item().Get("price") != "" &&
		!hasType(facts, articleTypes...) && !hasType(facts, listTypes...)
}
