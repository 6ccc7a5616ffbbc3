package classify

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/weburl"
)

func classOf(path, doc string) insight.Class {
	u := weburl.MustParse("https://site.test" + path)
	tree := dom.Parse(doc, dom.Options{})
	defer tree.Release()
	facts := meta.Read(tree, u)
	return Of(tree, &facts, "", u)
}

func marked(kind, rest string) string {
	return `<script type="application/ld+json">{"@context":"https://schema.org","@type":"` + kind + `"` + rest + `}</script>`
}

var (
	prose = strings.Repeat("<p>The council voted on Tuesday to rebuild the old bridge, after two winters in which floods closed it for weeks and cut the town in half.</p>", 6)
	story = `<article><h1>The bridge will be rebuilt</h1><p>By Staff <time datetime="2024-03-05">5 March 2024</time></p>` + prose + `</article>`
	// menu makes a page one that the model decides.
	menu = "<script></script><nav><ul>" + strings.Repeat(`<li><a href="/x">Elsewhere</a>`, 60) + "</ul></nav>"
)

func TestPagesAreClassedAlikeByTheRulesAndByTheModel(t *testing.T) {
	for name, c := range map[string]struct {
		path, doc string
		want      insight.Class
	}{
		"product markup":  {"/kettle", marked("Product", `,"name":"Kettle","offers":{"@type":"Offer","price":"20","priceCurrency":"EUR"}`) + "<h1>Kettle</h1><p>Boils water.", insight.ClassProduct},
		"German shop":     {"/wasserkocher.html", "<h1>Wasserkocher</h1><p>1.299,00 €<p>Auf Lager<form><button>In den Warenkorb</button></form>", insight.ClassProduct},
		"Indonesian shop": {"/teko", "<h1>Teko Listrik</h1><div><span>Rp</span> <span>150.000</span></div><p>Stok: 4</p><input type=submit value='Tambah ke Keranjang'>", insight.ClassProduct},
		"category":        {"/kettles", "<h1>Kettles</h1><p>Sort by</p>" + strings.Repeat(`<div class="card"><a href="/k"><img src="k.png"></a><h3><a href="/k">A steel kettle</a></h3><p>$20.00</p><button>Add to cart</button></div>`, 8), insight.ClassOther},
		"news markup":     {"/blog/bridge", marked("NewsArticle", "") + story, insight.ClassNews},
		"blog markup":     {"/news/bridge", marked("BlogPosting", "") + story, insight.ClassBlog},
		"news path":       {"/berita/bridge", story, insight.ClassNews},
		"dateline":        {"/2024/bridge", strings.Replace(story, "<p>The", "<p>LEEDS (Reuters) - The", 1), insight.ClassNews},
		"news desks":      {"/2024/bridge", "<nav><a>Politik</a><a>Wirtschaft</a><a>Sport</a></nav>" + story, insight.ClassNews},
		"plain post":      {"/2024/bridge", story, insight.ClassBlog},
		"thread":          {"/forum/bridge", "<h1>Is the bridge open?</h1>" + strings.Repeat(`<div class="post"><p>Joined</p><p>It was today.</p><a>Reply</a></div>`, 5), insight.ClassOther},
		"manual":          {"/docs/args", "<h1>Arguments</h1><p>The first is <code>$1</code>.</p><pre>echo $1</pre>", insight.ClassOther},
		"downloads":       {"/download.html", "<h1>Download</h1><p>The manual comes in several formats.</p><table><tr><td>PDF<td>13 MiB</table>", insight.ClassOther},
		"index":           {"/genindex.html", "<h1>Index</h1><p><a href=a>A</a> | <a href=b>B</a>", insight.ClassOther},
		"tiny":            {"/hello", "<p>Hello</p>", insight.ClassOther},
		"empty":           {"/", "", insight.ClassOther},
	} {
		assert.Equal(t, c.want, classOf(c.path, c.doc), name)
		assert.Equal(t, c.want, classOf(c.path, menu+c.doc), "%s, with a menu", name)
	}
}

func TestSmallShopsAreKnownInAnyCountry(t *testing.T) {
	for price, button := range map[string]string{"1\u202f299,90\u00a0€": "Ajouter au panier", "$12.990": "Agregar al carro", "KWD 12.500": "Add to cart"} {
		assert.Equal(t, insight.ClassProduct, classOf("/x", "<h1>Lampe</h1><p>"+price+"</p><button>"+button+"</button>"), price)
	}
}

func TestNewsWithoutMarkupIsKnownByHowItOpens(t *testing.T) {
	const rest = " the council voted on Tuesday to rebuild the old bridge, after two winters in which floods closed it for weeks and cut the town in half."
	for opening, want := range map[string]insight.Class{
		"Oleh Sari Dewi - 5 Maret 2024 09:30 WIB<p>BANDUNG, KABAR -" + rest: insight.ClassNews,
		"5 March 2024<p>NEW YORK —" + rest:                                  insight.ClassNews,
		"<p>LEEDS (AP) -" + rest:                                            insight.ClassNews,
		"<p>新华社南京3月5日电 市议会周二投票决定重建老桥。过去两个冬天，洪水使这座桥关闭了数周，全城交通因此中断。":                     insight.ClassNews,
		"2024年3月5日 9時30分<p>市は5日、古い橋を架け替えると発表しました。市長は「洪水のたびに町が分断されてきた」と述べ、来春の着工を目指します。": insight.ClassNews,
		"2024年3月5日 9時30分<p>今日は古い橋まで散歩に行きました。川の水がとてもきれいで、帰りに近くの店でおいしいパンを買って食べました。":      insight.ClassOther,
		"By Ann Lee | 5 March 2024<p>UPDATE -" + rest: insight.ClassBlog,
		"<p>SELECT —" + rest:                          insight.ClassOther,
	} {
		assert.Equal(t, want, classOf("/x", "<h1>The bridge</h1><p>"+opening), opening)
	}
}

func TestAPriceIsANumberBesideACurrency(t *testing.T) {
	for text, want := range map[string]bool{
		"$20": true, "1.299,00\u00a0€": true, "Rp. 150.000": true, "49,- Kč": true, "3000円": true,
		"1\u202f299,90\u00a0€": true, "1\u00a0299,90\u202f€": true, "€\u202f12": true, "KWD 12.500": true, "1'299.00 MXN": true, "12万円": true,
		"PHP 8.1.10": false, "PHP 8": false, "ARCAD 120": false, "0,00\u00a0€": false,
		"$0.00": false, "20 kroner": false, "FIRM 20": false, "12 kettles": false,
	} {
		assert.Equal(t, want, isPrice(text, strings.IndexAny(text, "0123456789")), text)
	}
}

func TestEveryWeightIsWellFormedAndHasItsOwnKey(t *testing.T) {
	count := 0
	for line := range strings.Lines(weightsText) {
		if !strings.HasPrefix(line, "#") {
			assert.Regexp(t, `^-?\d+ -?\d+ [a-z] \S.*\n$`, line)
			count++
		}
	}
	assert.Len(t, weights(), count)
}

func FuzzOf(f *testing.F) {
	f.Add(story)
	f.Add("<h1>$1</h1>9<input type=image>")
	f.Add(strings.Repeat(`<div class="a-very-deep-box">`, 10000) + "<h1>Deep</h1>")
	f.Fuzz(func(t *testing.T, doc string) {
		classes := []insight.Class{insight.ClassProduct, insight.ClassNews, insight.ClassBlog, insight.ClassOther}
		assert.Contains(t, classes, classOf("/", doc))
		assert.Contains(t, classes, classOf("/", menu+doc))
	})
}

func TestAPostTitledLikeAButtonMakesNoProduct(t *testing.T) {
	const archive = `<h1>Day: 4 December</h1><div><h2><a href="/cart-post">Add to cart</a></h2><p>On shopping less. <a href="/cart-post">Read on: <span>Add to cart</span></a></p></div>`
	for _, doc := range []string{archive, menu + archive, archive + "<p>$5</p>"} {
		assert.NotEqual(t, insight.ClassProduct, classOf("/2023/12/04/", doc), doc)
	}
}
