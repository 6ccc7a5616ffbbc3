package tree_test

import (
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/tree"
)

func TestBareRowsAreRows(t *testing.T) {
	for markup, rows := range map[string]int{
		"<!-- 2 -->\n<TR><td>a</td></TR><tr><td>b":                2,
		"<td>a</td><td>b</td>":                                    1,
		"<p>2 found</p><tbody><tr><td>a<tr><td>b</tbody><a>more":  2,
		"<template><tr><td>a</template><tr><td>b":                 2,
		"<script>'<tr>'</script><table><tr><td>a</table>":         1,
		"<!doctype html><body><tr><td>as a browser has it</tr>  ": 0,
	} {
		root, err := tree.HTML([]byte(markup), false)
		require.NoError(t, err)
		assert.Equal(t, rows, goquery.NewDocumentFromNode(root).Find("tr:has(td)").Length(), markup)
	}
}

func outline(n *html.Node) string {
	if n.Type == html.TextNode {
		return n.Data
	}
	text := n.Data
	for _, a := range n.Attr {
		text += " " + a.Key + "=" + a.Val
	}
	text += "("
	for child := range n.ChildNodes() {
		text += outline(child)
	}
	return text + ")"
}

func TestXMLIsReadAsWritten(t *testing.T) {
	for text, want := range map[string]string{
		`<?xml version="1.1" encoding="latin1"?><a xmlns:dc="u"><dc:By xml:lang="fr">é</dc:By><link/>x</a>`: "a xmlns:dc=u(dc:By xml:lang=fr(é)link()x)",
		`<title>a <![CDATA[<b>&amp;</b>]]> &lt;<!-- c --></title>`:                                          "title(a <b>&amp;</b> <)",
		"<a u='?x&y=1'>&eacute;&check; &notes; R&D\x0b&#x1F;&#233;</a>":                                     "a u=?x&y=1(é✓ &notes; R&Dé)",
		`<!DOCTYPE a [<!ENTITY co "Co &#38; Son"><!ENTITY f SYSTEM "x.txt">]><a>&co;&f;</a>`:                "a(Co & Son&f;)",
		`<a><d>x<br>y</p></d><e/></a>`:                                                                      "a(d(xbr(y))e())",
	} {
		root, err := tree.XML([]byte(text))
		require.NoError(t, err, text)
		assert.Equal(t, "("+want+")", outline(root))
	}
}

func TestXMLThatIsCutAnywhereIsAnError(t *testing.T) {
	const feed = `<?xml version="1.0"?><rss v="2"><item>a &amp; <![CDATA[b]]></item><!-- c --><item/></rss>`
	for i := range len(feed) {
		_, err := tree.XML([]byte(feed[:i]))
		assert.Error(t, err, feed[:i])
	}
}

func TestXMLIsBounded(t *testing.T) {
	_, err := tree.XML([]byte(strings.Repeat("<a>", 100_000)))
	require.ErrorContains(t, err, "deep")
	_, err = tree.XML([]byte(`<!DOCTYPE a [<!ENTITY e "` + strings.Repeat("x", 10_000) + `">]><a>` + strings.Repeat("&e;", 10_000) + "</a>"))
	require.ErrorContains(t, err, "entities")
}

func TestXMLIsKnownByItsStartAndThenByItsType(t *testing.T) {
	const declared = `<?xml version="1.0"?>`
	for _, c := range []struct {
		text, contentType string
		want              bool
	}{
		{"\n<!-- made --><rss>", "text/html", true},
		{declared + `<?xml-stylesheet href="a"?><!DOCTYPE ships><ships>`, "text/html", true},
		{declared + "<table>", "text/xml", true},
		{"<ships><ship>", "text/plain", true},
		{"<ship-list>", "application/xml", true},
		{"<ship-list>", "text/html", false},
		{declared + "<!DOCTYPE html><html>", "application/xml", false},
		{`<?xml encoding="UTF-8"><div>`, "text/html", false},
		{"<tr><td>", "text/xml", false},
		{"<figure><img>", "text/plain", false},
		{"<ASIDE>", "text/plain", false},
		{"<h5>", "application/octet-stream", false},
		{"<strong>", "text/plain", false},
		{"<select><option>", "text/plain", false},
		{"<figure>", "text/xml", true},
		{declared + "<figure>", "text/plain", true},
		{`{"a": "<rss>"}`, "text/xml", false},
	} {
		assert.Equal(t, c.want, tree.IsXML([]byte(c.text), c.contentType), c)
	}
}
