package product

import (
	"cmp"
	"iter"
	"strings"

	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/number"
)

const (
	// maxOffers bounds the offers, variants and price specifications that are looked at in one list.
	maxOffers = 100
	// maxAccounts bounds the products that may be second accounts of the page's own.
	maxAccounts = 8
)

// markupReader reads what a page declares for machines. Where that gives several prices, the one
// that the page shows is taken.
type markupReader struct {
	*view
	*draft
	prices *priceFinder
}

// readItems reads the page's own product, and reports whether it is among the items.
func (r markupReader) readItems(items []meta.Item) bool {
	var products, offers []meta.Item
	for _, item := range items {
		switch {
		case item.Is("Product", "ProductGroup", "ProductModel", "IndividualProduct", "Vehicle", "Car"),
			item.Get("offers") != "" && item.Is("Book", "SoftwareApplication", "MobileApplication", "WebApplication", "VideoGame", "Course"):
			products = append(products, item)
		case item.Is("Offer", "AggregateOffer"):
			offers = append(offers, item)
		}
	}
	own, found := r.ownProduct(products)
	if found {
		r.readProduct(own)
		// A shop and its reviews' widget often describe the one product apart.
		name := own.Get("name").Text()
		isAddressed := r.isAddressed(cmp.Or(r.facts.Resolve(own.Get("offers")).Get("url"), own.Get("url")))
		for _, item := range products[:min(len(products), maxAccounts)] {
			if other := item.Get("name").Text(); other != "" && strings.EqualFold(other, name) {
				r.readProduct(item)
				// Where each size is a product of its own, one that is in stock is enough.
				if !isAddressed && !r.isSelected && availability(r.facts.Resolve(item.Get("offers")).Get("availability").Text()) == insight.InStock {
					r.Availability = insight.InStock
				}
				sku := code(item.Get("sku").Text())
				r.isVariantSKU = r.isVariantSKU || sku != "" && sku != r.SKU && item.Get("offers") != "" && own.Get("offers") != ""
			}
		}
	}
	if len(offers) == 1 && (found || len(products) == 0) {
		r.readProduct(r.facts.Resolve(offers[0].Get("itemOffered")))
		r.readOffer(offers[0])
		return true
	}
	return found
}

func (r markupReader) readProduct(item meta.Item) {
	r.readIdentity(item)
	r.readOffers(item.Get("offers"))
	r.readOffer(item) // microdata often leaves the Offer out
	if variant, found := r.choose(item.Get("hasVariant"), func(v meta.Item) meta.Item { return r.facts.Resolve(v.Get("offers")) }); found {
		r.readIdentity(variant)
		r.readOffers(variant.Get("offers"))
	}
	if id := item.Get("productID").Text(); !strings.Contains(id, ":") || strings.HasPrefix(id, "sku:") {
		r.productID = cmp.Or(r.productID, code(id))
	}
}

func (r markupReader) readIdentity(item meta.Item) {
	r.Name = cmp.Or(r.Name, meta.Clip(item.Get("name").Text(), maxName))
	r.Brand = cmp.Or(r.Brand, brand(r.facts.NameOf(item.Get("brand"))), brand(r.facts.NameOf(item.Get("manufacturer"))))
	r.readCodes(item)
	if len(r.Images) > 0 {
		return
	}
	for v := range first(item.Get("image"), maxImages) {
		image := r.facts.Resolve(v)
		r.addImage(r.base, cmp.Or(image.Get("contentUrl").Text(), image.Get("url").Text(), v.Text()))
	}
}

func (r markupReader) readCodes(item meta.Item) {
	r.SKU = cmp.Or(r.SKU, code(item.Get("sku").Text()))
	for _, name := range [...]string{"gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn"} {
		r.GTIN = cmp.Or(r.GTIN, gtin(item.Get(name).Text()))
	}
}

func (r markupReader) readOffers(list meta.Value) {
	if offer, found := r.choose(list, func(offer meta.Item) meta.Item { return offer }); found {
		r.readOffer(offer)
		if inner, found := r.choose(offer.Get("offers"), func(offer meta.Item) meta.Item { return offer }); found {
			r.readOffer(inner)
		}
	}
}

// choose picks among offers or variants: the one that the URL selects, or else the first to be had at
// the price that the page shows.
func (r markupReader) choose(list meta.Value, offerOf func(meta.Item) meta.Item) (chosen meta.Item, found bool) {
	const selected = 8
	best, isList := -1, strings.HasPrefix(string(list), "[") && len(list) > len(list.First())+len("[]")
	var skus sole
	for v := range first(list, maxOffers) {
		item, score := r.facts.Resolve(v), 0
		offer := offerOf(item)
		if r.isAddressed(cmp.Or(offer.Get("url"), item.Get("url"))) {
			score += selected
		}
		if cmp.Or(offer.Get("price"), offer.Get("lowPrice"), offer.Get("priceSpecification")) != "" {
			score += 4
		}
		if price := offer.Get("price").Text(); isList && price != "" && r.prices.isShown(price) {
			score += 2
		}
		skus.add(code(item.Get("sku").Text()))
		if availability(offer.Get("availability").Text()) != insight.OutOfStock {
			score++
		}
		if score > best {
			chosen, best = item, score
		}
	}
	r.isVariantSKU = r.isVariantSKU || r.SKU == "" && skus.varies && best < selected
	r.isSelected = r.isSelected || isList && best >= selected
	return chosen, best >= 0
}

// isAddressed reports whether a link has the query of the page's own address.
func (r markupReader) isAddressed(link meta.Value) bool {
	query := r.address.Query()
	return query != "" && strings.HasSuffix(link.Text(), "?"+query)
}

func (r markupReader) readOffer(offer meta.Item) {
	currency := offer.Get("priceCurrency").Text()
	r.setMarkedPrice(offer.Get("price"), currency)
	for v := range first(offer.Get("priceSpecification"), maxOffers) {
		spec := r.facts.Resolve(v)
		kind := spec.Get("priceType").Text()
		if (kind == "" || strings.HasSuffix(kind, "SalePrice")) && spec.Get("validForMemberTier") == "" && !spec.Is("DeliveryChargeSpecification") {
			r.setMarkedPrice(cmp.Or(spec.Get("price"), spec.Get("minPrice")), cmp.Or(spec.Get("priceCurrency").Text(), currency))
		}
	}
	r.setMarkedPrice(offer.Get("lowPrice"), currency)
	r.Currency = cmp.Or(r.Currency, number.CurrencyCode(currency))
	r.Availability = cmp.Or(r.Availability, availability(cmp.Or(offer.Get("availability").Text(), offer.Get("availability").Item().Get("@id").Text())))
	r.readCodes(offer)
}

// first yields at most n of a list's values.
func first(list meta.Value, n int) iter.Seq[meta.Value] {
	return func(yield func(meta.Value) bool) {
		for v := range list.All() {
			if n--; n < 0 || !yield(v) {
				return
			}
		}
	}
}
