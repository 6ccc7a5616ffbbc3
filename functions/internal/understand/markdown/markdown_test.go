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
		`10<sup>-6</sup> m<sup>2</sup>`:                                       "10⁻⁶ m²",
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
			"| A | B |\n| --- | --- |\n| a\\|b | c d |\n| a\\|b | e |\n| f |  |",
		`<table><tbody id=root><tr><td>a<td>b<tr><td>c<td>d</table>e`: "|  |  |\n| --- | --- |\n| a | b |\n| c | d |",
		`<table><tr><td>a<td><h1>b</h1><tr><td>c<td>d</table>`:        "a\n\n# b\n\nc\n\nd",

		`a<div id=root>b<ul><li class=out>c</ul><h1 class=out>d</h1><p class=out><img src=e></div>f`: "b",
	} {
		assert.Equal(t, want+"\n", convert(html), html)
	}
}

func TestFormulasAreTeXThatStaysText(t *testing.T) {
	t.Parallel()
	const loader = `<script src=/mathjax.js></script>`
	for html, want := range map[string]string{
		`a <b><math alttext="x_1*y"></math></b>, b`:                 `a $x_1*y$, b`,
		`a<math display=block alttext="\frac{1}{2}"></math>b`:       "a\n\n$$\\frac{1}{2}$$\n\nb",
		`<math alttext="<b>[x](javascript:y)"></math>`:              `$< b>[x] (javascript:y)$`,
		`<math alttext="\text{$a$} b"></math>`:                      "$`\\text{$a$} b`$",
		loader + `If \(a_*\) or $b_*$, pay $5 or $6: \[ c \] End`:   "If $a_*$ or $b_*$, pay $5 or $6:\n\n$$c$$\n\nEnd",
		loader + `<code>\(a\)</code>`:                               "`\\(a\\)`",
		`\(a\)`:                                                     `\\(a\\)`,
		`2<sup><i>n</i>+1</sup> in 1990<sup><a href=#n>4</a></sup>`: `2^(n+1) in 1990[⁴](https://a.test/docs/page#n)`,
	} {
		assert.Equal(t, want+"\n", convert(html), html)
	}
}

func TestWhatScriptsWouldPutRightIsRight(t *testing.T) {
	t.Parallel()
	const picture = "![](https://a.test/a.jpg)"
	for html, want := range map[string]string{
		`<img src=/p.gif data-lazy-srcset="/s.jpg 300w, /a.jpg 900w">`:                                  picture,
		`<img src=/a.jpg srcset="/b.jpg 2x" data-source=cms>`:                                           picture,
		`<img src=/p.gif width=1 height=1 data-echo=/a.jpg>`:                                            picture,
		`<img src=/img/spacer.gif srcset="/a.jpg 1x">`:                                                  picture,
		`<img src=/p.gif data-src=/a.jpg><noscript><img src=/a.jpg></noscript>`:                         picture,
		`<img src=/placeholder.png><noscript><img src=/a.jpg></noscript>`:                               picture,
		`<picture><source data-srcset=/a.jpg><img src="data:,"></picture>`:                              picture,
		`<a href="/cdn-cgi/l/email-protection#01604163"><b data-cfemail=01604163>x</b></a>`:             "[a@b](mailto:a@b)",
		`<table><tr><th>A<th>B<tr><td>c<td rowspan=2><i>d</i><tr><td><svg aria-label=No></svg></table>`: "| A | B |\n| --- | --- |\n| c | *d* |\n| No | *d* |",
		"<div><code class=language-sh style='white-space: pre'>a\n  b</code></div>":                     "```sh\na\n  b\n```",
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
