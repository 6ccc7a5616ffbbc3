package ledger

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/database"
)

// A job's row is written at every commit, so what it keeps of a step's unconverted values is small.
const (
	maxUnconvertedFields = 100
	maxExample           = 80
	maxWhy               = 200
)

// Unconverted counts a field's values that are null because they could not be given its type.
type Unconverted struct {
	Count int64 `json:"count"`
	// Example is the first of them, and Why says what is wrong with it.
	Example string `json:"example"`
	Why     string `json:"why"`
}

func (u Unconverted) String() string {
	if u.Count == 1 {
		return fmt.Sprintf("the value %q could not be converted: %s", u.Example, u.Why)
	}
	return fmt.Sprintf("%d values could not be converted, such as %q: %s", u.Count, u.Example, u.Why)
}

func (f *Fill) addUnconverted(more map[string]Unconverted) {
	if len(more) == 0 {
		return
	}
	if f.Unconverted == nil {
		f.Unconverted = map[string]Unconverted{}
	}
	for _, field := range slices.Sorted(maps.Keys(more)) {
		u, known := f.Unconverted[field]
		if !known {
			u = Unconverted{Example: clipRunes(more[field].Example, maxExample), Why: clipRunes(more[field].Why, maxWhy)}
		}
		if u.Count += more[field].Count; u.Count > 0 && (known || len(f.Unconverted) < maxUnconvertedFields) {
			f.Unconverted[field] = u
		}
	}
}

func clipRunes(text string, limit int) string {
	clipped := fmt.Sprintf("%.*s", limit, text)
	if len(clipped) < len(text) {
		clipped += "…"
	}
	return database.Text(clipped)
}

// recount mends figures that took in counted items, of which some were the same ones read again.
func (f *Fill) recount(counted int64) {
	for field, n := range f.Filled {
		f.Filled[field] = min(n, f.Items)
		u, ok := f.Unconverted[field]
		if !ok || u.Count > counted-n { // an array may have any number in one item
			continue
		}
		if u.Count = min(u.Count, f.Items-f.Filled[field]); u.Count > 0 {
			f.Unconverted[field] = u
		} else {
			delete(f.Unconverted, field)
		}
	}
}

// outerField returns the key in Filled of a field that may be nested.
func (f *Fill) outerField(field string) string {
	if _, ok := f.Filled[field]; !ok {
		field, _, _ = strings.Cut(field, ".")
	}
	return field
}

// sumUpFields warns once of each field that never matched, or had values that could not be converted.
func (f *finisher) sumUpFields() {
	for _, step := range f.job.Steps {
		matched := map[string]bool{}
		for _, field := range slices.Sorted(maps.Keys(step.Unconverted)) {
			matched[step.outerField(field)] = true
			f.log.warnf("In the field %s of the step %s, %s", field, step.Name, step.Unconverted[field])
		}
		for _, field := range slices.Sorted(maps.Keys(step.Filled)) {
			if step.Items > 0 && step.Filled[field] == 0 && !matched[field] {
				f.log.warnf("The field %s of the step %s matched nothing in %s", field, step.Name, anyOf(step.Items, "item"))
			}
		}
	}
}
