package product

import (
	"cmp"
	"strings"

	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/shared/number"
)

// setMarkedPrice reads the value of a price property.
func (r markupReader) setMarkedPrice(v meta.Value, currency string) {
	if r.Price != "" {
		return
	}
	if all := v; v != v.First() { // templates mark the former price too
		v = v.First()
		for one := range first(all, maxOffers) {
			if r.prices.isShown(one.Text()) {
				v = one
			}
		}
	}
	if v != "" && isDigit(v[0]) { // a JSON number has no grouping
		if number.Size(string(v)) == len(v) {
			r.Price, r.Currency = number.Decimal(string(v), true), cmp.Or(number.CurrencyCode(currency), r.Currency)
		}
		return
	}
	r.setPrice(v.Text(), currency)
}

// setPrice reads a price from markup. That should be a plain decimal, but is often the text that is shown.
func (r markupReader) setPrice(text, currency string) {
	if r.Price != "" || strings.HasPrefix(text, "-") {
		return
	}
	if strings.HasPrefix(text, ".") {
		text = "0" + text
	}
	found := number.FirstAmount(text)
	for a := range number.Amounts(text) {
		if a.Sign != "" && a.At > found.At && r.prices.isShown(a.Number) { // "$20 $15", with the first struck through
			found = a
		}
	}
	currency = number.CurrencyCode(currency)
	r.Price = found.Decimal(currency)
	// "19.990" is 19.99 to the letter of the standard, unless the page shows it so or its currency has no cents.
	if point := strings.IndexByte(text, '.'); r.Price != "" && point >= 0 && found.Number == text && len(text)-point == len(".000") && digits(text) == point &&
		!number.HasNoCents(currency) && !number.HasThousandths(currency) && !strings.Contains(r.tree.Text, text) {
		r.Price = number.Decimal(text+"0", false)
	}
	if r.Price != "" {
		r.Currency, r.sign = cmp.Or(currency, r.Currency), found.Sign
	}
}

// readTags reads Open Graph's tags for products.
func (r markupReader) readTags() {
	tag := func(name string) string {
		return cmp.Or(r.facts.ProductTags[name], r.facts.OG[name], r.facts.OG["product:"+name])
	}
	r.setPrice(tag("sale_price:amount"), cmp.Or(tag("sale_price:currency"), tag("price:currency")))
	r.setPrice(cmp.Or(tag("price:amount"), tag("price")), tag("price:currency"))
	r.Currency = cmp.Or(r.Currency, number.CurrencyCode(tag("price:currency")))
	r.SKU = cmp.Or(r.SKU, code(tag("sku")))
	r.GTIN = cmp.Or(r.GTIN, gtin(tag("gtin")), gtin(tag("ean")), gtin(tag("upc")), gtin(tag("isbn")))
	r.Brand = cmp.Or(r.Brand, brand(tag("brand")))
	r.Availability = cmp.Or(r.Availability, availability(tag("availability")))
	if len(r.Images) == 0 {
		r.addImage(r.base, r.facts.OG["image"])
	}
}
