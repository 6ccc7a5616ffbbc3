package selector

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

func byCSS(t require.TestingT, s *Search, source string, scope *html.Node) []*html.Node {
	compiled, err := CompileCSS(source)
	require.NoError(t, err)
	return s.Nodes(compiled, scope)
}

func byXPath(t require.TestingT, s *Search, source string, scope *html.Node) []Found {
	compiled, err := CompileXPath(source)
	require.NoError(t, err)
	return s.Evaluate(compiled, scope)
}

// show gives what a selector finds as one line. XPath is marked by "x ".
func show(t require.TestingT, source string, scope *html.Node) string {
	s, texts := NewSearch(nil), []string{}
	if path, ok := strings.CutPrefix(source, "x "); ok {
		for _, found := range byXPath(t, s, path, scope) {
			if found.Node != nil {
				found.Value = s.stringValue(item{node: found.Node})
			}
			texts = append(texts, strings.TrimPrefix(fmt.Sprint(found.Attribute, "=", found.Value), "="))
		}
	} else {
		for _, n := range byCSS(t, s, source, scope) {
			texts = append(texts, s.stringValue(item{node: n}))
		}
	}
	return strings.Join(texts, " ")
}

func TestSelectorsLeadFromTheScope(t *testing.T) {
	t.Parallel()
	page := tree(t, `<!doctype html><html lang=en-GB><h1 id=top>H</h1><div id=a class="k l"><p><b>0.1</b><b>0.2</b></p><i title=t>é</i><!--c--></div> <div><p>n</p></div><hr><div><i>z</i></div>`)
	for source, want := range map[string]string{
		"": "0.10.2é", ":scope": "0.10.2é", "div.k:SCOPE > i": "é", ".gone:scope": "", "body > :scope b": "0.1 0.2", "> b": "", "> p > b + b": "0.2",
		"+ div p": "n", ":scope + div": "n", "~ div": "n z", "~ hr + div i, > i, b, i": "0.1 0.2 é z", "~ * ~ div": "z", "div": "0.10.2é",
		"p:has(> b)": "0.10.2", "b:has(+ b)": "0.1", ":has(~ i, u)": "0.10.2",

		"x ": "0.10.2é", "x p/b[last()]": "0.2", "x i | p/b | i": "0.1 0.2 é", "x //I": "é z", "x .//i/@title": "title=t", "x i/text()": "é", "x comment()": "c",
		"x concat(p/b[1], i)": "0.1é", "x sum(p/b)": "0.3", "x number(i)": "", "x 1 div 0": "", "x count(/node())": "1", "x p/b = 0.2": "true", "x p/b != p/b": "true",
		"x following-sibling::div[2]": "z", "x i/preceding::*[1]": "0.2", "x (i/preceding::b)[1]": "0.1", "x name(i/ancestor::*[2])": "body", "x @id/..//b[. > 0.1]": "0.2",
		"x //div[i][2]": "z", "x //div[2][i]": "", "x //*[has-class('l', 'k')]/@id": "id=a", "x id('top')": "H", "x lang('EN')": "true", "x 2*3 - -1 mod 2": "7",
		"x substring('12345', 1.5, 2.6)": "234", "x translate('a-é', 'éa-', 'EA')": "AE", "x normalize-space(' a  b ')": "a b", "x round(-2.5)": "-2", "x gone = false()": "true",
	} {
		assert.Equal(t, want, show(t, source, page.Find("#a").Nodes[0]), source)
	}
	assert.Equal(t, "H", show(t, ":scope > body > h1", page.Nodes[0]))
}

func TestXMLNamesMatchInAnyCaseAndByPrefix(t *testing.T) {
	t.Parallel()
	document, entry := &html.Node{Type: html.DocumentNode}, &html.Node{Type: html.ElementNode, Namespace: "xml", Data: "item", Attr: []html.Attribute{{Key: "xmlns:dc", Val: "urn:dc"}}}
	document.AppendChild(entry)
	for i, name := range []string{"atom:link", "link", "pubDate", "dc:creator"} {
		child := &html.Node{Type: html.ElementNode, Namespace: "xml", Data: name, Attr: []html.Attribute{{Key: []string{"rel", "isPermaLink", "xml:lang", "rdf:about"}[i], Val: "v"}}}
		child.AppendChild(&html.Node{Type: html.TextNode, Data: name})
		entry.AppendChild(child)
	}
	for want, sources := range map[string][]string{
		"link":           {"link", "> link", "[isPermaLink=v]", "x link", "x //link", "x link[1]", "x *[@ispermalink]"},
		"atom:link":      {"atom|link", "link[rel]", "x atom:*", "x link[@rel]"},
		"atom:link link": {"*|link", "x *[local-name() = 'link']", "x *:link"},
		"pubDate":        {"pubDate", "pubdate", "[xml|lang|=v]", "x PUBDATE", "x name(*[@xml:lang])"},
		"dc:creator":     {`dc\:creator`, "DC|Creator", "creator", "item > creator", "[about]", "x dc:creator", "x creator[1]", "x *[@about]", "x *[namespace-uri() = 'urn:dc']"},
		"":               {"dc|link", "x dc:link", "x link[2]", "x @*"},
	} {
		for _, source := range sources {
			assert.Equal(t, want, show(t, source, entry), source)
		}
	}
	assert.Equal(t, "dc:creator", show(t, "creator", document))
	assert.Equal(t, "dc:creator", show(t, "x /item/creator", document))
}

func TestBadMarkupSelectorsAreExplained(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"//li]": `unexpected "]"`, "//li a": `unexpected "a"`, "//li[1": `"]" is missing`, "a/": "ends too soon", "a[@b='c]": "quote", "$x": "no variables",
		"contain(a, b)": `did you mean "contains"`, "sibling::a": "unknown axis", "count('a')": "needs nodes", "1 | a": "needs nodes", "not()": "too few",
		"a/string()": "cannot be a step", strings.Repeat("(", 10_001): "longer than",
	} {
		assert.ErrorContains(t, CheckXPath(source), want)
	}
	for _, source := range []string{">", "a >", "> > a", "a,", ",a", ":not(a", ":not()", ":not(> a)", ":not(:scope)", "> :scope", "a|", "a)", "1a", "[a", "a:gone", "a:nth-child(x)"} {
		assert.ErrorContains(t, CheckCSS(source), "not a CSS selector", source)
	}
	assert.ErrorContains(t, CheckCSS("(//a)[1]"), `"xpath"`)
}

// Cascadia finds the same from the top of the page, once the scope has a mark.
func TestRoutesAndAxesAgreeWithCascadia(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{"<div>", "</div>", "</div>", "<span>", "</span>", "<i></i>", "<i></i>", "t", strings.Repeat("<i></i>t", fewSiblings)})
	axis := map[string]string{" ": "//%s", " > ": "/%s", " ~ ": "/following-sibling::%s", " + ": "/following-sibling::*[1]/self::%s"}
	rapid.Check(t, func(t *rapid.T) {
		page, search := tree(t, "<p></p>"+strings.Join(rapid.SliceOfN(pieces, 10, 30).Draw(t, "page"), "")), NewSearch(nil)
		css, path := "", "."
		for range rapid.IntRange(1, 4).Draw(t, "hops") {
			combinator, name := rapid.SampledFrom([]string{" ~ ", " + ", " > ", " "}).Draw(t, "combinator"), rapid.SampledFrom([]string{"*", "div", "i"}).Draw(t, "name")
			css, path = css+combinator+name, path+fmt.Sprintf(axis[combinator], name)
		}
		route, err := CompileCSS(":scope" + css)
		require.NoError(t, err)
		for _, scope := range page.Find("body, p, div, span").Nodes {
			scope.Attr = []html.Attribute{{Key: "id", Val: "mark"}}
			want := cascadia.QueryAll(page.Nodes[0], cascadia.MustCompile("#mark"+css))
			scope.Attr = nil
			require.True(t, slices.Equal(want, search.Nodes(route, scope)), css)
			require.True(t, slices.EqualFunc(want, byXPath(t, search, path, scope), func(n *html.Node, f Found) bool { return n == f.Node }), path)
		}
	})
}

func TestFieldsOfALongListTakeStepsInProportionToIt(t *testing.T) {
	t.Parallel()
	const items = 2000
	page := tree(t, "<h1>h</h1><dl>"+strings.Repeat("<dt>a</dt><dd><b>b</b></dd>", items))
	terms := page.Find("dt").Nodes
	for source, want := range map[string]int{"+ dd b": 1, "~ dd": items, "~ dt ~ dd > b": items - 1, "~ .gone": 0, ":scope, + dd": 2, ":has(~ .gone)": 0} {
		compiled, err := CompileCSS(source)
		require.NoError(t, err)
		search := NewSearch(nil)
		assert.Len(t, search.Nodes(compiled, terms[0]), want, source)
		for _, term := range terms {
			search.Nodes(compiled, term)
		}
		assert.Less(t, search.steps, 50*items, source)
	}
	for _, source := range []string{
		"following-sibling::dd[1]", "following-sibling::*[b][position() < 3]", "count(preceding-sibling::dt)", "preceding::h1[1]", "preceding::dt[1] | following::b[1]",
		"//h1", "count(//dd/b[1])", "count(//dt/following-sibling::dd)", "count(//dt/preceding::dd)", "//dt[last()]",
	} {
		compiled, err := CompileXPath(source)
		require.NoError(t, err)
		search := NewSearch(nil)
		for _, term := range terms {
			require.NotEmpty(t, search.Evaluate(compiled, term), source)
		}
		assert.Less(t, search.steps, 50*items, source)
	}
}

func TestAStoppedXPathFindsNothing(t *testing.T) {
	t.Parallel()
	page, stop := tree(t, strings.Repeat("<p>a", 500)).Nodes[0], make(chan struct{})
	search := NewSearch(stop)
	require.Len(t, byXPath(t, search, "/", page), 1)
	close(stop)
	assert.Empty(t, byXPath(t, search, "count(//p[../p[../p[../p[../p[../p]]]]])", page))
	assert.ErrorIs(t, search.Err(), errStopped)
}

func FuzzXPathsNeverPanic(f *testing.F) {
	for _, seed := range []string{"//a[@d = 'e'][last()]/b | (.//text())[1]/..", "substring(name(@*), -1 div 0) != sum(preceding::node())", "id(.)/ancestor-or-self::*[position() < 2]"} {
		f.Add(seed)
	}
	page := tree(f, "<a d=e><b>c</b></a>")
	f.Fuzz(func(t *testing.T, source string) {
		if compiled, err := CompileXPath(source); err == nil {
			search := NewSearch(nil)
			search.Evaluate(compiled, page.Find("a").Nodes[0])
			require.NoError(t, search.Err())
		}
	})
}
