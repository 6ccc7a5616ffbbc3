package data

// This file finds the list whose items the examples are.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
)

const (
	maxExamples = 40
	// listsTried is how many lists are fitted in full, and itemsTried how many items for each example.
	listsTried = 5
	itemsTried = 8
	// itemsScanned bounds the search for a value that is only part of a text.
	itemsScanned = 2000
)

// wanted is the rows that a step must give.
type wanted struct {
	rows []draft.Example
	// remembered is set if some of them may have gone or changed.
	remembered bool
}

func (w wanted) names() (names []string) {
	for _, row := range w.rows {
		for _, cell := range row {
			if !slices.Contains(names, cell.Name) {
				names = append(names, cell.Name)
			}
		}
	}
	return names
}

// attempt is what one list, or with no list one whole source, gives of the examples.
type attempt struct {
	src  *source
	list *collection
	// likely has, for each example, the items that it may be.
	likely [][]int
	votes  float64

	columns []draft.Column
	missing []string
	worth   float64
}

func fromExamples(sources []*source, w wanted) (s Step, missing []string, ok bool) {
	w.rows = few.Spread(w.rows, maxExamples)
	var lists, fitted []*attempt
	for _, src := range sources {
		for _, c := range collect(src.value).found {
			if a := (&attempt{src: src, list: c}); !stopped(src.doc) {
				a.vote(w)
				lists = append(lists, a)
			}
		}
		if len(w.rows) == 1 && src.doc.Table == nil {
			fitted = append(fitted, fitWhole(src, w.rows[0]))
		}
	}
	slices.SortStableFunc(lists, func(a, b *attempt) int {
		return cmp.Or(cmp.Compare(b.votes, a.votes), cmp.Compare(b.list.score, a.list.score))
	})
	lists = lists[:min(len(lists), listsTried)]
	for _, a := range lists {
		a.fit(w)
	}
	fitted = append(lists, fitted...)
	slices.SortStableFunc(fitted, func(a, b *attempt) int { return cmp.Compare(b.worth, a.worth) })
	for _, a := range fitted {
		if a.worth == 0 {
			break
		}
		if s, ok = a.src.step(a.list); ok {
			if s.Columns = a.columns; a.list != nil {
				s.linkAndKey(a.src, a.list)
			}
			return s, a.missing, true
		}
	}
	return Step{}, w.names(), false
}

// vote finds the items that have an example's values, without converting any.
func (a *attempt) vote(w wanted) {
	holders := map[string][]int{}
	for _, row := range w.rows {
		for _, cell := range row {
			eachText(cell.Value, 2, func(text string) { holders[text] = nil })
		}
	}
	for i, item := range a.list.items {
		eachText(item, maxLeafDepth, func(text string) {
			if have, ok := holders[text]; ok && (len(have) == 0 || have[len(have)-1] != i) {
				holders[text] = append(have, i)
			}
		})
	}
	for n, row := range w.rows {
		votes := map[int]float64{}
		for _, cell := range row {
			eachText(cell.Value, 2, func(text string) {
				have := holders[text]
				if len(have) == 0 && (n < 3 || !w.remembered) {
					have = a.partlyHolding(text)
					holders[text] = have
				}
				for _, i := range have[:min(len(have), itemsScanned)] {
					votes[i] += 1 + 1/float64(len(have))
				}
			})
		}
		var likely []int
		for i := range votes {
			likely = append(likely, i)
		}
		slices.SortFunc(likely, func(i, j int) int { return cmp.Or(cmp.Compare(votes[j], votes[i]), i-j) })
		if len(likely) > 0 {
			a.votes += votes[likely[0]]
		}
		for i := 0; len(votes) == 0 && !w.remembered && a.src.from == nil && i < min(len(a.list.items), 50); i++ { // its values may all be spelt otherwise
			likely = append(likely, i)
		}
		if len(votes) > 0 {
			likely = likely[:min(len(likely), itemsTried)]
		}
		a.likely = append(a.likely, likely)
	}
}

// partlyHolding returns the items that have a text within a longer one, or the end of a link.
func (a *attempt) partlyHolding(want string) (have []int) {
	isLink := strings.HasPrefix(want, "http")
	for i, item := range a.list.items[:min(len(a.list.items), itemsScanned)] {
		var found bool
		eachText(item, maxLeafDepth, func(text string) {
			found = found || len(want) > 2 && strings.Contains(text, want) || isLink && len(text) > 2 && strings.HasSuffix(want, text)
		})
		if found {
			have = append(have, i)
		}
	}
	return have
}

// eachText calls visit with the short scalars in a value, in lower case and with no closing zeros in a fraction.
func eachText(value any, depth int, visit func(text string)) {
	switch value := value.(type) {
	case object:
		for _, inner := range value {
			if depth > 0 {
				eachText(inner, depth-1, visit)
			}
		}
	case []any:
		for _, inner := range value {
			if depth > 0 {
				eachText(inner, depth-1, visit)
			}
		}
	default:
		text := strings.TrimSpace(textOf(value))
		if text == "" || len(text) > 2000 {
			return
		}
		if strings.Contains(text, ".") && strings.Trim(text, "-0123456789") == "." {
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		visit(strings.ToLower(text))
	}
}

// pair returns the item that each example is. An example that is no item has none.
func (a *attempt) pair(w wanted) (rows []draft.Example, items []any) {
	taken := map[int]bool{}
	for n, row := range w.rows {
		best, most := -1, 0
		for _, i := range a.likely[n] {
			if taken[i] || most == len(row) || stopped(a.src.doc) {
				continue
			}
			if given := a.given(row, a.list.items[i]); given > most {
				best, most = i, given
			}
		}
		if best >= 0 {
			taken[best] = true
			rows, items = append(rows, row), append(items, a.list.items[best])
		}
	}
	return rows, items
}

// given counts the values of an example that an item has.
func (a *attempt) given(row draft.Example, item any) (n int) {
	leaves := leavesOf([]any{item}, true)
	for _, cell := range row {
		if c := (Case{a.src.doc, item, cell}); cell.Value != nil && len(c.candidates(leaves, false)) > 0 {
			n++
		}
	}
	return n
}

// keepLikest drops the remembered rows that have gone, and were paired with an item by a value that many share.
func (a *attempt) keepLikest(rows []draft.Example, items []any) (keptRows []draft.Example, keptItems []any) {
	given := make([]int, len(rows))
	for i := range rows {
		given[i] = a.given(rows[i], items[i])
	}
	for i := range rows {
		if 2*given[i] > slices.Max(given) {
			keptRows, keptItems = append(keptRows, rows[i]), append(keptItems, items[i])
		}
	}
	return keptRows, keptItems
}

func (a *attempt) fit(w wanted) {
	rows, items := a.pair(w)
	var misses int
	if w.remembered {
		rows, items = a.keepLikest(rows, items)
		misses = len(rows) / 5
	} else if len(rows) < len(w.rows) {
		return
	}
	if len(rows) == 0 {
		return
	}
	var own, shared float64
	for _, name := range w.names() {
		cases, whole := make([]Case, len(rows)), make([]Case, len(rows))
		for i, row := range rows {
			cases[i], whole[i] = Case{a.src.doc, items[i], row.Get(name)}, Case{a.src.doc, a.src.value, row.Get(name)}
		}
		if best, ok := bestFit(cases, few.Spread(a.list.items, 50), misses); ok {
			a.columns, own = append(a.columns, best.column(name)), own+best.worth()
		} else if best, ok = bestFit(whole, nil, 0); ok && best.isNamed() && a.src.doc.Table == nil {
			column := best.column(name)
			column.Shared = true
			a.columns, shared = append(a.columns, column), shared+0.5
		} else {
			a.missing = append(a.missing, name)
		}
	}
	if own > 0 {
		a.worth = (own + shared) * float64(len(rows)) / float64(len(w.rows))
	}
}

// fitWhole takes a source for one row. A value in a list's item counts for less than it does in that list.
func fitWhole(src *source, row draft.Example) *attempt {
	a := &attempt{src: src}
	for _, cell := range row {
		best, ok := bestFit([]Case{{src.doc, src.value, cell}}, nil, 0)
		if !ok {
			a.missing = append(a.missing, cell.Name)
			continue
		}
		share := 0.4
		if best.isNamed() || best.leaf.many && !best.leaf.path.has(nth) {
			share = 0.9
		}
		a.columns, a.worth = append(a.columns, best.column(cell.Name)), a.worth+share*best.worth()
	}
	return a
}
