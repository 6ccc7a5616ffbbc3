package obstacle_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/functions/internal/html/obstacle"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/shared/weburl"
)

func notice(html string) obstacle.Kind {
	read := page.Read([]byte(html), "text/html; charset=utf-8", weburl.MustParse("http://site.test/"), page.Options{})
	return obstacle.Notice(obstacle.Page{Status: http.StatusOK, Tree: read.Tree, Title: read.Title, Text: read.Text})
}

func TestANoticeIsToldFromAPageThatUsesItsWords(t *testing.T) {
	t.Parallel()
	menus := "<nav>" + strings.Repeat(`<a href="/c">Single malts of the islands</a> `, 200) + "</nav>"
	for want, pages := range map[obstacle.Kind][]string{
		obstacle.Trouble: {
			`<title>Sorry</title><h1>Sorry</h1><p>Our servers are busy. Please try again in a moment.</p>`,
			`<title>Maintenance</title><h1>Briefly unavailable for scheduled maintenance. Check back in a minute.</h1>`,
			`<title>Database Error</title><h1>Error establishing a database connection</h1>`,
			`<title>WordPress › Error</title><p>There has been a critical error on this website.</p><a href="/faq">Learn more</a>`,
			`<title>Glen Shop</title>` + nav + `<main><h2>Something went wrong</h2></main>` + footer,
			`<title>Service unavailable | Glen Shop</title>` + menus + `<p>Please try again later.</p>`,
			`<h1>Wartungsarbeiten</h1><p>Wir sind in Kürze wieder für Sie da.</p>`,
			`<p>Site en maintenance. Merci de réessayer plus tard.</p>`,
			`Too many requests`,
			`<h1>Under maintenance</h1>`,
		},
		obstacle.NotFound: {
			`<title>Page not found – Glen Shop</title>` + nav + `<article><h1>Oops!</h1><p>Maybe try a search?</p></article>`,
			`<title>404</title><h1>Not Found</h1>`,
			`<title>Glen Shop</title>` + nav + `<p>Sorry, that page does not exist.</p>`,
			`<h1>Seite nicht gefunden</h1>`,
		},
		obstacle.None: {
			`<title>Maintenance</title><h1>Maintenance</h1><p>Oil the hinges twice a year.</p>`,
			`<title>Tender 7</title><h1>Scheduled maintenance of lifts</h1><p>Bids close on 3 May.</p>`,
			`<h1>Glen 12</h1><p>Temporarily unavailable. Sorry! Check back soon.</p>`,
			`<h1>Server error mug</h1><p>€ 9.50</p>`,
			`<h1>News</h1><a href="/1">Pool is under maintenance</a> <a href="/2">Page not found, a history</a>`,
			`<article><h1>The pool is under maintenance</h1><p>Sorry. Lessons move to the school.</p></article>`,
			`<title>Internal server error</title><h1>Internal server error</h1><p>If you see this, try again.</p>` + prose + prose,
			`<title>Room 404</title><h1>Room 404</h1><p>A double, at the back.</p>`,
			`<h1>Contact</h1><form><input name="email"><p hidden>Something went wrong. Try again.</p></form>`,
			`<title>Ingénieur en maintenance</title><h1>Ingénieur en maintenance</h1><p>CDI à Lyon.</p>`,
			`<h1>Lift 3 under maintenance</h1><p>Use the stairs.</p>`,
			`<h1>Search</h1><p>No results found.</p>`,
		},
	} {
		for _, html := range pages {
			assert.Equal(t, want, notice(html), "%.200s", html)
		}
	}
}

func TestAnEmptyListMaySayWhy(t *testing.T) {
	t.Parallel()
	for html, want := range map[string]obstacle.Kind{
		nav + `<p>No products were found matching your selection.</p>`:              obstacle.NoItems,
		`<p>No results. Try again with other words.</p>`:                            obstacle.NoItems,
		`<p>That did not work. Please try again later.</p>`:                         obstacle.Trouble,
		`<form><input name=q><p>Your session has expired. Search again.</p></form>`: obstacle.Trouble,
		`<p>Ihre Sitzung ist abgelaufen.</p><p>Keine Treffer</p>`:                   obstacle.Trouble,
		`<h1>Validation of viewstate MAC failed</h1>`:                               obstacle.Trouble,
		`<p>Your session will expire in 5 minutes.</p><p>No results</p>`:            obstacle.NoItems,
		`<div class=modal><p>Your session has expired.</p></div><p>No results</p>`:  obstacle.NoItems,
		`<p>0 orders</p>`: obstacle.NoItems,
		`<p>This category currently contains no pages or media.</p>`: obstacle.NoItems,
		`<p>Keine Treffer</p>`:                                  obstacle.NoItems,
		prose + prose + `<p>No results. An error occurred.</p>`: obstacle.Trouble,
		`<div>No products in the cart.</div><h1>Lots</h1>`:      obstacle.None,
	} {
		assert.Equal(t, want, obstacle.WhyEmpty(parse(html)), html)
	}
}
