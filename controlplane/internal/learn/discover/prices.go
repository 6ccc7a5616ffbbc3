package discover

// This file deals with the ways in which pages show prices.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/typing"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/number"
)

func isSinglePrice(text string) bool { return text != "" && !isNoSinglePrice(text) }

func (c *column) isPrice() bool { return c.mostly(isSinglePrice) }

// isSamePrice reports whether two texts are one amount, as a shop writes it for the eye and for screen readers.
func isSamePrice(a, b string) bool {
	return isSinglePrice(a) && isSinglePrice(b) && number.FirstAmount(a).Decimal("") == number.FirstAmount(b).Decimal("")
}

// joinPrices makes one column of the price of items that are reduced and that of those that are not.
func joinPrices(all []*column, read reader) []*column {
	current := func(c *column) bool {
		return c.node != nil && c.label == "" && c.field.Selector != "" && !isStruck(c.node) && slices.ContainsFunc(c.texts, typing.IsPrice)
	}
	for i, first := range all {
		for j, second := range all[:i] {
			if !current(first) || !current(second) {
				continue
			}
			const whole = ":not(:has(del, s, ins))"
			a, b := second.field.Selector, first.field.Selector
			for _, css := range []string{a + ", " + b, a + whole + ", " + b, a + ", " + b + whole} {
				texts := read.texts(config.Field{Selector: css})
				if isUnion(texts, first.texts, second.texts) {
					all[j].field.Selector, all[j].texts = css, texts
					return slices.Delete(all, i, i+1)
				}
			}
		}
	}
	return all
}

// isUnion reports whether each sample has a price in at most one of two columns, and texts loses nothing of them.
func isUnion(texts, a, b []string) bool {
	for i, text := range texts {
		want := a[i]
		if isSinglePrice(b[i]) {
			if isSinglePrice(want) && want != b[i] {
				return false
			}
			want = b[i]
		}
		if text != cmp.Or(want, b[i]) {
			return false
		}
	}
	return true
}

// isNoSinglePrice reports whether a text is more than an amount after a few words, such as "Sale price $5".
func isNoSinglePrice(text string) bool {
	words := strings.Fields(text)
	for i := range words[:min(len(words), 4)] {
		if typing.IsPrice(strings.Join(words[i:], " ")) {
			return false
		} else if strings.ContainsAny(words[i], "0123456789") {
			break
		}
	}
	return text != ""
}

// settlePrice keeps one of the columns that may be the price: one that a reader sees, if it is what
// the page declares to machines, or else the declared one. A page shows many other amounts.
func (all pages) settlePrice(columns []*column) []*column {
	var shown, declared []*column
	for _, c := range columns {
		if c.names[0] != "price" {
			continue
		} else if c.texts = reader(all.read).texts(c.field); c.node == nil && c.label == "" {
			if c.filled() == len(all) && amountOf(c.texts[0]) > 0 && len(strings.Fields(c.texts[0])) <= 2 {
				declared = append(declared, c)
			}
		} else if c.filled() > 0 && c.isPrice() {
			shown = append(shown, c)
		}
	}
	agreed := slices.DeleteFunc(slices.Clone(shown), func(c *column) bool {
		return !slices.ContainsFunc(declared, func(other *column) bool { return amountOf(c.texts[0]) == amountOf(other.texts[0]) })
	})
	best := cmp.Or(slices.Concat(agreed, declared, shown)...)
	return slices.DeleteFunc(columns, func(c *column) bool { return best != nil && c.names[0] == "price" && c != best })
}

func amountOf(text string) float64 { return number.Float(number.FirstAmount(text).Decimal("")) }
