package product

import (
	"cmp"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
)

// readLooseProperties reads the properties that a template marks with no product around them: in the
// head, or near the name.
func (r *reader) readLooseProperties() {
	if r.Price != "" && r.SKU != "" {
		return
	}
	from, to := r.near()
	for id := dom.ID(1); id < from && r.tree.Nodes[id].Tag != dom.Body; id++ {
		if r.tree.Nodes[id].Tag == dom.Meta {
			r.readLooseProperty(id)
		}
	}
	for id := from; id < to; id++ {
		r.readLooseProperty(id)
	}
}

func (r *reader) readLooseProperty(id dom.ID) {
	name := r.tree.Attr(id, "itemprop")
	if name == "" && r.tree.Nodes[id].Tag == dom.Meta {
		name = r.tree.Attr(id, "name")
	}
	if name != "price" && name != "lowPrice" && name != "priceCurrency" && name != "sku" || r.placeOf(id)&(elsewhere|linked|notPrice) != 0 || r.isInOtherItem(id) {
		return
	}
	switch text := meta.Clip(cmp.Or(r.tree.Attr(id, "content"), r.tree.Visible(id)), maxName); name {
	case "sku":
		r.SKU = cmp.Or(r.SKU, code(text))
	case "priceCurrency":
		r.Currency = cmp.Or(r.Currency, isoCode(text))
	default:
		r.setPrice(text, r.Currency)
	}
}

// isInOtherItem reports whether a node is in a product, or a charge, that does not hold the name.
func (r *reader) isInOtherItem(id dom.ID) bool {
	const levels = 12
	for range levels {
		if id = r.tree.Nodes[id].Parent; r.tree.Holds(id, r.anchor) {
			break
		}
		if kind := r.tree.Attr(id, "itemtype"); kind != "" && !strings.HasSuffix(kind, "Offer") {
			return true
		}
	}
	return false
}

// readNamedCode takes the text of an element near the name whose class or id calls it the SKU.
func (r *reader) readNamedCode() {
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

func (r *reader) isNamedCode(id dom.ID) bool {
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
func (r *reader) readDataAttributes() {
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

// endsWithAny compares only the ASCII letters of name, in any case.
func endsWithAny(name string, endings ...string) bool {
	var room [maxCode]byte
	letters := room[:0]
	for _, c := range []byte(name[max(0, len(name)-len(room)):]) {
		if c|0x20-'a' < 26 {
			letters = append(letters, c|0x20)
		}
	}
	for _, ending := range endings {
		if len(letters) >= len(ending) && string(letters[len(letters)-len(ending):]) == ending {
			return true
		}
	}
	return false
}

// sole holds a value for as long as all that are added agree.
type sole struct {
	value  string
	varies bool
}

func (s *sole) add(value string) {
	s.varies = s.varies || value != "" && s.value != "" && value != s.value
	s.value = cmp.Or(s.value, value)
}

func (s *sole) get() string {
	if s.varies {
		return ""
	}
	return s.value
}
