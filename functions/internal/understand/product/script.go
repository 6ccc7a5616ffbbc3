package product

import (
	"iter"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/number"
)

// maxScripts is how many bytes of a page's scripts are searched.
const maxScripts = 256 << 10

// scripts are what a page tells its own code and its analytics. A value counts if all of them agree on it.
type scripts iter.Seq[string]

func (s scripts) sku() string {
	var sku sole
	for _, word := range [...]string{"sku", "Sku", "SKU"} {
		for key, text := range s.values(word) {
			if namesSKU(key) {
				sku.add(shownCode(text))
			}
		}
	}
	return sku.get()
}

func (s scripts) price() string {
	var price sole
	for key, text := range s.values("rice") {
		if (endsWithAny(key, "productprice") || strings.EqualFold(key, "price")) && digits(text) > 0 && number.Size(text) == len(text) {
			price.add(number.Decimal(text, false))
		}
	}
	// A whole number may count cents, and so it only casts doubt on the others.
	if !strings.Contains(price.get(), ".") {
		return ""
	}
	return price.get()
}

// scriptsOf yields the page's scripts but for its JSON-LD, up to maxScripts.
func scriptsOf(tree *dom.Tree) scripts {
	return func(yield func(string) bool) {
		room := maxScripts
		for id := range dom.ID(len(tree.Nodes)) {
			if tree.Nodes[id].Tag != dom.Script || strings.Contains(tree.Attr(id, "type"), "ld+json") {
				continue
			}
			text := tree.Raw(id)
			text = text[:min(len(text), room)]
			if room -= len(text); !yield(text) || room == 0 {
				return
			}
		}
	}
}

// values yields each key that ends in suffix, with the string or the number that it is given.
func (s scripts) values(suffix string) iter.Seq2[string, string] {
	return func(yield func(key, text string) bool) {
		for script := range s {
			for at := range occurrences(script, suffix) {
				end := at + len(suffix)
				if text := literalAfter(script[end:min(len(script), end+2*maxCode)]); text != "" && !yield(keyBefore(script[:end]), text) {
					return
				}
			}
		}
	}
}

// occurrences yields where each use of part begins.
func occurrences(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			i := strings.Index(text[from:], part)
			if i < 0 || !yield(from+i) {
				return
			}
			from += i + len(part)
		}
	}
}

// keyBefore returns the name that text ends with, apart from the signs that give it a value.
func keyBefore(text string) string {
	text = strings.TrimRight(text[max(0, len(text)-maxCode):], `\"' :=[`)
	return text[len(strings.TrimRightFunc(text, func(c rune) bool { return isLetter(c) || c == '_' || c == '-' })):]
}

// literalAfter returns the string or the number in what follows a key, as in `": "A-1"`.
func literalAfter(text string) string {
	text = strings.TrimLeft(text, `\"' `)
	if text == "" || text[0] != ':' && text[0] != '=' {
		return ""
	}
	if text = strings.TrimLeft(text[1:], `\ `); text != "" && (text[0] == '"' || text[0] == '\'') {
		quoted, _, _ := strings.Cut(text[1:], text[:1])
		return strings.ReplaceAll(quoted, `\`, "")
	}
	return text[:len(text)-len(strings.TrimLeft(text, "0123456789."))]
}
