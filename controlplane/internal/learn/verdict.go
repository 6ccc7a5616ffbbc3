package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/spot"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/outcome"
)

// maxMisses is how many values an error names.
const maxMisses = 10

// reproduces returns a fault unless each example is a row that the lesson gives on one of the list's pages. Its
// own page's values count only if that was fetched, and a column only if it was not put forward with a doubt.
func (l *lesson) reproduces(pages *pages, examples []draft.Example, listPages ...*page) error {
	var listed []item
	var whole []row
	for i, pg := range listPages {
		if pg == nil || slices.Contains(listPages[:i], pg) {
			continue
		}
		items, _ := itemsOf(pages, l.steps[0], pg) // a page that cannot be read has none
		if listed = append(listed, items...); len(l.steps) > 1 {
			seen, _ := l.try(pages, pg)
			whole = append(whole, seen.rows...)
		}
	}
	onList, all := sureNames(l.steps[:1]), sureNames(l.steps)
	for _, example := range examples {
		i := slices.IndexFunc(listed, func(it item) bool { return it.has(example, onList) })
		if i < 0 {
			rows := make([]row, len(listed))
			for i, it := range listed {
				rows[i] = it.row
			}
			return differs(example, onList, rows)
		}
		if len(l.steps) == 1 || listed[i].link.IsZero() {
			continue
		}
		if own := pages.at(listed[i].link); own == nil {
			l.doubt("Some examples were checked only against the list, and not against their own pages.")
		} else if own.doc != nil && !slices.ContainsFunc(whole, func(r row) bool { return r.has(example, all) }) {
			return differs(example, all, whole)
		}
	}
	return nil
}

// sureNames leaves out the lists that were put forward with a doubt, which may have more than was asked for.
func sureNames(steps []step) (names []string) {
	for _, s := range steps {
		for _, c := range s.columns {
			if c.Doubt == "" || !c.Field.IsArray() {
				names = append(names, c.Name)
			}
		}
	}
	return names
}

// differs names the values in which the nearest row is not the example.
func differs(example draft.Example, names []string, rows []row) (faults fault.List) {
	wrong := func(r row) draft.Example {
		return slices.DeleteFunc(filled(only(example, names)), func(c draft.Cell) bool { return spot.Same(c, r[c.Name]) })
	}
	nearest := slices.MinFunc(append(rows, nil), func(a, b row) int { return len(wrong(a)) - len(wrong(b)) })
	for _, c := range wrong(nearest) {
		faults.Add(fault.Key("examples", c.Name), "the best config that was found does not give %s; its nearest row has %s", shown(c.Value), shown(nearest[c.Name]))
	}
	if len(faults) == 0 {
		faults.Add("examples", "the best config that was found gives no rows")
	}
	return faults
}

func doesNotRun(err error) fault.List {
	return fault.At("url", "the config that was learned for it does not run: %v", err)
}

// finder says which values are on a page at all.
type finder struct {
	index *spot.Index
	// leaves holds the values of JSON or CSV.
	leaves []any
}

func newFinder(pg *page) finder {
	f := finder{index: spot.NewIndex(pg.doc)}
	jsonvalue.MapLeaves(pg.doc.Value, func(leaf any) any {
		f.leaves = append(f.leaves, leaf)
		return nil
	})
	return f
}

// absent returns the first part of a cell's value that is not on the page.
func (f finder) absent(cell draft.Cell) (draft.Cell, bool) {
	values, isList := cell.Value.([]any)
	if !isList {
		values = []any{cell.Value}
	}
	for _, cell.Value = range values {
		if len(f.index.Find(cell)) == 0 && !slices.ContainsFunc(f.leaves, func(leaf any) bool { return leaf != nil && spot.Same(cell, leaf) }) {
			return cell, true
		}
	}
	return cell, false
}

// share returns how much of the examples is on the page, from 0 to 1.
func (f finder) share(examples ...draft.Example) float64 {
	var found, all float64
	for _, example := range examples {
		for _, cell := range filled(example) {
			if _, absent := f.absent(cell); !absent {
				found++
			}
			all++
		}
	}
	return found / max(all, 1)
}

func (f finder) nearest(cell draft.Cell) string {
	best, least := f.index.Nearest(cell), -1
	want := spot.Fold(excerpt(fmt.Sprint(cell.Value), sampleLength))
	for _, leaf := range f.leaves {
		if leaf == nil {
			continue
		}
		text := excerpt(fmt.Sprint(leaf), sampleLength)
		if distance := fault.EditDistance(want, spot.Fold(text)); least < 0 || distance < least {
			best, least = text, distance
		}
	}
	return best
}

// addMisses adds a fault for each of an example's values that none of the finders has.
func addMisses(faults *fault.List, example draft.Example, where string, finders ...finder) {
	for _, cell := range filled(example) {
		miss, absent := finders[0].absent(cell)
		if !absent || len(*faults) >= maxMisses {
			continue
		}
		var nearest []string
		for _, f := range finders {
			if text := f.nearest(miss); text != "" && !slices.Contains(nearest, shown(text)) {
				nearest = append(nearest, shown(text))
			}
		}
		hint := "no text there is like it"
		if len(nearest) > 0 {
			hint = "the nearest text is " + strings.Join(nearest, " or ")
		}
		faults.Add(fault.Key("examples", cell.Name), "%s is not on %s; %s", shown(miss.Value), where, hint)
	}
}

// notFound says why the named columns could not be learned from a page.
func notFound(pg *page, examples []draft.Example, names []string) (faults fault.List) {
	f := newFinder(pg)
	for _, example := range examples {
		addMisses(&faults, only(example, names), pg.Answer.URL.String(), f)
	}
	if len(faults) == 0 {
		first := filled(only(examples[0], names))
		first = append(first, filled(examples[0])...)
		faults.Add("examples", "the values of %s, such as %s, are on %s, but not each with the rest of its row in one item of a list. "+
			"Give rows as the page groups them, or one row for a page that is no list", strings.Join(names, ", "), shown(first[0].Value), pg.Answer.URL)
	} else if pg.Reason == outcome.ScriptShell {
		faults.Add("method", "%s", shellAdvice)
	}
	return faults
}

// notFoundOnOwn is notFound for the pages that the examples' items link to.
func notFoundOnOwn(list *page, known []exampled, names []string) (faults fault.List) {
	onList := newFinder(list)
	for _, k := range known {
		addMisses(&faults, only(k.example, names), fmt.Sprintf("the item in the list, nor on its own page, %s", k.Answer.URL), newFinder(k.page), onList)
	}
	if len(faults) == 0 {
		faults.Add("examples", "no one selector gives the values of %s on each example's own page; try one example alone", strings.Join(names, ", "))
	}
	return faults
}
