package product

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

const (
	// maxLabel is the size of the longest label, and labelsAfter how far past the name one may be.
	maxLabel    = 28
	labelsAfter = 20_000
)

// readLabels reads what follows labels such as "Item no." and "Brand:".
func (r codeReader) readLabels() {
	if r.hasOwnSKU() && r.GTIN != "" && r.Brand != "" {
		return
	}
	sku, surest := "", noField
	from, _ := r.near()
	end := r.nodeAt(int(r.tree.Nodes[r.anchor].From) + labelsAfter)
	for id := from; id <= end; id++ {
		n := &r.tree.Nodes[id]
		if n.Tag != dom.Text || n.From == n.To || n.To-n.From > 160 {
			continue
		}
		for text := r.tree.Visible(id); text != ""; {
			at := int(n.To) - len(text)
			kind, size := labelIn(text)
			text = afterPause(text)
			// What is unseen may be a closed tab, but it may also be another size's, so it is less sure.
			if kind == skuField && r.placeOf(id)&unseen != 0 {
				kind = looseSKUField
			}
			if kind == noField || r.placeOf(id)&(elsewhere|linked) != 0 || kind < modelField && r.placeOf(id)&unseen != 0 {
				continue
			}
			switch gap, rest := valueAfter(r.tree.Text[at+size:]); {
			case kind == gtinField:
				r.GTIN = cmp.Or(r.GTIN, gtin(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789-"))]))
			case kind == brandField:
				if tag := r.tree.Nodes[n.Parent].Tag; strings.ContainsAny(gap, ":：") || at+size == int(n.To) && (tag == dom.Th || tag == dom.Td || tag == dom.Dt) {
					r.Brand = cmp.Or(r.Brand, brand(strings.TrimRight(rest[:len(rest)-len(afterBar(rest))], barSigns+" ")))
				}
			case kind == skuField || strings.ContainsAny(gap, ":#.：") || at+size == int(n.To) && shownCode(rest) == rest:
				own := cmp.Or(spacedCode(rest, kind == skuField && strings.Contains(gap, ":")), shownCode(rest))
				if kind > looseSKUField && strings.Contains(r.address.Path(), own) {
					kind = addressedSKUField
				}
				if own != "" && kind > surest {
					sku, surest = own, kind
				}
			}
		}
	}
	if surest == modelField {
		r.model = sku
	} else if r.SKU == "" || r.isVariantSKU && surest >= skuField {
		r.SKU, r.isVariantSKU = sku, false
	}
}

const barSigns = "|·•"

// afterBar returns what follows the first sign that parts a line.
func afterBar(text string) string {
	for _, bar := range [...]string{"|", "·", "•"} {
		if _, rest, found := strings.Cut(text, bar); found {
			return rest
		}
	}
	return ""
}

// afterPause returns what follows the first place in a line where another label may begin.
func afterPause(text string) string {
	for at, c := range text {
		if strings.ContainsRune(barSigns+"(,;", c) || strings.ContainsRune("-–/", c) && at > 0 && text[at-1] == ' ' {
			return text[at+utf8.RuneLen(c):]
		}
	}
	return ""
}

// labelIn returns the longest label that text begins with, and its size.
func labelIn(text string) (kind field, size int) {
	var room [2 * maxLabel]byte
	letters, end := room[:0], 0
	check := func() {
		if own := fieldOf(string(letters)); own != noField {
			kind, size = own, end
		}
	}
	for at, c := range text {
		switch {
		case at > maxLabel:
			return kind, size
		case c|0x20 >= 'a' && c|0x20 <= 'z':
			letters, end = append(letters, byte(c|0x20)), at+1
		case c > unicode.MaxASCII && c != 'º' && unicode.IsLetter(c):
			letters, end = append(letters, string(unicode.ToLower(c))...), at+len(string(c))
		default:
			if end == at {
				check()
			}
			if c == ':' || '0' <= c && c <= '9' {
				return kind, size
			}
		}
	}
	check()
	return kind, size
}

// valueAfter splits the text after a label into the signs that follow it and the rest of that line.
func valueAfter(text string) (gap, rest string) {
	text = text[:min(len(text), 2*maxCode)]
	rest = strings.TrimLeft(text, " \n.:：#°º\u00a0\u200e\u200f")
	gap = text[:len(text)-len(rest)]
	rest, _, _ = strings.Cut(rest, "\n")
	return gap, rest
}
