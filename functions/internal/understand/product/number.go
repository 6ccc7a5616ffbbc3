package product

import (
	"cmp"
	"slices"
	"strings"
)

// readOwnNumber settles for the shop's own name for the product where there is no SKU: the one in
// its markup, or one in the URL that the page also shows or gives as the product's.
func (r codeReader) readOwnNumber() {
	if r.SKU = cmp.Or(r.SKU, r.productID, code(r.facts.ProductTags["retailer_item_id"])); r.SKU != "" {
		return
	}
	numbers := r.addressNumbers()
	for _, holds := range [...]func(string) bool{r.showsAlone, r.givesAsProduct, r.scriptGivesAsProduct} {
		if i := slices.IndexFunc(numbers, holds); i >= 0 {
			r.SKU = numbers[i]
			return
		}
	}
}

// addressNumbers returns the parts of the page's address that may number it, the last first. Such a
// part is mostly digits, as "B0412775" is, and the digits that it ends with count on their own.
func (r codeReader) addressNumbers() (numbers []string) {
	const shortest, tries = 5, 6
	_, canonical, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(r.facts.CanonicalURL, "https://"), "http://"), "/")
	for _, address := range [...]string{r.address.Target(), canonical} {
		parts := strings.FieldsFunc(address, func(c rune) bool { return strings.ContainsRune("/-_.,?&=~+", c) })
		for _, part := range slices.Backward(parts) {
			tail := part[len(strings.TrimRight(part, "0123456789")):]
			if strings.Contains(part, "%") || len(part) > maxCode || 3*countDigits(part) < len(part) {
				part = ""
			}
			for _, number := range [...]string{part, tail} {
				if len(number) >= shortest && len(number) <= maxCode && len(numbers) < tries && !slices.Contains(numbers, number) {
					numbers = append(numbers, number)
				}
			}
		}
	}
	return numbers
}

func countDigits(text string) (n int) {
	for _, c := range []byte(text) {
		if isDigit(c) {
			n++
		}
	}
	return n
}

// showsAlone reports whether a number is on a line of its own, or ends one after a label's sign.
func (r codeReader) showsAlone(number string) bool {
	for at := range occurrences(r.tree.Text, number) {
		before, after := trimGapRight(r.tree.Text[max(0, at-maxLabel):at]), r.tree.Text[at+len(number):]
		if (after == "" || after[0] == '\n' || after[0] == ')') && before != "" && strings.ContainsAny(before[len(before)-1:], ":#(\n") {
			return true
		}
	}
	return false
}

func (r codeReader) givesAsProduct(number string) bool {
	for id, end := r.near(); id < end; id++ {
		for name, value := range r.tree.Attrs(id) {
			if value != number {
				continue
			}
			if name == "value" {
				name = r.tree.Attr(id, "name")
			}
			if namesProduct(name) {
				return true
			}
		}
	}
	return false
}

func (r codeReader) scriptGivesAsProduct(number string) bool {
	for script := range scriptsOf(r.tree) {
		for at := range occurrences(script, number) {
			if digits(script[at+len(number):]) == 0 && namesProduct(keyBefore(script[:at])) {
				return true
			}
		}
	}
	return false
}

// namesProduct reads the name of an attribute, a form's field or a script's key.
func namesProduct(name string) bool {
	return namesSKU(name) || endsWithAny(name, "skuid", "product", "productid", "productsid", "productno", "prodid", "pid", "itemid", "itemno",
		"articleid", "artikelid", "goodsid", "goodsno", "listingid", "adid", "lotid", "contentids", "asin")
}
