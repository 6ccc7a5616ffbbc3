package product

import "strings"

// classPlace reads one class, such as "product__price--old" or "priceWas".
func classPlace(class string) (p place) {
	switch class {
	case "hidden", "hide", "d-none", "is-hidden":
		return unseen
	case "line-through":
		return notPrice
	}
	for previous, at := "", 0; at < len(class); {
		end := at + 1
		for end < len(class) && (class[end]-'a' < 26 || class[end]-'A' < 26 && class[end-1]-'A' < 26) {
			end++
		}
		word := strings.ToLower(strings.TrimLeft(class[at:end], "-_"))
		if word == "" {
			word = previous
		} else if word == "has" || word == "with" || word == "no" || word == "on" {
			break // the rest is a state
		}
		p |= wordPlace(previous, word)
		previous, at = word, end
	}
	return p
}

func wordPlace(previous, word string) place {
	switch word {
	case "price", "prices", "preis", "prix", "precio", "prezzo", "preco", "prijs", "harga", "amount", "money":
		if previous == "list" || previous == "base" || previous == "retail" {
			return priced | regular
		}
		return priced
	case "current", "final", "sale", "special", "now", "new", "our", "actual", "saleprice", "ourprice":
		return current
	case "regular", "normal", "original", "standard":
		return regular
	case "old", "oldprice", "was", "strike", "strikethrough", "striked", "crossed", "compare", "rrp", "msrp", "uvp", "listprice", "previous", "coret",
		"save", "saving", "savings", "shipping", "delivery", "installment", "installments", "instalment", "monthly", "finance", "unit", "grundpreis":
		return notPrice
	case "related", "recommended", "recommendations", "upsell", "upsells", "crosssell", "similar", "recently", "minicart", "subtotal", "breadcrumb", "breadcrumbs":
		return elsewhere
	case "cart", "basket":
		if previous == "mini" || previous == "header" {
			return elsewhere
		}
	}
	return 0
}
