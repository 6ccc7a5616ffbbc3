package product_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/insight"
)

// offered is the start of a page whose markup has these offers.
func offered(offers string) string {
	return ld(`{"@type":"Product","name":"Desk lamp","offers":`+offers+`}`) + headline
}

var formerPrices = []string{
	`<s>%s</s>`, `<strike>%s</strike>`, `<i style="TEXT-DECORATION: LINE-THROUGH">%s</i>`, `<i class=prezzo-barrato>%s</i>`, `<i class=priceWas>%s</i>`,
	`<style>.k1{color:red}.k2,.k3{color:grey;text-decoration:line-through}</style><i class=k3>%s</i>`,
	`RRP %s`, `%s (RRP)`, `Previously: %s`, `<p>Old price</p><p>%s</p>`, `Bisheriger Preis %s`, `Prix initial : %s`, `Precio anterior %s`, `Poprzednia cena: %s`,
	`Старая цена %s`, `Harga awal %s`, `原价 %s`,
}

func TestAFormerPriceIsNeverThePrice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		now := rapid.IntRange(1, 400).Draw(t, "now")
		was := now + rapid.IntRange(1, 400).Draw(t, "cut")
		start := rapid.SampledFrom([]string{headline, offered(fmt.Sprintf(`{"price":%d}`, was)), offered(fmt.Sprintf(`{"price":"%d.00"}`, now))}).Draw(t, "markup")
		boxes := rapid.Permutation([]string{fmt.Sprintf(rapid.SampledFrom(formerPrices).Draw(t, "form"), fmt.Sprintf("%d,00 €", was)), fmt.Sprintf("%d,00 €", now)}).Draw(t, "order")
		assert.Equal(t, fmt.Sprintf("%d.00", now), read(start+"<div>"+boxes[0]+"</div><div>"+boxes[1]+"</div>").Price)
	})
}

func TestAMarkedPriceYieldsOnlyToAPlainContradiction(t *testing.T) {
	for shown, want := range map[string]string{
		`<p class=price>£34.50`: "34.50 GBP", `<p>Price: £44`: "44 GBP", `<p class=price>39,00 €`: "39.00 EUR", `<p class=price>$45`: "45 ",
		`<p class=price>£34<p style="display:none">£40`: "34 GBP", `<p class=price>£34</p><div class=related>Shade £40</div>`: "34 GBP",
		`<h2>Your order</h2><p class=price>£34</p><button>Add to bag</button>`: "34 GBP",
		`<p>Regular price £40<p>Sale price £30`:                                "30 GBP", `<p>Opens at £40<p>Current bid: £55`: "55 GBP", `<p>£55 (3 bids)<p>Opens at £40`: "55 GBP",

		``: "40 GBP", `<p><del>£40</del>`: "40 GBP", `<p>Engraving costs £6`: "40 GBP", `<h2>Bulbs</h2><p class=price>£6`: "40 GBP",
		`<p class=price>£33.33<p>£40.00 with tax`: "40 GBP", `<p class=price>£48` + longText + `<p>£40.00`: "40 GBP",
		`<p>Regular price £40<p>Members: £30`: "40 GBP", `<p><del>£40</del> £40<p class=price>£6`: "40 GBP", `<a href=/bulb class=price>£6</a>`: "40 GBP",
	} {
		p := read(offered(`{"price":40,"priceCurrency":"GBP"}`) + shown)
		assert.Equal(t, want, p.Price+" "+p.Currency, shown)
	}
}

func TestTheOfferThatTheURLSelectsOutranksTheOneShownFirst(t *testing.T) {
	p := read(offered(`[{"url":"?size=1","price":10,"availability":"SoldOut"},{"url":"?size=2","price":15,"availability":"InStock"}]`) + `<p class=price>£10<p>Sold out`)
	assert.Equal(t, "15 InStock", p.Price+" "+p.Availability)
}

func TestMarkedStockYieldsOnlyToAPlainContradiction(t *testing.T) {
	const button = `<button>Add to bag</button>`
	for _, c := range []struct{ marked, shown, want string }{
		{"InStock", `<p>Derzeit nicht lieferbar`, insight.OutOfStock},
		{"InStock", `<button class=add-to-cart>Uitverkocht</button>`, insight.OutOfStock},
		{"InStock", `<p>Нет в наличии</p><button aria-disabled=true>В корзину</button>`, insight.OutOfStock},
		{"InStock", `<p>Sold out</p>` + button, insight.InStock},
		{"InStock", `<p>Sold out</p><button id=AddToCart>Ychwanegu</button>`, insight.InStock},
		{"InStock", `<i class=badge>Sold out</i>`, insight.InStock},
		{"InStock", `<p>Size L: sold out`, insight.InStock},
		{"InStock", `<div><h3>Similar lamps</h3><p>Sold out</div>`, insight.InStock},
		{"OutOfStock", `<p>3 in stock</p>` + button, insight.InStock},
		{"OutOfStock", button, insight.OutOfStock},
	} {
		assert.Equal(t, c.want, read(offered(`{"price":40,"availability":"`+c.marked+`"}`)+c.shown).Availability, c)
	}
}

func TestAPriceIsAnOfferUnlessThePageCastsDoubtOnIt(t *testing.T) {
	const dead = `<button disabled>Add to bag</button>`
	for shown, want := range map[string]string{
		`<p>£20<p>Ring the seller`: insight.InStock, `<p>£20</p><select name=size><option>S</select>` + dead: insight.InStock, `<button>Pre-order</button>`: insight.InStock,
		`<p>Brand: Lumo`: "", `<p><del>£20</del>`: "", `<p>£20</p>` + dead: "", `<p>£20<p>Coming soon`: "", `<p>£20<p>SOLD`: "", `<p>£20<p>This listing has ended`: "",
		`<p>£20</p><button class=add-to-cart>Notify me</button>`: "",
	} {
		assert.Equal(t, want, read(headline+shown).Availability, shown)
	}
}
