package product_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var longText = strings.Repeat("<p>A lamp of brass and glass, made to stand on a desk for many years and to light the work on it.</p>", 60)

// assertOffers takes each page's price and SKU, with a space between.
func assertOffers(t *testing.T, pages map[string][2]string) {
	t.Helper()
	for name, c := range pages {
		p := read(c[0])
		assert.Equal(t, c[1], p.Price+" "+p.SKU, name)
	}
}

func TestTheTemplatesOfCommonShopsAreReadWithoutMarkup(t *testing.T) {
	assertOffers(t, map[string][2]string{
		"Shopify": {headline + `<div class="price price--on-sale"><div class=price__regular><span class=visually-hidden>Regular price</span>
			<span class="price-item price-item--regular">$15.00 USD</span></div><div class=price__sale><span class=visually-hidden>Regular price</span>
			<s class="price-item price-item--regular">$20.00 USD</s><span class=visually-hidden>Sale price</span> <span class="price-item price-item--sale">$15.00 USD</span></div></div>
			<script>var meta = {"product":{"id":7,"variants":[{"id":8,"price":1500,"sku":"DL-1"}]}}</script>`, "15.00 DL-1"},
		"WooCommerce": {headline + `<p class=price><del><span class=amount>20,00&nbsp;<span>€</span></span></del> <ins><span class=amount>15,00&nbsp;<span>€</span></span></ins></p>
			<span class=sku_wrapper>Tootenr: <span class=sku>DL-1</span></span>`, "15.00 DL-1"},
		"Magento": {headline + `<div class=price-box><span class=old-price><span class=price-label>Regular Price</span> <span class=price>£20.00</span></span>
			<span class=special-price><span class=price-label>Special Price</span> <span class=price>£15.00</span></span></div>
			<form data-product-sku=DL-1><button>Add to Basket</button></form>`, "15.00 DL-1"},
		"PrestaShop": {headline + `<p id=product_reference><label>Viide </label><span class=editable>DL-1</span></p>` + longText + `<p id=old_price>20,00 €</p>
			<span id=our_price_display>15,00 €</span><button>Ajouter au panier</button>`, "15.00 DL-1"},
		"OpenCart": {headline + `<ul><li>Product Code: DL 100 B<li>Reward Points: 400</ul><ul><li><span style="text-decoration: line-through;">$20.00</span>
			<li><h2>$15.00</h2><li>Ex Tax: $12.50<li>10 or more $11.00</ul>`, "15.00 DL 100 B"},
		"BigCommerce": {headline + `<div class=price-section><span class="price price--non-sale">$20.00</span></div>
			<div class=price-section><span class="price price--withoutTax">$15.00</span></div><dl><dt>SKU:<dd>LAMP</dl>`, "15.00 LAMP"},
		"Salesforce": {headline + `<div class=product-number>Item No. <span class=product-id>DL-1</span></div><div class=price>
			<span class="strike-through list"><span class=value>Price reduced from $20.00 to</span></span> <span class=sales><span class=value>$15.00</span></span></div>`, "15.00 DL-1"},
		"Zen Cart":        {headline + `<h2 id=productPrices><span class=normalprice>$20.00</span> <span class=productSpecialPrice>$15.00</span></h2><ul><li>Model: DL-1</ul>`, "15.00 DL-1"},
		"utility classes": {headline + `<div class="hidden md:flex"><span class="line-through">$20</span><span class="font-bold hover:line-through">$15</span></div>`, "15 "},
		"hand-made":       {`<h1>Lights and more</h1>` + longText + `<table><tr><td><b>Desk lamp</b><tr><td>Brass (Art.-Nr. 4711)<tr><td>Preis: 15,- Euro</table>`, "15 4711"},
		"no sign":         {headline + `<div class=productprice>1 299,-</div><p>Colour: black, Ref. 123/456`, "1299 123/456"},
		"price on button": {headline + `<button>Add to cart - $15.00</button>`, "15.00 "},
	})
}

func TestThePageChoosesAmongWhatMarkupGives(t *testing.T) {
	const scope = `<div itemscope itemtype=https://schema.org/Product><h1 itemprop=name>Desk lamp</h1>`
	lamp := func(rest string) string { return ld(`{"@type":"Product","name":"Desk lamp",`+rest+`}`) + headline }
	sizes := lamp(`"offers":[{"sku":"DL-S","price":10},{"sku":"DL-L","price":15}]`)
	assertOffers(t, map[string][2]string{
		"one price stands":    {lamp(`"sku":"DL-1","offers":{"price":20}`) + `<p class=price>$15<p>Two for $20<p>SKU: DL-2`, "20 DL-1"},
		"the size shown":      {sizes + `<p class=price>$15`, "15 DL-L"},
		"the code of a range": {sizes + `<p>Item no. DL-100`, "10 DL-100"},
		"both prices marked":  {scope + `<del itemprop=price>$20</del> <b itemprop=price>$15</b>`, "15 "},
		"both in one":         {scope + `<p itemprop=price><del>$20</del> $15`, "15 "},
		"cents":               {lamp(`"offers":{"price":1599}`) + `<p>$15.99`, "15.99 "},
		"thousands":           {lamp(`"offers":{"price":1.299}`) + `<p>1.299,00 €`, "1299.00 "},
		"a label in the code": {lamp(`"sku":"SKU 4711"`), " 4711"},
	})
}

func TestWhatAPageTellsItsScriptsCountsOnlyIfItAgrees(t *testing.T) {
	assertOffers(t, map[string][2]string{
		"properties with no item": {headline + `<meta itemprop=price content=15.00><meta itemprop=sku content=DL-1>`, "15.00 DL-1"},
		"another item's":          {headline + `<div itemscope itemtype=https://schema.org/Event><meta itemprop=price content=15.00></div>`, " "},
		"analytics":               {headline + `<script>dataLayer.push({productSku: 'DL-1', 'price': '15.00'}); track({"price":15.00})</script>`, "15.00 DL-1"},
		"several products":        {headline + `<script>list([{"sku":"A-1","price":15.00},{"sku":"B-2","price":3.50}])</script>`, " "},
		"perhaps cents":           {headline + `<script>show({"price":1500})</script>`, " "},
		"several attributes":      {headline + `<i data-sku=A-1></i><i data-sku=B-2></i>`, " "},
		"the address's number":    {headline + `<script>var product_id = "70001"</script>`, " 70001"},
		"a category's number":     {headline + `<script>var category_id = "70001"</script>`, " "},
		"many buttons":            {headline + longText + strings.Repeat(`<p>A bulb that fits this lamp<p class=price>$5</p><button>Add to cart</button>`, 3), " "},
	})
}

func TestAPriceFarFromTheName(t *testing.T) {
	assertOffers(t, map[string][2]string{
		"before the button":      {headline + `<p>Shades cost from $4 more in most of our shops, if you ask for them` + longText + `<p>$15</p><button class=add-to-cart>Prynu</button><p>$3`, "15 "},
		"the only one named":     {headline + longText + `<p class=price>$15`, "15 "},
		"one of two named":       {headline + longText + `<p class=price>$15` + longText + `<p class=price>$3`, " "},
		"of a product that went": {headline + `<p>Sold out` + longText + `<p class=price>$3`, " "},
		"in the description":     {`<meta name=description content="A brass lamp for $15. Free shipping over $50.">` + headline, "15 "},
		"a bare tag":             {`<meta property=og:price content="15,00 €">` + headline, "15.00 "},
		"in the form":            {headline + `<input type=hidden name=price value=15.00>`, "15.00 "},
		"perhaps in cents":       {headline + `<i data-price=1500></i>`, " "},
		"a teaser's headline":    {`<h2>Desk lamp</h2><p class=price>$15` + longText + `<a href=/bulb><h1>Bulb</h1></a><p class=price>$3`, "15 "},
	})
}

func TestOneSizeInStockIsEnough(t *testing.T) {
	size := func(query, stock string) string {
		return ld(`{"@type":"Product","name":"Desk lamp","offers":{"price":15,"url":"/p/lamp?` + query + `","availability":"` + stock + `"}}`)
	}
	assert.Equal(t, "InStock", read(size("size=1", "OutOfStock")+size("size=3", "InStock")).Availability)
	assert.Equal(t, "OutOfStock", read(size("size=2", "OutOfStock")+size("size=3", "InStock")).Availability, "unless the URL names another")
}
