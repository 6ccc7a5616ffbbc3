package mend

// This file tells a field that has moved from another that happens to have its values.

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
)

var (
	formerValue = regexp.MustCompile(`(?i)\b(old|was|former|previous|original|regular|list|strike|struck|compare|rrp|msrp|sale|special)\b`)
	// otherRole matches the words that tell one date, or one person, from another of the same row.
	otherRole = regexp.MustCompile(`(?i)\b(updat|modif|edit|revis|review|creat|post|publish|releas|receiv|regist|valid|fil(ed|ing)|submit|argu|hear|decid|decision|issued|` +
		`start|begin|end(s|ed)?\b|open|clos|expir|due\b|deadline|copyright|photo|translat|seller|brand|owner)`)
	// markupWords are in selectors, and say nothing of a value.
	markupWords = strings.Fields("div span nth child type first last not has contains text class normalize space following preceding sibling the self")
)

// isLookalike reports whether a field that gives the remembered values may still be something else.
func (r *reading) isLookalike(name string, old, f config.Field, t tally) bool {
	node, names := r.placeOf(name, f)
	own, found := wordsOf(name, old.Selector, old.XPath, old.Label), slices.Concat(wordsOf(f.Selector, f.XPath), wordsOf(names...))
	switch {
	case f.Attribute != old.Attribute && slices.Contains([]string{"href", "src", "id", "class", "onclick"}, f.Attribute) && !r.mem.forms[name][formLink]:
		return true
	case f.Regex != "" && old.Regex == "" && r.isCutFromText(name, f), r.choosesAmongDates(name, f):
		return true
	case r.isQuantity(name) && isStruck(node) && !formerValue.MatchString(strings.Join(own, " ")):
		return true
	case r.isQuantity(name) && slices.ContainsFunc(found, func(word string) bool { return formerValue.MatchString(word) && !slices.Contains(own, word) }) &&
		r.standsBesideRival(name, f):
		return true
	}
	if t.changed+t.blank > t.overlooked+t.retold && !r.hasReallyChanged(name, old, f, names) {
		return true
	} else if r.isDistinctive(name) || overlap(own, found) {
		return false
	}
	return !r.isUncontested(name, node, found)
}

// placeOf returns the first element that a field finds in a remembered row, if any, and the labels and classes that name it.
func (r *reading) placeOf(name string, f config.Field) (node *html.Node, names []string) {
	for _, it := range r.pairs {
		if node = r.nodeOf(name, f, it); node != nil {
			return node, slices.Concat([]string{f.Label}, locate.Labels(it.page.doc, r.scope(name, it).Node, node), namesOf(node))
		}
	}
	return nil, []string{f.Label}
}

// keepsItsName reports whether a relearned field's place is named by a word of its name or of its old selector.
func (r *reading) keepsItsName(name string) bool {
	old, f := fieldsOf(&r.old)[name], fieldsOf(&r.step)[name]
	_, names := r.placeOf(name, f)
	return overlap(wordsOf(name, old.Selector, old.XPath, old.Label), wordsOf(append(names, f.Selector, f.XPath)...))
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
}

// hasReallyChanged reports whether there is evidence that a new field differs from the remembered rows because the site's
// values do. Without it, a column that mostly agrees is a neighbour, as the day of posting is to that of deciding.
func (r *reading) hasReallyChanged(name string, old, f config.Field, names []string) bool {
	was := [][]string{wordsOf(old.Label)}
	if old.Label == "" {
		was = [][]string{wordsOf(name), wordsOf(old.Selector, old.XPath)}
	}
	for _, now := range names {
		if words := wordsOf(now); len(words) > 0 && slices.ContainsFunc(was, func(own []string) bool { return slices.Equal(own, words) }) {
			return true
		}
	}
	if r.isPrice(name, old) { // prices move, and a former one is named so or stands beside the present one
		return !formerValue.MatchString(strings.Join(wordsOf(names...), " ")) && !r.standsBesideRival(name, f)
	}
	// A row that has been edited differs in another field too, which is right in the others.
	witnesses := slices.DeleteFunc(slices.Clone(r.mem.names), func(other string) bool {
		return other == name || !r.tally(other, present).isExact()
	})
	values := r.trying(name, f)
	return !slices.ContainsFunc(r.pairs, func(it *item) bool {
		return mark(values[it][name]) != it.was.marks[name] && !slices.ContainsFunc(witnesses, func(other string) bool {
			got := mark(it.values[other])
			return got != "" && got != it.was.marks[other]
		})
	})
}

func (r *reading) isPrice(name string, f config.Field) bool {
	return r.isQuantity(name) && (f.As == config.AsPrice || slices.Contains(wordsOf(name, f.Selector, f.Label), "price") ||
		strings.ContainsFunc(r.pairs[0].was.marks[name], func(c rune) bool { return unicode.Is(unicode.Sc, c) }))
}

// isUncontested reports whether a place may be believed for values that hardly vary: they are too long to be there
// by chance, and neither its names nor its part of the page say that it is something else.
func (r *reading) isUncontested(name string, node *html.Node, found []string) bool {
	if node == nil || r.mem.forms[name][formTruth] || r.mem.forms[name][formNumber] ||
		slices.ContainsFunc(r.pairs, func(it *item) bool { n := len(it.was.marks[name]); return n > 0 && n < longEnough/2 }) {
		return false
	}
	for n := node; n != nil; n = n.Parent {
		if n.Data == "nav" || n.Data == "title" || (n.Data == "footer" || n.Data == "header") && n.Parent.Data == "body" {
			return false
		}
	}
	size := 0
	for n := range node.Descendants() {
		if size++; size > maxDetails { // it is no value's own place
			return false
		} else if found = append(found, wordsOf(namesOf(n)...)...); n.Type == html.TextNode && mark(n.Data) != r.pairs[0].was.marks[name] {
			found = append(found, wordsOf(n.Data)...)
		}
	}
	return !otherRole.MatchString(strings.Join(found, " "))
}

// isConstant reports whether all of the remembered rows that are there had one value for a field.
func (r *reading) isConstant(name string) bool {
	return !slices.ContainsFunc(r.pairs, func(it *item) bool { return it.was.marks[name] != r.pairs[0].was.marks[name] })
}

// isDistinctive reports whether the remembered values are too varied for another column to have them by chance.
func (r *reading) isDistinctive(name string) bool {
	counts, commonest, rows, length := map[string]int{}, 0, 0, 0
	for _, it := range r.pairs {
		if value := it.was.marks[name]; value != "" {
			counts[value]++
			commonest, rows, length = max(commonest, counts[value]), rows+1, max(length, len(value))
		}
	}
	switch {
	case r.mem.forms[name][formTruth]:
		return rows-commonest >= 2*fewRows
	case !r.isQuantity(name) && length >= longEnough && rows < fewRows:
		return true
	}
	return len(counts) >= fewRows || len(counts) == 2 && (rows-commonest >= fewRows || length >= longEnough/2)
}

// isCutFromText reports whether a regex takes the value out of text that differs from row to row, which a label does not.
func (r *reading) isCutFromText(name string, f config.Field) bool {
	const longestLabel = 40
	pattern, err := regexp.Compile(f.Regex)
	if err != nil {
		return true
	}
	uncut := config.Field{Selector: f.Selector, XPath: f.XPath, Label: f.Label, Attribute: f.Attribute}
	rests := map[string]bool{}
	for _, it := range few.Spread(r.pairs, maxDetails) {
		text, _ := it.page.doc.Values(uncut, r.scope(name, it))[0].(string)
		if match := pattern.FindStringSubmatch(text); match != nil {
			rest := squeeze(strings.Replace(text, match[min(1, len(match)-1)], "", 1))
			if rests[rest] = true; len(rest) > longestLabel {
				return true
			}
		}
	}
	return len(rests) > 2
}

// choosesAmongDates reports whether a field takes its date from an element that holds several in a new row and in
// no remembered one, so that nothing shows which is meant.
func (r *reading) choosesAmongDates(name string, f config.Field) bool {
	if !strings.HasPrefix(f.As, config.AsDate) || f.Regex != "" || f.Attribute != "" || f.IsArray() {
		return false
	}
	hasSeveral := func(it *item) bool {
		node := r.nodeOf(name, f, it)
		if node == nil {
			return false
		}
		var parts []field.Match
		for n := range node.Descendants() {
			if n.Type == html.ElementNode && len(parts) < maxCases {
				parts = append(parts, field.Match{Node: n})
			}
		}
		dates := map[string]bool{}
		for _, got := range it.page.doc.Values(moved(f, config.Field{XPath: "."}), parts...) {
			dates[mark(got)] = true
		}
		delete(dates, "")
		delete(dates, mark(f.Default))
		return len(dates) > 1
	}
	fresh := slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool { return it.was != nil })
	return slices.ContainsFunc(few.Spread(fresh, maxCases), hasSeveral) && !slices.ContainsFunc(few.Spread(r.pairs, maxCases), hasSeveral)
}

// standsBesideRival reports whether a value's neighbour is another of its kind, as a list price's is.
func (r *reading) standsBesideRival(name string, f config.Field) bool {
	return slices.ContainsFunc(r.pairs, func(it *item) bool {
		node := r.nodeOf(name, f, it)
		if node == nil || node.Parent == nil {
			return false
		}
		for other := range node.Parent.ChildNodes() {
			if other != node && other.Type == html.ElementNode {
				got := it.page.doc.Values(moved(f, config.Field{XPath: "."}), field.Match{Node: other})[0]
				if mark(got) != "" && r.mem.forms[name][formOf(got)] && !slices.ContainsFunc(r.mem.names, func(n string) bool { return it.was.marks[n] == mark(got) }) {
					return true
				}
			}
		}
		return false
	})
}

// undoBorrowed takes back a new field that reads another field's place, unless the two always shared one.
func (r *reading) undoBorrowed() {
	old, now := fieldsOf(&r.old), fieldsOf(&r.step)
	var borrowed []string
	for _, name := range r.with(relearned) {
		if old[name].Regex == "" && slices.ContainsFunc(r.mem.names, func(other string) bool {
			return other != name && r.verdicts[other] != broken && locatorOf(old[other]) != locatorOf(old[name]) &&
				now[other].Attribute == now[name].Attribute && r.sharePlace(name, other) && !r.hasBetterClaim(name, other)
		}) {
			borrowed = append(borrowed, name)
		}
	}
	for _, name := range borrowed {
		r.verdicts[name] = broken
		r.adopt(name, old[name], r.trying(name, old[name]))
	}
}

// hasBetterClaim reports whether a field's value is all of a place's text, of which the other's is a part.
func (r *reading) hasBetterClaim(name, other string) bool {
	return !slices.ContainsFunc(r.pairs, func(it *item) bool {
		return it.was.marks[name] != "" && len(it.was.marks[name]) <= len(it.was.marks[other])
	})
}

func (r *reading) sharePlace(name, other string) bool {
	fields := fieldsOf(&r.step)
	a, b := fields[name], fields[other]
	if a.IsComputed() || b.IsComputed() || a.Fields != nil || b.Fields != nil {
		return false
	} else if r.step.ItemSyntax() != config.InHTML {
		return a.Selector == b.Selector
	}
	some, shared := few.Spread(r.pairs, maxDetails), 0
	for _, it := range some {
		if node := r.nodeOf(name, a, it); node != nil && node == r.nodeOf(other, b, it) {
			shared++
		}
	}
	return most(shared, len(some))
}

// nodeOf returns the first element with anything in it that a field finds for an item, or nil.
func (r *reading) nodeOf(name string, f config.Field, it *item) *html.Node {
	scope := r.scope(name, it)
	if scope.Node == nil || locatorOf(f) == "" {
		return scope.Node
	}
	for _, m := range it.page.doc.Find(r.filled(f), scope) {
		if m.Node != nil && (f.Attribute != "" || m.Node.FirstChild != nil) {
			return m.Node
		}
	}
	return nil
}

func isStruck(n *html.Node) bool {
	for depth := 0; n != nil && depth < fewRows; n, depth = n.Parent, depth+1 {
		if n.Data == "del" || n.Data == "s" || n.Data == "strike" {
			return true
		}
	}
	return false
}

func namesOf(n *html.Node) (names []string) {
	for _, a := range n.Attr {
		if slices.Contains([]string{"class", "id", "itemprop", "property", "name", "data-label"}, a.Key) {
			names = append(names, strings.Fields(a.Val)...)
		}
	}
	return names
}

func wordsOf(texts ...string) []string {
	return slices.DeleteFunc(locate.Words(strings.Join(texts, " ")), func(word string) bool { return len(word) < 3 || slices.Contains(markupWords, word) })
}
