package product

import (
	"cmp"
	"strings"

	"github.com/trawl/trawl/functions/internal/meta"
)

// readOwnNumber settles for the shop's own name for the product where there is no SKU: the one in
// its markup, or one in the URL that the page also shows or gives as the product's.
func (r *reader) readOwnNumber() {
	if r.SKU = cmp.Or(r.SKU, r.productID, code(r.facts.ProductTags["retailer_item_id"])); r.SKU != "" {
		return
	}
	const shortest, tries = 5, 4
	var numbers []string
	for part := range strings.FieldsFuncSeq(r.base.Path(), func(c rune) bool { return strings.ContainsRune("/-_.,", c) }) {
		if len(part) >= shortest && len(part) <= maxCode && digits(part) == len(part) && len(numbers) < tries {
			numbers = append(numbers, part)
		}
	}
	for _, number := range numbers {
		if r.showsAlone(number) || r.givesAsProduct(number) {
			r.SKU = number
		}
	}
}

// showsAlone reports whether a number is on a line of its own, or ends one after a colon.
func (r *reader) showsAlone(number string) bool {
	before, after, found := strings.Cut(r.tree.Text, number)
	before = trimGapRight(before)
	return found && (after == "" || after[0] == '\n') && (strings.HasSuffix(before, ":") || strings.HasSuffix(before, "\n"))
}

func (r *reader) givesAsProduct(number string) bool {
	for id, end := r.near(); id < end; id++ {
		for name, value := range r.tree.Attrs(id) {
			if value != number {
				continue
			}
			if name == "value" {
				name = r.tree.Attr(id, "name")
			}
			if name = strings.ToLower(meta.Clip(name, maxCode)); strings.Contains(name, "sku") || strings.Contains(name, "product") {
				return true
			}
		}
	}
	return false
}
