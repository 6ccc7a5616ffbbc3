package demo_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/demo"
)

func TestTheRedesignKeepsTheProductsAndBreaksTheirSelectors(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(demo.Handler())
	defer site.Close()
	find := func(path, selector string) *goquery.Selection {
		response, err := site.Client().Get(site.URL + path)
		require.NoError(t, err)
		defer response.Body.Close()
		page, err := goquery.NewDocumentFromReader(response.Body)
		require.NoError(t, err)
		return page.Find("main").Find(selector)
	}
	links := func() []string {
		return find("/products", "a").Map(func(_ int, a *goquery.Selection) string { return a.AttrOr("href", "") })
	}
	const kettle = "/products/gooseneck-kettle"
	before := links()
	require.Len(t, before, 4)

	require.NoError(t, demo.Redesign(t.Context(), site.Listener.Addr().String(), true))
	assert.Equal(t, before, links())
	assert.Zero(t, find("/products", "li, h2, .price, .next, [rel=next]").Length())
	assert.Zero(t, find(kettle, "h1, .price, .sku, .description").Length())
	assert.Equal(t, "KT-100€49.00", find(kettle, "dd").Text())

	require.NoError(t, demo.Redesign(t.Context(), site.Listener.Addr().String(), false))
	assert.Equal(t, "KT-100", find(kettle, ".sku").Text())
}

func TestAnotherServerIsNotTakenForTheDemoSite(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	assert.ErrorContains(t, demo.Redesign(t.Context(), other.Listener.Addr().String(), true), "is not the demo site")
}
