package labelled_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/functions/tools/labelled"
	"github.com/trawl/trawl/shared/insight"
)

func TestScoresAreThoseWorkedOutByHand(t *testing.T) {
	t.Parallel()
	answers := []labelled.Answer{
		{
			Page: &labelled.Page{ArticleBody: "a b c d e", MainContent: "A b b", PageType: "article", Price: []string{"5.00"}, SKU: []string{"x"}, Availability: []string{"InStock"}},
			Text: "a b c d", Class: insight.ClassBlog, Product: insight.Product{Price: "5", SKU: "y", Availability: insight.InStock},
		},
		{Page: &labelled.Page{ArticleBody: "lost", MainContent: "lost", PageType: "forum", Price: []string{"7"}, Availability: []string{"OutOfStock"}}, Class: insight.ClassNews},
	}
	assert.InDelta(t, 2*1*0.25/1.25, labelled.ArticleF1(answers), 1e-9)
	assert.InDelta(t, 4.0/7/2, labelled.TextF1(answers), 1e-9)
	assert.InDelta(t, 0.5, labelled.ClassAccuracy(answers), 1e-9)
	assert.InDelta(t, 2.0/3, labelled.PriceF1(answers), 1e-9)
	assert.InDelta(t, 2.0/3, labelled.AvailabilityF1(answers), 1e-9)
	assert.Zero(t, labelled.SKUF1(answers))
}
