// Package product reads what a product page offers: from its markup first, and from what it shows
// second. A field that neither makes plain is left empty. Time is linear in the page's size.
package product

import (
	"cmp"
	"slices"
	"strings"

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

// reader fills in a product. Each of its methods sets only what is still empty.
type reader struct {
	insight.Product
	tree  *dom.Tree
	facts *meta.Facts
	title string

	address, base weburl.URL

	// anchor is where the page shows the product's name. What is near it is about the product.
	anchor dom.ID
	// sign is the currency as it was written beside the price.
	sign string
	// productID is the markup's name for the product, and model the one that the page shows as its
	// maker's. They stand in for a missing SKU.
	productID, model string
	// isVariantSKU is set when the SKU is that of one size or colour among several, and so yields to a
	// code that the page shows for the product as a whole.
	isVariantSKU bool
	// isOnRequest is set when the page says that the price must be asked for.
	isOnRequest bool
	// hint remembers shownHint.
	hint *float64
	// places remembers placeOf.
	places map[dom.ID]place
}

// Read returns the product of the page at address, whose links are relative to base. It returns nil if
// it finds no more than a heading.
func Read(tree *dom.Tree, facts *meta.Facts, title string, address, base weburl.URL) *insight.Product {
	r := reader{tree: tree, facts: facts, title: meta.Clip(title, maxName), address: address, base: base, anchor: facts.Headline, places: map[dom.ID]place{}}
	if !r.readItems(facts.Items) {
		r.readItems(meta.RDFa(tree, base))
	}
	isMarkedUp := r.Name != ""
	r.readTags()
	r.findAnchor()
	r.readLooseProperties()
	r.readShownPrice()
	r.readLabels()
	r.readNamedCode()
	r.readDataAttributes()
	r.readOwnNumber()
	r.readScripts()
	r.SKU = cmp.Or(r.SKU, r.model)
	r.readShownStock()
	if !isMarkedUp && !r.isOnRequest && r.Price+r.SKU+r.GTIN+r.Brand+r.Availability == "" {
		return nil
	}
	if r.Name == "" && r.anchor != dom.Root {
		r.Name = meta.Clip(tree.Visible(r.anchor), maxName)
	}
	r.Name = cmp.Or(r.Name, meta.Clip(facts.OG["title"], maxName), r.title)
	r.Currency = cmp.Or(r.Currency, currencyOf(r.sign, tree.Text))
	if r.Currency == "" {
		r.Currency = r.currencyOfRegion()
	}
	r.readShownImage()
	found := r.Product
	return &found
}

func (r *reader) hasOwnSKU() bool { return r.SKU != "" && !r.isVariantSKU }

// readTags reads Open Graph's tags for products.
func (r *reader) readTags() {
	tag := func(name string) string {
		return cmp.Or(r.facts.ProductTags[name], r.facts.OG[name], r.facts.OG["product:"+name])
	}
	r.setPrice(tag("sale_price:amount"), cmp.Or(tag("sale_price:currency"), tag("price:currency")))
	r.setPrice(tag("price:amount"), tag("price:currency"))
	r.Currency = cmp.Or(r.Currency, isoCode(tag("price:currency")))
	r.SKU = cmp.Or(r.SKU, code(tag("sku")))
	r.GTIN = cmp.Or(r.GTIN, gtin(tag("gtin")), gtin(tag("ean")), gtin(tag("upc")), gtin(tag("isbn")))
	r.Brand = cmp.Or(r.Brand, brand(tag("brand")))
	r.Availability = cmp.Or(r.Availability, availability(tag("availability")))
	if len(r.Images) == 0 {
		r.addImage(r.facts.OG["image"])
	}
}

func (r *reader) addImage(ref string) {
	if ref == "" || len(r.Images) == maxImages {
		return
	}
	if u, err := r.base.Resolve(ref); err == nil && !slices.Contains(r.Images, u.String()) {
		r.Images = append(r.Images, u.String())
	}
}

// readShownImage takes the pictures near the name that are captioned with it.
func (r *reader) readShownImage() {
	if len(r.Images) > 0 || r.Name == "" {
		return
	}
	for id, end := r.near(); id < end; id++ {
		if n := &r.tree.Nodes[id]; n.Tag == dom.Img && !n.Hidden && r.placeOf(id)&elsewhere == 0 {
			if alt := meta.Clip(r.tree.Attr(id, "alt"), maxName); strings.EqualFold(alt, r.Name) || strings.HasPrefix(alt, r.Name) {
				r.addImage(cmp.Or(r.tree.Attr(id, "data-src"), r.tree.Attr(id, "src")))
			}
		}
	}
}
