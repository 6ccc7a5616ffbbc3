package discover

// This file deals with the ways in which a list shows prices.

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
