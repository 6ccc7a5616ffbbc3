package product

import (
	"slices"
	"strings"
	"unicode"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
)

// ownProduct picks the product that the page is about, and not one that it recommends.
func (r markupReader) ownProduct(products []meta.Item) (own meta.Item, found bool) {
	if len(products) == 0 {
		return own, false
	}
	names := [...][]string{words(r.title), words(r.facts.OG["title"]), nil}
	if r.anchor != dom.Root {
		names[2] = words(meta.Clip(r.tree.Visible(r.anchor), maxName))
	}
	best := -1.0
	for _, item := range products {
		name := words(item.Get("name").Text())
		score := max(likeness(name, names[0]), likeness(name, names[1]), likeness(name, names[2]))
		if link := item.Get("url").Text(); r.isThisPage(link) {
			score++
		} else if link != "" {
			score *= 0.6
		}
		if score > best {
			own, best = item, score
		}
	}
	if best >= 0.4 {
		return own, true
	}
	// A name that the page words otherwise is trusted if it has no rival and is not shown as an aside.
	name := own.Get("name").Text()
	hasRival := slices.ContainsFunc(products, func(item meta.Item) bool {
		other := item.Get("name").Text()
		return other != "" && other != name
	})
	at := strings.Index(r.tree.Text, name)
	return own, !hasRival && (name == "" || at < 0 || r.placeOf(r.textAt(at))&(elsewhere|linked) == 0)
}

func (r markupReader) isThisPage(link string) bool {
	u, err := r.base.Resolve(link)
	return link != "" && err == nil && (u.Target() == r.address.Target() || u.String() == r.facts.CanonicalURL || u.Query() == "" && u.Path() == r.address.Path() && u.Path() != "/")
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text[:min(len(text), maxName)]), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// likeness is Dice's coefficient: 1 for the same words, and 0 for none in common.
func likeness(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return 2 * float64(min(shared, len(b))) / float64(max(1, len(a)+len(b)))
}
