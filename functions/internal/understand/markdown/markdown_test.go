package markdown_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/markdown"
	"github.com/trawl/trawl/shared/weburl"
)

var base = weburl.MustParse("https://a.test/docs/page")

// convert keeps all but the children of elements of the class "out", and starts from the element
// with the id "root", if there is one.
func convert(html string) string {
	tree, root := dom.Parse(html, dom.Options{}), dom.Root
	defer tree.Release()
	for id := range dom.ID(len(tree.Nodes)) {
		if tree.Attr(id, "id") == "root" {
			root = id
		}
	}
	return markdown.Of(tree, root, func(id dom.ID) bool { return tree.Attr(tree.Nodes[id].Parent, "class") != "out" }, base)
}

func TestEachKindOfContentHasItsMarkdown(t *testing.T) {
	t.Parallel()
	for html, want := range map[string]string{
		`<h2>A <i>b</i><br>C#</h2><p>One<br>two<br><br>three<hr>`:             "## A *b* C\\#\n\nOne  \ntwo\n\nthree\n\n***",
		`<b>Note: </b>a <b>b <i>c</i> d</b>, <del>9</del> 日<b>本</b>語`:         "**Note:** a **b *c* d**, ~~9~~ 日**本**語",
		`10<sup>-6</sup> m<sup>2</sup>`:                                       "10⁻⁶ m2",
		`<b>Note:</b>glued`:                                                   "Note:glued",
		`1. snake_case * [x] &lt;b> R&amp;D &amp;lt;`:                         `1\. snake_case \* \[x\] \<b> R&D \&lt;`,
		`Go!<a href="../a (1)#top">there</a> <a href="javascript:x()">no</a>`: `Go\![there](https://a.test/a%20\(1\)#top) no`,
		`<a href="mailto:a@a.test"><code>m</code></a> <a name=x>y</a>`:        "[`m`](mailto:a@a.test) y",

		`<img src="data:image/gif;base64,AA" data-src="/a.png" alt="A"><img src="data:,">`: "![A](https://a.test/a.png)",
		`<a href=/><img srcset="b.png 1x, c.png 2x"></a><img src=/p width=1 height=1>`:     "[![](https://a.test/docs/b.png)](https://a.test/)",

		`<ol start=9><li>a<ul><li>b<li>c</ul><li><p>d<p>e</ol>`:       "9. a\n   - b\n   - c\n10. d\n\n    e",
		`<blockquote><p>a<blockquote>b</blockquote></blockquote>c`:    "> a\n>\n> > b\n\nc",
		`<dl><dt>Term<dd>Meaning</dl>`:                                "**Term**\n\nMeaning",
		"<code>`a`</code>":                                            "`` `a` ``",
		"<pre><code class='language-Go'>  a\n\n```\n</code></pre>":    "````go\n  a\n\n```\n````",
		"<div class=highlight-python3><div><pre><span></span>x</pre>": "```python3\nx\n```",
		"<pre><b class=out>1</b>a\n<b class=out>2</b> b</pre>":        "```\na\n b\n```",

		`<table><caption>C</caption><tr><th>A<th>B<tr><td rowspan=2>a|b<td><p>c<p>d<tr><td>e<tr><td colspan=9>f</table>`: "C\n\n" +
			"| A | B |\n| --- | --- |\n| a\\|b | c d |\n|  | e |\n| f |  |",
		`<table><tbody id=root><tr><td>a<td>b<tr><td>c<td>d</table>e`: "|  |  |\n| --- | --- |\n| a | b |\n| c | d |",
		`<table><tr><td>a<td><h1>b</h1><tr><td>c<td>d</table>`:        "a\n\n# b\n\nc\n\nd",

		`a<div id=root>b<ul><li class=out>c</ul><h1 class=out>d</h1><p class=out><img src=e></div>f`: "b",
	} {
		assert.Equal(t, want+"\n", convert(html), html)
	}
}

func TestSizeIsInProportionToThePage(t *testing.T) {
	t.Parallel()
	const n = 10_000
	for _, html := range []string{
		strings.Repeat("<ul><li>a<blockquote>", n),
		strings.Repeat("<table><tr><td colspan=60000 rowspan=60000>a<td>b", n),
		"<table>" + strings.Repeat("<tr><td colspan=62>a<td>b", n),
		strings.Repeat("<b>a<i>b", n),
	} {
		assert.Less(t, len(convert(html)), 10*len(html), html[:40])
	}
	long := convert(`<a href="/` + strings.Repeat("a", 8000) + `">` + strings.Repeat("<div>word</div>", n))
	indented := convert(strings.Repeat("<ol start=99999999><li>", 10) + "<pre>" + strings.Repeat("word\n", 3*n))
	padded := convert("<table><tr>" + strings.Repeat("<th>a", 64) + strings.Repeat("<tr><td>word", n))
	for words, out := range map[int][]string{n: {long, padded}, 3 * n: {indented}} {
		for _, out := range out {
			assert.Less(t, len(out), 1<<20)
			assert.Equal(t, words, strings.Count(out, "word"))
		}
	}
}
