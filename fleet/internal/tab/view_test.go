package tab

import (
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/selector"
)

func TestViewWithstandsAPageThatBreaksTheBuiltIns(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	show(t, tab, `<h1>café</h1><img name="documentElement"><p id="trawl"></p><x-card><b>light</b></x-card>
		<form><input name="childNodes"><input name="shadowRoot"><input name="appendChild"></form><script>
		document.querySelector("x-card").attachShadow({mode: "open"}).innerHTML = "<h1>shadow</h1><slot></slot>";
		JSON.stringify = Array.from = Array.prototype.map = Document.prototype.querySelectorAll = Map = null;
		Object.defineProperty(Element.prototype, "outerHTML", {get: () => "fake"});
	</script>`)
	view, err := tab.View(t.Context())
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(string(view.HTML), "<!DOCTYPE html><html>"))
	assert.Equal(t, []string{"café", "shadow", "light"}, texts(t, tab, "h1, x-card > b"))
	assert.Len(t, texts(t, tab, "form > input"), 3)
}

func TestViewRefusesAPageThatGrewTooLarge(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	show(t, tab, `<body><script>document.body.append(new Comment("x".repeat(10 << 20)))</script>`)
	_, err := tab.View(t.Context())
	assert.Contains(t, requireFailure(t, err, outcome.TooLarge).Detail, "10 MiB")
}

func TestSelectorsMatchWhatTheExtractorsDo(t *testing.T) {
	t.Parallel()
	const html = `<div id=a class="x y"><p id=b>Next <i id=c>page</i></p><p id=d lang=en>It's (12)</p><a id=e href="/p/7">a, b</a></div>
		<div id=f><span id=g><input id=h></span><a id=i href="/q">NEXT</a></div>`
	document, err := goquery.NewDocumentFromReader(strings.NewReader(html))
	require.NoError(t, err)
	tab, _ := open(t)
	show(t, tab, html)
	for _, css := range []string{
		"div > p", "p, a", `div :contains("next")`, "p:contains(page)", `p:containsOwn("page"), i:containsOwn('page')`,
		`a:contains("a, b")`, `p:contains("it's")`, `p:matches(\(\d+\))`, "a:matchesOwn((?i)^next$)", "div:haschild(a):has(:input)",
		`div.x.y>p:contains("next")+p`, `p:contains("next") ~ [href]`, `a[href#=(^/p/\d)]`, `p[lang!="en"]`,
		`p:not(:contains("next"))`, `div:has(p:contains("12")) :nth-child(2n + 1)`,
	} {
		compiled, err := selector.CompileCSS(css)
		require.NoError(t, err)
		require.NotZero(t, compiled.Find(document.Selection).Length(), css)

		// What is left out after a turn shows what the page's scripts took for items.
		tab.nav.visit.Items, tab.nav.visit.Next, tab.nav.world.installed = css, "div", false
		require.NoError(t, tab.scripts.evaluate(t.Context(), nil, "beginTurn"))
		rest := goquery.CloneDocument(document)
		compiled.Find(rest.Selection).Remove()
		assert.Equal(t, rest.Find("[id]").Map(func(_ int, s *goquery.Selection) string { return s.Text() }), texts(t, tab, "[id]"), css)
	}
}
