// Package product reads what a product page offers: from its markup first, and from what it shows
// where the markup is silent or plainly contradicted. A field that neither makes plain is left empty.
// Time is linear in the page's size.
//
// A view says what is near the product's name. A markupReader, a priceFinder, a codeReader and a
// stockReader each read one thing through it. The reading of one amount from a text knows nothing of
// pages, and is in amount.go, currency.go, decimal.go, price.go and scale.go.
package product

import (
	"cmp"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	maxName   = 300 // bytes of a name or a brand
	maxCode   = 64  // bytes of a SKU
	maxImages = 20
)

// draft is the product as far as it has been read. Readers set only what is still empty.
type draft struct {
	insight.Product
	// sign is the currency as it was written beside the price.
	sign string
	// productID is the markup's name for the product, and model the one that the page shows as its
	// maker's. They stand in for a missing SKU.
	productID, model string
	// isVariantSKU is set when the SKU is that of one size or colour among several, and so yields to a
	// code that the page shows for the product as a whole.
	isVariantSKU bool
	// isSelected is set when the URL chose one of several offers. The page may still show the first,
	// until a script runs, and so it cannot contradict that offer.
	isSelected bool
}

func (d *draft) hasOwnSKU() bool { return d.SKU != "" && !d.isVariantSKU }

// Read returns the product of the page at address, whose links are relative to base. It returns nil if
// it finds no more than a heading.
func Read(tree *dom.Tree, facts *meta.Facts, title string, address, base weburl.URL) *insight.Product {
	v, d := newView(tree, facts, title, address, base), &draft{}
	prices := &priceFinder{view: v}
	markup := markupReader{view: v, draft: d, prices: prices}
	if !markup.readItems(facts.Items) {
		markup.readItems(meta.RDFa(tree, base))
	}
	isMarkedUp := d.Name != ""
	markup.readTags()
	prices.findAnchor(d.Name)
	markup.readLooseProperties()
	stock := stockReader{view: v}.read()
	d.settlePrice(prices, stock&(saysSoldOut|maybeSoldOut|saysNotOnSale|onRequestOnly) != 0)
	codeReader{view: v, draft: d}.read()
	isOnRequest := d.Price == "" && stock&onRequestOnly != 0
	d.settleStock(stock)
	if !isMarkedUp && !isOnRequest && d.Price+d.SKU+d.GTIN+d.Brand+d.Availability == "" {
		return nil
	}
	if d.Name == "" && v.anchor != dom.Root {
		d.Name = meta.Clip(tree.Visible(v.anchor), maxName)
	}
	d.Name = cmp.Or(d.Name, meta.Clip(facts.OG["title"], maxName), v.title)
	d.Currency = cmp.Or(d.Currency, currencyOf(d.sign, tree.Text))
	if d.Currency == "" {
		d.Currency = v.currencyOfRegion(d.sign)
	}
	d.readShownImages(v)
	found := d.Product
	return &found
}
