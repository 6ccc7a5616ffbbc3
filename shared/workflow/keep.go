package workflow

// This file counts a page's rows, and decides which of them are kept.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trawl/trawl/shared/outcome"
)

func (r *reading) count() {
	x, counted := &r.step.extractor, &r.page.fields
	r.yield.ItemCount, r.yield.Filled = int64(len(r.rows)), map[string]int64{}
	for name, n := range counted.Filled {
		r.yield.Filled[name] = min(n, r.yield.ItemCount)
	}
	if f := x.fields.Get(x.urlField); x.json && f != nil && !f.Invents() { // an item may itself be its URL
		r.yield.Filled[f.Name] = int64(len(slices.DeleteFunc(slices.Clone(r.rows), func(values row) bool { return !isFilled(values[f.Name]) })))
	}
	if len(counted.Failures) > 0 {
		r.yield.Unconverted = map[string]Unconverted{}
	}
	for name, failure := range counted.Failures {
		r.yield.Unconverted[name] = Unconverted(failure)
	}
}

// dropIncomplete returns the rows that have their required fields, and reports the others.
func (r *reading) dropIncomplete() ([]row, *Error) {
	x := &r.step.extractor
	if len(r.rows) == 0 {
		return nil, r.noItems()
	}
	kept := make([]row, 0, len(r.rows))
	var blank int
	dropped := map[string]int{}
	for i, values := range r.rows {
		switch f := x.fields.Missing(values); {
		case f != nil && !r.listed:
			return nil, &Error{outcome.MissingField, fmt.Sprintf("the required field %q is missing: %s", f.Name, r.whyMissing(f.Name, fmt.Sprintf("%q ", f.Source)))}
		case f != nil:
			dropped[f.Name]++
			r.yield.Cut = r.yield.Cut || !r.blank[i] // a heading row is no item
		case r.listed && r.blank[i]:
			blank++
		default:
			kept = append(kept, values)
		}
	}
	r.yield.Cut = r.yield.Cut || len(kept) == 0
	for _, f := range x.fields {
		if n := dropped[f.Name]; n > 0 {
			r.warn("Dropped %d of %d items at %s: the required field %q %s", n, len(r.rows), r.answer.URL, f.Name, r.whyMissing(f.Name, ""))
		}
	}
	if blank > r.headings || blank > 0 && len(kept) == 0 {
		r.warn("Dropped %d of %d items at %s: none of their fields matched", blank, len(r.rows), r.answer.URL)
	}
	return kept, nil
}

func (r *reading) whyMissing(name, subject string) string {
	if failure, ok := r.page.fields.Failures[name]; ok {
		return fmt.Sprintf("%sgave %q, which cannot be converted: %s", subject, failure.Example, failure.Why)
	}
	return subject + "matched nothing"
}

// noItems warns of a list with none, and fails an answer that should be one item.
func (r *reading) noItems() *Error {
	x, where := &r.step.extractor, "the answer"
	switch link := x.fields.Get(x.urlField); {
	case x.elements != nil:
		where = fmt.Sprintf("%q", x.elements.Source)
	case x.items != nil:
		where = fmt.Sprintf("%q", x.items.source)
	case link != nil && !x.json:
		where = fmt.Sprintf("%q", link.Source)
	}
	if !r.listed {
		return &Error{outcome.BadContent, fmt.Sprintf("data_path %s matched nothing", where)}
	}
	var advice string
	if r.page.scripted {
		advice = "; if the page draws them late, add a wait action for that selector"
	}
	r.warn("Step %q found no items at %s: %s gave none%s", r.step.Name, r.answer.URL, where, advice)
	return nil
}

// satisfying returns the rows for which the step's where holds. One on which it fails may have been wanted.
func (r *reading) satisfying(rows []row) (kept []row) {
	where := r.step.extractor.where
	if where == nil {
		return rows
	}
	var failed int
	var cause error
	for _, values := range rows {
		if holds, err := r.page.fields.Holds(where, values); err != nil {
			failed, cause = failed+1, cmp.Or(cause, err)
		} else if holds {
			kept = append(kept, values)
		}
	}
	if failed > 0 {
		r.warnIncomplete("Dropped %d of %d items at %s: where failed: %v", failed, len(rows), r.answer.URL, cause)
	}
	r.yield.Filtered = !r.listed && len(rows) > 0 && len(kept)+failed == 0
	return kept
}
