package mend

// This file checks that a list still leads to its second page.

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/data"
	"github.com/trawl/trawl/controlplane/internal/learn/pager"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

// turnPage returns the step's pagination and the second page, if there is one. The pagination is a new one only if
// the old leads to no further items, and the new leads to remembered rows that the first page lacks.
func (w *walk) turnPage(ctx context.Context, index int, r *reading) (*config.Pagination, *page, error) {
	old := r.step.Config.Pagination
	second, yield, err := w.follow(ctx, index, r, old)
	if err != nil || yield.Limited || slices.ContainsFunc(yield.Tasks, func(t workflow.Task) bool { return t.Click }) {
		return old, nil, err
	}
	fresh, remembered := r.gain(second)
	if remembered > 0 || len(r.pairs) == len(r.mem.rows) {
		return old, second, nil
	}
	if found := r.findPager(); found != nil {
		found.MaxPages, found.Enabled, found.WaitAfterClick = old.MaxPages, old.Enabled, 0
		other, _, err := w.follow(ctx, index, r, found)
		if err != nil {
			return nil, nil, err
		}
		others, remembered := r.gain(other)
		if remembered > 0 {
			w.mended = append(w.mended, fmt.Sprintf("the pager of %q", r.step.Name))
			return found, other, nil
		} else if fresh == 0 && others > 0 {
			return nil, nil, refuse("The pager of step %q no longer leads on from %s. The list seems to go on at %s, but none of the remembered rows is there to prove it.",
				r.step.Name, r.pages[0].task.URL, other.task.URL)
		} else if second == nil && other == nil && len(r.pages) == 1 && 4*len(r.pairs) < 3*len(r.mem.rows) {
			return nil, nil, refuse("Step %q no longer gets past %s, which lacks many of the remembered rows. The page has a pager, and it led to no page that could be read.",
				r.step.Name, r.pages[0].task.URL)
		}
	}
	if fresh > 0 {
		return old, second, nil
	} else if len(r.pages) == 1 && !most(len(r.pairs), len(r.mem.rows)) {
		w.warnings = append(w.warnings, fmt.Sprintf("Step %q finds no second page, and most of the remembered rows are not on the first. Check its pagination.", r.step.Name))
	}
	return old, nil, nil
}

// follow returns the page to which a pagination leads from the first, or nil.
func (w *walk) follow(ctx context.Context, index int, r *reading, pagination *config.Pagination) (*page, workflow.Yield, error) {
	trial, from := *w, r.pages[0]
	trial.job.Steps = slices.Clone(w.job.Steps)
	trial.job.Steps[index].Config.Pagination = pagination
	program, err := compile(&trial.job)
	if err != nil {
		return nil, workflow.Yield{}, err
	}
	yield, _ := program.Read(from.task, from.doc.Answer) // a page that fails leads nowhere
	i := slices.IndexFunc(yield.Tasks, func(t workflow.Task) bool { return t.Next && !t.Click })
	if i < 0 {
		return nil, yield, nil
	}
	pages, _, err := trial.fetch(ctx, yield.Tasks[i:i+1])
	if len(pages) == 0 {
		return nil, yield, err
	}
	pages[0].input = from.input
	return pages[0], yield, nil
}

// gain counts a further page's items that the pages before it lack, and the remembered ones among them.
func (r *reading) gain(pg *page) (fresh, remembered int) {
	if pg == nil {
		return 0, 0
	}
	seen, met := map[string]bool{}, map[*known]bool{}
	for _, it := range r.items {
		seen[mark(it.values)], met[it.was] = true, true
	}
	next := (&bench{job: r.job, mem: r.mem, pages: []*page{pg}}).read(r.old, r.step)
	for _, it := range next.items {
		if it.was != nil && !met[it.was] {
			fresh, remembered = fresh+1, remembered+1
		} else if it.was == nil && !seen[mark(it.values)] && !next.isBlank(it) {
			fresh++
		}
	}
	// The step may not yet read this page, which shows remembered rows all the same.
	for _, row := range r.shown() {
		met[row] = true
	}
	if unmet := len(slices.DeleteFunc(next.shown(), func(row *known) bool { return met[row] })); unmet >= fewRows {
		remembered = max(remembered, unmet)
	}
	return fresh, remembered
}

func (r *reading) findPager() *config.Pagination {
	pg := r.pages[0]
	if r.step.ReadsJSON() {
		found, _, _ := data.Learn(pg.doc, nil)
		return found.Pagination
	}
	var nodes []*html.Node
	for _, it := range r.items {
		if it.page == pg && it.match.Node != nil {
			nodes = append(nodes, it.match.Node)
		}
	}
	if found, ok := pager.Find(pg.doc, nodes); ok {
		return &found.Pagination
	}
	return nil
}
