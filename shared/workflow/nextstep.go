package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

var errNoURL = errors.New(`no usable URL; a link must be http or https, in a field named "detail_url" or by response.url_field`)

// yieldTasks yields the tasks that a step's rows lead to, and returns their IDs.
func (r *reading) yieldTasks(rows []row) (itemIDs []string, _ *Error) {
	for n, target := range r.step.targets {
		var lost int
		var cause error
		for i, own := range rows {
			tasks, err := r.tasksFor(target, own)
			if err != nil {
				lost, cause = lost+1, cmp.Or(cause, err)
			}
			if len(tasks) > 0 && n == len(r.step.targets)-1 {
				r.shed(rows, i)
			}
			for _, t := range tasks {
				if !r.scale.addTask(&t) {
					return nil, r.scale.err
				}
				r.yield.Tasks, itemIDs = append(r.yield.Tasks, t), append(itemIDs, t.URL.Canonical()+t.Identity)
			}
		}
		if lost == 0 {
			continue
		}
		if lost == len(rows) && len(r.step.targets) == 1 && !errors.Is(cause, errNoURL) && r.in.Page.Before == 0 {
			return nil, &Error{outcome.BadVariable, fmt.Sprintf("step %q can request none of the items: %v", target.Name, cause)}
		}
		r.warnIncomplete("Step %q gets no request for %d of %d items at %s: %v", target.Name, lost, len(rows), r.answer.URL, cause)
	}
	return itemIDs, nil
}

// tasksFor returns a target step's tasks for one row: one for each of the row's URLs.
func (r *reading) tasksFor(target *step, own row) (tasks []Task, err error) {
	x := &r.step.extractor
	name := x.linkField(own)
	links := listOf(own[name])
	if len(links) > 1 { // an array keeps the place of a blank match, which is no link
		links = slices.DeleteFunc(slices.Clone(links), func(link any) bool { return !isFilled(link) })
	}
	switch {
	case x.urlField == "" && len(links) == 0 && !r.listed:
		links = []any{r.page.base.String()}
	case len(links) == 0:
		links = []any{nil}
	}
	for _, link := range links {
		u, ok := r.follow(link)
		if !ok && target.needsURL() {
			err = errNoURL
			continue
		}
		task, failure := r.program.firstTask(target, r.handoff(own, name, link, u))
		if failure != nil {
			err = failure
			continue
		}
		tasks = append(tasks, task)
	}
	return tasks, err
}

// handoff returns what a row hands on with one of the links in its URL field.
func (r *reading) handoff(own row, urlField string, link any, u weburl.URL) handoff {
	sole := r.isSole(own)
	own = maps.Clone(own)
	if _, ok := own[urlField]; ok {
		own[urlField] = link
	}
	if r.step.extractor.json && isFilled(own[documentsField]) {
		// Further on, there is no telling what they were relative to.
		own[documentsField] = mapStrings(row{"": own[documentsField]}, r.page.absolute)[""]
	}
	from := r.step.handoff(r.in, own)
	from.url, from.page, from.response = u, r.answer.URL, r.page.value
	if from.sole = sole; sole {
		r.takeTokens(&from, r.step.targets)
	}
	return from
}
