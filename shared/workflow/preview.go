package workflow

import (
	"maps"
	"slices"
)

// previewItems is how many of a page's items a preview shows, and passes to a final step.
const previewItems = 3

type previewField struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
}

// preview yields one Item that shows what the step's selectors found, and a few tasks.
func (r *reading) preview() {
	r.count()
	found := len(r.rows)
	if r.step.extractor.where != nil {
		r.rows, r.yield.Filtered = r.satisfying(slices.DeleteFunc(r.rows, r.step.extractor.isBlank)), false
		if len(r.rows) == 0 && found > 0 {
			r.warn("where keeps none of the %d items at %s", found, r.answer.URL)
		}
	}
	shown := struct {
		ItemCount int              `json:"item_count"`
		NextURL   *string          `json:"next_url"`
		NextClick bool             `json:"next_click,omitempty"`
		Items     [][]previewField `json:"items"`
	}{ItemCount: found, Items: [][]previewField{}}
	for _, own := range r.rows[:min(len(r.rows), previewItems)] {
		values := r.secrets.storable(own, r.isField)
		fields := []previewField{}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if !isFilled(values[name]) {
				values[name] = nil
			}
			fields = append(fields, previewField{name, values[name]})
		}
		shown.Items = append(shown.Items, fields)
	}
	if r.step.pager != nil {
		if next, why := r.paging.nextTask(r.in.Page); r.paging.presses(next) {
			shown.NextClick = true
		} else if why == "" {
			shown.NextURL = new(next.URL.String())
		} else {
			r.paging.warnUnfollowed(true)
		}
	} else {
		r.paging.warnUnpaged(true)
	}
	r.yield.Items = []Item{{Metadata: jsonOf(shown)}}

	for _, target := range r.step.targets {
		limit := 1
		if len(target.targets) == 0 {
			limit = previewItems
		}
		r.yield.Tasks = append(r.yield.Tasks, r.someTasks(target, limit)...)
	}
}

func (r *reading) someTasks(target *step, limit int) (some []Task) {
	var cause error
	for _, own := range r.rows {
		tasks, err := r.tasksFor(target, own)
		if err != nil {
			cause = err
		}
		for _, t := range tasks {
			if !slices.ContainsFunc(some, t.isSame) {
				some = append(some, t)
			}
			if len(some) == limit {
				return some
			}
		}
	}
	if cause != nil {
		r.warn("Step %q gets no request for some items at %s: %v", target.Name, r.answer.URL, cause)
	}
	return some
}

// isSame reports whether two tasks of a step make the same request.
func (t Task) isSame(other Task) bool {
	return t.URL.Canonical() == other.URL.Canonical() && t.Identity == other.Identity
}
