package product_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/functions/internal/understand/product"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/weburl"
)

const headline = `<h1>Desk lamp</h1>`

// read returns the zero product for none.
func read(page string) insight.Product { return readAt("https://shop.test/p/lamp-70001?size=2", page) }

func readAt(url, page string) insight.Product {
	tree, base := dom.Parse(page, dom.Options{}), weburl.MustParse("https://shop.test/")
	address := weburl.MustParse(url)
	facts := meta.Read(tree, base)
	if found := product.Read(tree, &facts, "Desk lamp | Shop", address, base); found != nil {
		return *found
	}
	return insight.Product{}
}

func ld(text string) string { return `<script type="application/ld+json">` + text + `</script>` }

func TestEveryKindOfPageGivesTheWholeProduct(t *testing.T) {
	want := insight.Product{
		Name: "Desk lamp", Price: "1299.00", Currency: "EUR", SKU: "DL-1", GTIN: "4006381333931", Brand: "Lumo",
		Availability: insight.InStock, Images: []string{"https://shop.test/a.jpg"},
	}
	for kind, page := range map[string]string{
		"JSON-LD": headline + `<p>With a bulb for 5 €</p>` + ld(`{"@graph":[{"@type":"Product","name":"Desk lamp bulb","sku":"B-2","offers":{"price":3}},
			{"@type":"Product","name":"Desk lamp","sku":"DL-1","gtin13":"4006381333931","brand":{"@id":"#b"},"image":[{"url":"/a.jpg"}],
			"offers":{"price":1299.00,"priceCurrency":"EUR","availability":"https://schema.org/InStock"}},{"@id":"#b","name":"Lumo"}]}`),
		"variants": ld(`{"@type":"ProductGroup","name":"Desk lamp","brand":"Lumo","image":"/a.jpg","hasVariant":[{"sku":"DL-0","offers":{"url":"?size=1","price":9}},
			{"sku":"DL-1","gtin":4006381333931,"offers":{"url":"?size=2","availability":"InStock","priceSpecification":[
			{"priceType":"https://schema.org/ListPrice","price":1500},{"price":"1299.00","priceCurrency":"EUR"}]}}]}`),
		"microdata": `<div itemscope itemtype=https://schema.org/Product><h1 itemprop=name>Desk lamp</h1><img itemprop=image src=/a.jpg><i itemprop=sku>DL-1</i>
			<i itemprop=gtin>4006381333931</i><i itemprop=brand>Lumo</i><p itemprop=offers itemscope><b itemprop=price>1.299,00 €</b>
			<link itemprop=availability href=https://schema.org/InStock>`,
		"RDFa": `<div typeof=schema:Product><h1 property=schema:name>Desk lamp</h1><img property=image src=/a.jpg><i property=sku>DL-1</i>
			<i property=gtin>4006381333931</i><i property=brand>Lumo</i><p property=offers typeof=AggregateOffer><b property=lowPrice>€1,299.00</b>
			<link property=availability href=https://schema.org/InStock>`,
		"tags": `<meta property=og:title content="Desk lamp"><meta property=og:image content=/a.jpg><meta property=product:price:amount content=1299.00>
			<meta property=product:price:currency content=EUR><meta property=product:retailer_item_id content=DL-1><meta property=product:ean content=4006381333931>
			<meta property=product:brand content=Lumo><meta property=og:availability content="in stock">`,
		"text": `<img src=/logo.png alt=Shop><img src=/a.jpg alt="Desk lamp">` + headline + `<p>1.299,00 €<p>Art.-Nr.: DL-1 | EAN 4006381333931
			<table><tr><th>Marke<td>Lumo</table><button>In den Warenkorb</button>`,
	} {
		assert.Equal(t, want, read(page), kind)
	}
}

func TestPricesAsTheyAreWritten(t *testing.T) {
	for written, want := range map[string]string{
		"1 299,00 zł": "1299.00 PLN", "CHF 1'299.00": "1299.00 CHF", "Rp 1.299.000": "1299000 IDR", "Rp. 15.000,-": "15000 IDR",
		"1.299,- €": "1299 EUR", "₹1,29,999.50": "129999.50 INR", "KWD 1.250": "1.250 KWD", "1,299円": "1299 JPY", "£0.99": "0.99 GBP", "12€99": "12.99 EUR",
		"$12<sup>99</sup>": "12.99 ", "12<sup>€99</sup>": "12.99 EUR", "<b>12,</b><sup>99</sup> €": "12.99 EUR", "<i>£</i><b>12</b><i>.99</i>": "12.99 GBP",
		"<div>€</div><div>12.</div><div class=cents>99</div>": "12.99 EUR",
		"<div>12</div><div>,99 €</div>":                       "12.99 EUR", "<i>£12</i> <i>.</i> <i>99</i>": "12.99 GBP", "12 <sup>€99</sup>": "12.99 EUR",
		"<div>12,99</div><div>€</div>": "12.99 EUR", "<b class=price>R 1,299</b>": "1299 ", "<p>4.5<p><sup>€</sup>12": "12 EUR",
		"199 kr": "199 ", "$5 CAD": "5 CAD", "$5<p>All prices in AUD": "5 AUD", "$5<p>It lights your CAD drawings": "5 ",
		"€0.00": " ", "€1.2.3": " ",
	} {
		p := read(headline + "<div>" + written)
		assert.Equal(t, want, p.Price+" "+p.Currency, written)
	}
}

func TestPricesInMarkup(t *testing.T) {
	for written, want := range map[string]string{
		`19.990`: "19.990", `"19.990"`: "19.99", `"19.990","priceCurrency":"CLP"`: "19990", `"19,99"`: "19.99", `19.989999999999998`: "19.99",
		`"19.990000"`: "19.99", `0`: "", `-1`: "", `"on request"`: "",
	} {
		assert.Equal(t, want, read(ld(`{"@type":"Product","name":"Desk lamp","offers":{"price":`+written+`}}`)).Price, written)
	}
}

func TestAnyGroupingGivesTheSameDecimal(t *testing.T) {
	styles := []struct {
		group, point string
		size         int
	}{{"", ".", 3}, {"", ",", 3}, {",", ".", 3}, {".", ",", 3}, {" ", ",", 3}, {"\u00a0", ",", 3}, {"\u202f", ",", 3}, {"'", ".", 3}, {",", ".", 2}}
	rapid.Check(t, func(t *rapid.T) {
		style := rapid.SampledFrom(styles).Draw(t, "style")
		want := strconv.Itoa(rapid.IntRange(1, 999_999_999).Draw(t, "units"))
		written := want
		for at := len(want) - 3; at > 0; at -= style.size {
			written = written[:at] + style.group + written[at:]
		}
		if cents := rapid.StringMatching(`([0-9]{2})?`).Draw(t, "cents"); cents != "" {
			want, written = want+"."+cents, written+style.point+cents
		}
		written = fmt.Sprintf(rapid.SampledFrom([]string{"€%s", "%s €", "EUR %s", "%s\u00a0EUR"}).Draw(t, "form"), written)
		assert.Equal(t, want, read(headline+"<p>"+written).Price, written)
	})
}

func TestOtherAmountsAreNotThePrice(t *testing.T) {
	for _, other := range []string{
		`<del>$20</del>`, `<span class="price price--old">$20</span>`, `<span style="text-decoration:line-through">$20</span>`, `Was $20`, `You save $5`,
		`$5 off`, `$5/month`, `$5 per 100 g`, `4 payments of $5`, `Free delivery over $50`, `+ $5`, `<div class=mini-cart><b class=price>$5</b></div>`,
		`<section><h2>You may also like</h2><b class=price>$5</b></section>`, `<a href=/bulb>Bulb <b class=price>$5</b></a>`,
	} {
		assert.Equal(t, "15", read(headline+"<div>"+other+"</div><p>Brass<p>$15").Price, other)
		assert.Empty(t, read(headline+"<div>"+other+"</div>").Price, other)
	}
	assert.Equal(t, "15", read(headline+"<p><i>$20</i> <i>$15</i>").Price, "the lower of a pair")
}

func TestCodesAsTheyAreLabelled(t *testing.T) {
	for shown, want := range map[string]string{
		"SKU: AB-12": "AB-12", "Item no. 123.456": "123.456", "Réf. : X99": "X99", "<b>Kode produk</b><i>KP01</i>": "KP01", "<dl><dt>Product code<dd>466/79</dl>": "466/79",
		"Ref: 111<p>SKU 222": "222", "Advert: 70001": "70001", "SKU: N/A": "", "Item 100 of many": "", "Skull 123": "", "<div class=related>SKU: B-2</div>": "",
	} {
		assert.Equal(t, want, read(headline+"<div>"+shown).SKU, shown)
	}
	assert.Empty(t, read(headline+"<p>EAN: 4006381333932").GTIN, "a wrong check digit")
}

func TestStockAsItIsWorded(t *testing.T) {
	for shown, want := range map[string]string{
		`<p>Stok habis`: insight.OutOfStock, `<p>Nicht auf Lager`: insight.OutOfStock, `<p>Sold out</p><button disabled>Add to cart</button>`: insight.OutOfStock,
		`<input type=submit value="Ajouter au panier">`: insight.InStock, `<select><option>S - sold out</select><p>In stock`: insight.InStock,
		`<h2><a href=/post>Add to cart</a></h2><a href=/post>More: <b>Add to cart</b></a>`: "", `<a href=/post><h3>Buy now</h3></a>`: "",
		`<p>Tell me when it is back in stock`: "", `<div class=related><button>Add to cart</button></div>`: "",
	} {
		assert.Equal(t, want, read(headline+shown).Availability, shown)
	}
}

func TestWordsOnStockOutrankTheButton(t *testing.T) {
	const button = `<button>Add to cart</button>`
	for shown, want := range map[string]string{
		`<p>Out of stock</p>`: insight.OutOfStock, `<p>Not in stock</p>`: insight.OutOfStock, `<p>Nicht auf Lager</p>`: insight.OutOfStock,
		`<p>Stok habis</p>`: insight.OutOfStock, `<p>No disponible</p>`: insight.OutOfStock, `<span>Sold out</span>`: insight.OutOfStock,
		`<p>Sorry, this item is currently out of stock.</p>`: insight.OutOfStock, `<ul><li>Availability: <b>Out of stock</b></ul>`: insight.OutOfStock,

		`<p style="display:none">Sold out</p>`: insight.InStock, `<p hidden>Sold out</p>`: insight.InStock, `<p x-show="gone">Sold out</p>`: insight.InStock,
		`<span class="badge badge--sold-out">Sold out</span>`: insight.InStock, `<label>M <span>Sold out</span></label>`: insight.InStock,
		`<p>Size M is sold out</p>`: insight.InStock, `<p>Pickup currently unavailable</p>`: insight.InStock, `<a href=/bulb>Sold out</a>`: insight.InStock,

		`<p>Brass is sold out</p>`: "", `<p>Sold out in red</p>`: "", `<ul><li><div>M</div><div>Sold out</div></ul>`: "", `<p>In stock</p><p>Sold out</p>`: "",
	} {
		assert.Equal(t, want, read(headline+"<p>£20</p>"+shown+button).Availability, shown)
		assert.Equal(t, want, read(headline+"<p>£20</p>"+button+shown).Availability, "%s, after the button", shown)
	}
	assert.Equal(t, insight.InStock, read(headline+button+"<h2>Bulbs</h2><p>Sold out").Availability, "in another part")
}

func TestAPriceOnRequestSaysNothingOfStock(t *testing.T) {
	assert.Equal(t, insight.Product{Name: "Desk lamp"}, read(headline+"<p>Call for price</p><button>Add to cart</button>"))
	assert.Equal(t, insight.InStock, read(headline+"<p>Preis auf Anfrage<p>Auf Lager").Availability)
}

func TestWhatCanBeOrderedIsInStock(t *testing.T) {
	for _, state := range []string{"PreOrder", "BackOrder"} {
		assert.Equal(t, insight.InStock, read(ld(`{"@type":"Product","name":"Desk lamp","offers":{"availability":"https://schema.org/`+state+`"}}`)).Availability, state)
	}
}

func TestShortenedPricesAreWrittenOut(t *testing.T) {
	for written, want := range map[string]string{
		"Rp150rb": "150000", "Rp 1,2 jt": "1200000", "Rp 2.5 juta": "2500000", "Rp 150 K": "150000", "$1.1k": "1100", "250k đ": "250000", "1,5 Mio. €": "1500000",
		"₹1.25 lakh": "125000", "¥12.98万起": "129800", "1,250万円": "12500000", "1万2,800円": "12800", "3만 5천원": "35000",
		"Rp 1,250 jt": "", "Rp 2M": "", "1tr2 đ": "", "¥1万2": "",
		"$20 M": "20", "$9 K-Cup": "9", "¥299 万能": "299", "199 Kč": "199", "$5 kit": "5", "$5 millionaires": "5",
	} {
		assert.Equal(t, want, read(headline+"<p>"+written).Price, written)
	}
}

func TestTheDeclaredRegionSettlesASharedSign(t *testing.T) {
	for _, c := range []struct{ lang, shown, want string }{
		{"zh-CN", "¥299.00", "CNY"}, {"zh-Hans-CN", "¥299", "CNY"}, {"en-US", "$20.00", "USD"}, {"es_MX", "$20", "MXN"}, {"sv-SE", "199 kr", "SEK"},
		{"en-US", "$20<p>All prices in CAD", "CAD"}, {"en-US", "$20<p>CAD<p>USD", ""}, {"en", "$20", ""}, {"en-GB", "$20", ""},
	} {
		assert.Equal(t, c.want, read("<html lang="+c.lang+">"+headline+"<p>"+c.shown).Currency, c)
	}
	assert.Empty(t, readAt("https://shop.example.ca/lamp", "<html lang=en-US>"+headline+"<p>$20").Currency, "under another region's domain")
}

func TestAPageThatOnlyRecommendsHasNoProduct(t *testing.T) {
	assert.Zero(t, read(headline+`<div class=related itemscope itemtype=https://schema.org/Product><b itemprop=name>Bulb</b><i itemprop=price>$5</i></div>`))
	assert.Zero(t, read(""))
}

func FuzzAPriceIsAlwaysADecimal(f *testing.F) {
	f.Add(headline + `<p class=price><i>€</i>1.299,<sup>00</sup> 12€99 $5/kg<p>SKU: A-1 | Brand: B<button>Buy now</button>`)
	f.Add(`<pre>1 </pre><b>22</b>` + ld(`{"@type":"Product","name":"x","offers":[{"price":"1,5 kr"}]}`))
	f.Add(headline + `<i class=sku>No. 1</i><meta itemprop=price content=1><script>a={"sku":"A-1",price:'1.5',pid=70001}</script><p>x (Ref. 12, Model: A 1`)
	f.Add(headline + `<p>Rp 1,2 jt 3만 5천원 1万2 5 k<li><b>Sold out</b>`)
	f.Fuzz(func(t *testing.T, page string) {
		require.Regexp(t, `^((0|[1-9]\d*)(\.\d+)?)?$`, read(page).Price)
	})
}
