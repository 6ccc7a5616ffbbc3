package product

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// readNamedCode takes the text of an element near the name whose class or id calls it the SKU.
func (r codeReader) readNamedCode() {
	if r.hasOwnSKU() {
		return
	}
	for id, end := r.near(); id < end; id++ {
		text := r.tree.Visible(id)
		if r.tree.Nodes[id].Tag == dom.Text || text == "" || len(text) > maxCode || !r.isNamedCode(id) || r.placeOf(id)&(elsewhere|linked) != 0 {
			continue
		}
		// What comes before the code is its label, in a language that fieldOf may not know.
		own := text[strings.LastIndexAny(text, " \n:#")+1:]
		if own != "" && shownCode(own) == own && (own == text || !strings.ContainsAny(text[:len(text)-len(own)], "0123456789") && gtin(own) == "") {
			r.SKU, r.isVariantSKU = own, false
			return
		}
	}
}

func (r codeReader) isNamedCode(id dom.ID) bool {
	for name, value := range r.tree.Attrs(id) {
		if name == "class" || name == "id" || strings.HasPrefix(name, "data-test") || strings.HasPrefix(name, "data-qa") {
			for class := range strings.FieldsSeq(value[:min(len(value), maxName)]) {
				if namesSKU(class) {
					return true
				}
			}
		}
	}
	return false
}

// readDataAttributes takes a SKU that the page gives its scripts or its form, if it gives just one.
func (r codeReader) readDataAttributes() {
	if r.SKU != "" {
		return
	}
	var sku sole
	for id, end := r.near(); id < end; id++ {
		for name, value := range r.tree.Attrs(id) {
			if name == "value" {
				name = r.tree.Attr(id, "name")
			}
			if name != "class" && len(name) <= maxCode && namesSKU(name) && r.placeOf(id)&(elsewhere|linked) == 0 {
				sku.add(shownCode(value[:min(len(value), 2*maxCode)]))
			}
		}
	}
	r.SKU = sku.get()
}

// namesSKU reads the name of a class, an attribute or a script's key, such as "product__sku".
func namesSKU(name string) bool {
	return endsWithAny(name, "sku", "skuvalue", "skunumber", "skucode", "productcode", "productreference", "productref", "productnumber",
		"itemcode", "itemnumber", "articlenumber", "artikelnummer", "artnr", "stockcode")
}
