package maintext_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/maintext"
	"github.com/trawl/trawl/shared/insight"
)

func extract(doc string, class insight.Class) (*dom.Tree, maintext.Content) {
	tree := dom.Parse(doc, dom.Options{})
	return tree, maintext.Extract(tree, maintext.Hints{Class: class})
}

func textOf(doc string) string {
	_, content := extract(doc, insight.ClassOther)
	return content.Text
}

// numbered repeats a format, with its number for each %[1]d.
func numbered(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i+1)
	}
	return out.String()
}

// site puts content among a site's furniture, all of which says "Chrome", with no element that says where it is.
func site(content string) string {
	return `<body><div class="top"><ul class="menu">` + numbered(12, `<li><a href="/s%[1]d">Chrome section %[1]d</a>`) + `</ul></div>
		<div class="page"><div class="content">` + content + `</div>
		<div class="sidebar"><h3>Chrome picks</h3><img id="advert" src="ad.png"><ul>` +
		numbered(6, `<li><a href="/p%[1]d">Chrome story that others are reading, number %[1]d</a>`) + `</ul></div></div>
		<div class="cookie-banner"><p>Chrome uses cookies to improve your visit, and by staying you agree to that.</p></div>
		<div class="footer"><p>Chrome Ltd. All rights reserved.</p></div>`
}

const sentence = "The harbour board met on day %[1]d to weigh the cost of dredging the channel, and heard from pilots, " +
	"ferry owners and the town. It will decide in the spring, once the survey of the sea bed is complete."

var prose = numbered(6, "<p>"+sentence+"</p>")

func TestSmallPagesKeepAllButTheirFurniture(t *testing.T) {
	t.Parallel()
	for doc, want := range map[string]string{
		``:             "",
		`<p>Hello</p>`: "Hello",
		`<h1>Title</h1><p>One <b>two</b></p><a href="/next">Next</a>`:                          "Title\nOne two\nNext",
		`<nav><a href="/">Home</a></nav><h1>Hi</h1><p>Text</p><footer>Legal</footer>`:          "Hi\nText",
		`<div id="cookie-consent">We use cookies</div><p>Text</p><div class="footer">Us</div>`: "Text",
		`<header><a href="/">Home</a></header><header><h1>Hi</h1></header><p>Text</p>`:         "Hi\nText",
		`<main><section id="cookies"><p>Bake them.</p></section></main>`:                       "Bake them.",
		`<div class="with-sidebar"><h1>Hi</h1><p>Text</p></div><p>More</p>`:                    "Hi\nText\nMore",
		`<noscript>Turn scripts on.</noscript><p>Text</p>`:                                     "Text",
		`<nav>Only a menu</nav>`:                                                              "Only a menu",
		`<aside>Only an aside</aside><footer>Legal</footer>`:                                  "Only an aside",
		`<h2>Usage<a href="#usage">¶</a></h2><p>a <span style="display: none">b</span> c</p>`: "Usage\na c",
		`<p>a</p><p>&nbsp;</p><p>b</p>`:                                                       "a\nb",
		"<p>Run:</p><pre>  <b>if</b> x:\n\n      y()</pre>":                                   "Run:\n  if x:\n\n      y()",
		`<table><tr><td><p>a</p><td><p>b</p><tr><td>c<td>d</table>`:                           "a\tb\nc\td",
		`<blockquote><p>Less.</p><footer>A poet</footer></blockquote>`:                        "Less.\nA poet",
	} {
		assert.Equal(t, want, textOf(doc), doc)
	}
}

func TestSmallPagesLoseWhatTheyLabelAsNoContent(t *testing.T) {
	t.Parallel()
	const links = `<ul><li><a href="/a">Ferry fares rise</a><li><a href="/b">A new quay</a></ul>`
	story := "<h1>Dredging</h1>" + numbered(2, "<p>"+sentence+"</p>")
	for _, doc := range []string{
		story + `<div class="related-posts"><h3>More from the port</h3>` + links + `</div>`,
		story + `<h3>Baca juga:</h3>` + links,
		story + `<div id="comments"><h3>1 comment</h3><p>Thank you for this.</p></div>`,
		`<div class="minicart">Cart: 0.00</div>` + story,
		`<div class="basket">2 items</div><main>` + story + `</main><div class="chat">Ask us</div>`,
	} {
		_, content := extract(doc, insight.ClassBlog)
		assert.Equal(t, dom.Parse(story, dom.Options{}).Text, content.Text, doc)
	}
	for _, doc := range []string{
		story + `<h2>See also</h2>` + links,
		story + `<section id="related"><h2>Related</h2><p>Silt is sold to farms.</p></section>`,
		story + `<div class="comment">An answer in a thread.</div>`,
		`<h1>Harbour</h1><p class="lead">A guide</p><main><p>Text</p></main>`,
		`<div class="related">` + links + `</div>`,
	} {
		assert.Equal(t, dom.Parse(doc, dom.Options{}).Text, textOf(doc), doc)
	}
}

func TestContentIsKeptWholeAndFurnitureGoes(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"prose":    prose,
		"figures":  prose + "<p>Fee: 12</p>" + prose + "<p>Total: 40</p>",
		"list":     prose + `<ul><li>Sand<li><a href="/silt">Silt</a><li>Clay</ul>` + prose,
		"table":    prose + "<table><tr><th>Year<th>Tons" + numbered(8, "<tr><td>200%[1]d<td>%[1]d") + "</table>" + prose,
		"German":   numbered(8, "<p>§ %[1]d Wer eine Anlage im Hafen betreibt, hat dies der Behörde anzuzeigen, bevor der Betrieb beginnt. Die Anzeige bedarf der Schriftform.</p>"),
		"Japanese": numbered(8, "<p>港湾委員会は%[1]d日、航路を深くする工事の費用について話し合い、水先案内人や町の意見を聞いた。結論は春に出る。</p>"),
		"tenders": "<table><tr><th>Number<th>Subject<th>Closes" +
			numbered(30, `<tr><td>T-%[1]d<td><a href="/t/%[1]d">Supply of road salt, lot %[1]d</a><td>2031-01-%02[1]d`) + "</table>",
		"links": "<ul>" + numbered(50, `<li><a href="/r/%[1]d">Annual report of district %[1]d</a>`) + "</ul>",
		"manual": numbered(5, "<h2>open%[1]d</h2><p>Opens the <code>file</code> for reading, and returns a handle that the caller must close.</p>"+
			"<dl><dt>path%[1]d<dd>Where it is.<dt>mode<dd>How.</dl><pre>f = open%[1]d()\n  f.close()</pre>"),
		"thread": numbered(5, `<div class="post"><div class="message"><p>`+sentence+`</p></div></div>`),
	} {
		tree, whole := dom.Parse(content, dom.Options{}), new(strings.Builder)
		tree.Typeset(whole, 0, int32(len(tree.Text)))
		want := whole.String()
		assert.Equal(t, want, textOf(site(content)), name)
		assert.Equal(t, want, textOf(site("<main>"+content+"</main>")), name+" in main")
		assert.Equal(t, want, textOf(content), name+" alone")
	}
}

func TestAStoryLosesItsTeasersAndComments(t *testing.T) {
	t.Parallel()
	teaser := `<p><a href="/other">Ferry fares are to rise for the third year running</a></p>`
	comments := `<div id="comments">` + numbered(4, `<div class="comment"><p>I disagree. `+sentence+`</p></div>`) + `</div>`
	_, content := extract(site("<article>"+prose+teaser+prose+"</article>"+comments), insight.ClassNews)
	assert.Equal(t, dom.Parse(prose+prose, dom.Options{}).Text, content.Text)
}

func TestAStoryOutlivesWhatOutweighsIt(t *testing.T) {
	t.Parallel()
	story := numbered(3, "<p>"+sentence+"</p>")
	for name, doc := range map[string]string{
		"comments": "<div>" + story + `</div><div class="comments">` + numbered(40, "<p>I disagree. "+sentence+"</p>") + "</div>",
		"ticker": "<ul>" + numbered(12, `<li><a href="/t%[1]d">Ferry fares are to rise for year %[1]d running</a> `+
			"Owners say that fuel, wages and dues have all gone up, and that they have no choice but to...") + "</ul><div>" + story + "</div>",
		"captions": "<div>" + story + numbered(9, "<figure><img><figcaption>The quay at dawn, on day %[1]d of the survey.</figcaption></figure>") + "</div>",
	} {
		for _, class := range []insight.Class{insight.ClassNews, insight.ClassBlog} {
			_, content := extract(site(doc), class)
			assert.Equal(t, dom.Parse(story, dom.Options{}).Text, content.Text, name)
		}
	}
}

func TestAnIndexKeepsItsLinksWhateverItsClass(t *testing.T) {
	t.Parallel()
	index := "<ul>" + numbered(50, `<li><a href="/r/%[1]d">Regulation %[1]d on the use of the harbour</a>`) + "</ul>"
	for _, class := range []insight.Class{insight.ClassNews, insight.ClassBlog, insight.ClassProduct, insight.ClassOther} {
		for _, doc := range []string{site(index), site("<main>" + index + "</main>")} {
			_, content := extract(doc, class)
			assert.Equal(t, dom.Parse(index, dom.Options{}).Text, content.Text, class)
		}
	}
}

func TestABookKeepsTheNotesInItsSideBars(t *testing.T) {
	t.Parallel()
	chapter := `<div class="section">` + prose + `<div class="sidebar"><p>Tides</p><p>` + strings.Repeat("The tide turns twice a day. ", 5) + `</p></div>` + prose + `</div>`
	assert.Equal(t, dom.Parse(chapter, dom.Options{}).Text, textOf(`<ul class="docnav"><li><a href="/1">Back</a><li><a href="/3">Next</a></ul>`+chapter))
}

func TestImagesAndRulesWithinTheContentAreKept(t *testing.T) {
	t.Parallel()
	for doc, want := range map[string][]string{
		site(`<img id="lead">` + prose + `<figure><img id="photo"><figcaption>The quay</figcaption></figure><hr id="rule">` + prose +
			`<aside><img id="promo"></aside>`): {"lead", "photo", "rule"},
		`<nav><img id="logo"></nav><p>Hello</p><img id="photo">`: {"photo"},
		`<img id="photo">`: {"photo"},
	} {
		tree, content := extract(doc, insight.ClassOther)
		var kept []string
		for id, n := range tree.Nodes {
			if (n.Tag == dom.Img || n.Tag == dom.Hr) && content.Keeps(dom.ID(id)) {
				kept = append(kept, tree.Attr(dom.ID(id), "id"))
			}
		}
		assert.Equal(t, want, kept)
	}
}

func TestHugePagesKeepTheirText(t *testing.T) {
	t.Parallel()
	for name, doc := range map[string]string{
		"deep":      strings.Repeat(`<div class="a">word `, 10_000),
		"wide":      strings.Repeat(`<p class="a">word`, 20_000),
		"one line":  strings.Repeat(`<i>word</i> `, 20_000),
		"attribute": `<p class="` + strings.Repeat("a ", 100_000) + `">word`,
	} {
		assert.Equal(t, strings.Count(doc, "word"), strings.Count(textOf(doc), "word"), name)
	}
}
