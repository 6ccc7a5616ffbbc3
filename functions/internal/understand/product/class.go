package product

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// classPlace reads one class, such as "product__price--old" or "priceWas".
func classPlace(class string) (p place) {
	switch class {
	case "hidden", "hide", "d-none", "is-hidden":
		return unseen
	case "line-through", "text-decoration-line-through":
		return former
	}
	if strings.Contains(class, ":") { // a style for one state or width, as in "hover:line-through"
		return 0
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

// isShownWhenWide reports whether classes undo their own hiding on wider screens, as "hidden md:block" does.
func isShownWhenWide(classes string) bool {
	for class := range strings.FieldsSeq(classes) {
		if (strings.Contains(class, ":") || strings.HasPrefix(class, "d-")) && endsWithAny(class, "block", "flex", "grid", "inline") {
			return true
		}
	}
	return false
}

func wordPlace(previous, word string) place {
	switch word {
	case "price", "prices", "preis", "prix", "precio", "prezzo", "preco", "prijs", "harga", "amount", "money",
		"pricing", "pris", "cena", "hinta", "fiyat", "pret", "cost", "pvp":
		if previous == "list" || previous == "base" || previous == "retail" {
			return priced | regular
		}
		if previous == "unit" {
			return notPrice
		}
		return priced
	case "current", "final", "sale", "special", "now", "new", "our", "actual", "reduced", "discounted", "promo", "sales", "selling":
		if previous == "non" {
			return former
		}
		return current
	case "regular", "normal", "original", "standard":
		return regular
	case "old", "was", "strike", "strikethrough", "striked", "crossed", "compare", "rrp", "msrp", "uvp", "listprice", "previous", "coret",
		"before", "former", "slashed", "striken", "linethrough", "streichpreis", "barre", "ancien", "antes", "anterior", "tachado",
		"strikeout", "struck", "stroked", "prev", "barrato", "vecchio", "riscado", "oud", "oude", "stara", "eski", "statt", "pvpr":
		return former
	case "ecotax", "klarna", "afterpay", "save", "saving", "savings", "shipping", "delivery", "installment", "installments", "instalment", "monthly", "finance", "grundpreis":
		return notPrice
	case "unit":
		if previous == "" || previous == "price" || previous == "per" {
			return notPrice
		}
	case "related", "recommended", "recommendations", "upsell", "upsells", "crosssell", "similar", "recently", "minicart", "subtotal", "breadcrumb", "breadcrumbs":
		return elsewhere
	case "cart", "basket":
		if previous == "mini" || previous == "header" {
			return elsewhere
		}
	}
	// Words that are run together, as in "oldprice" and "pricebox".
	if before, after, found := strings.Cut(word, "price"); found {
		return priced | wordPlace("", before) | wordPlace("", after)
	}
	return 0
}

// struckClasses returns the classes that a page's style elements strike through wherever they are
// used. Generated names, such as "css-1x9a", say nothing themselves.
func struckClasses(tree *dom.Tree) map[string]bool {
	const longestRule = 1000
	struck := map[string]bool{}
	for id := range dom.ID(len(tree.Nodes)) {
		if tree.Nodes[id].Tag != dom.Style {
			continue
		}
		sheet, last := tree.Raw(id), 0
		for at := range occurrences(sheet, "line-through") {
			rule := sheet[max(last, at-longestRule):at]
			last = at
			selectors := rule[:max(0, strings.LastIndexByte(rule, '{'))]
			for selector := range strings.SplitSeq(selectors[strings.LastIndexAny(selectors, "{}/")+1:], ",") {
				if class, ok := strings.CutPrefix(strings.TrimSpace(selector), "."); ok && !strings.ContainsAny(class, " .:>[+~") {
					struck[class] = true
				}
			}
		}
	}
	return struck
}
