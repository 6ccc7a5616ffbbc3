package mend

// This file takes the steps in turn, each on pages that the repaired steps before it lead to.

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// The most pages to ask for: of a step that lists items, of one that does not, and of that if none is remembered.
const maxLists, maxDetails, maxUnknown = 2, 10, 3

type walk struct {
	Request
	site sample.Site
	// job has the repairs so far.
	job      config.Job
	done     []*reading
	markdown markdowns
	// mended names what was changed, for the user.
	mended, dropped, warnings []string
	doubtful                  bool
}

// page is a task's answer.
type page struct {
	task workflow.Task
	doc  *workflow.Document
	// input is that of the first page of its list, which says nothing of paging.
	input []byte
	// contents has what each element shows, once that has been asked.
	contents map[*html.Node]*content
}

func newWalk(site sample.Site, req Request) *walk {
	w := &walk{Request: req, site: site, job: *req.Job, markdown: rememberMarkdown(req.Job, req.Rows)}
	w.job.Steps, w.job.Mode, w.job.Sample = slices.Clone(w.job.Steps), "", nil
	return w
}

// compile stands a word in for each secret. Tasks hold only the secrets' names, so the site gets the real ones.
func compile(job *config.Job) (*workflow.Program, error) {
	env := map[string]string{}
	for i, name := range workflow.EnvNames(job) {
		env[name] = fmt.Sprintf("withheld%dsecret", i)
	}
	program, err := workflow.Compile(job, env)
	if err != nil {
		return nil, refuse("The config cannot be tried: %v.", err)
	}
	return program, nil
}

func (w *walk) run(ctx context.Context) error {
	program, err := compile(&w.job)
	if err != nil {
		return err
	}
	start, err := program.Start()
	if err != nil {
		return err
	}
	for i, step := range w.job.Steps {
		if step.InputFrom == "" && !w.job.Onward(i) {
			if err := w.step(ctx, i, start); err != nil {
				return err
			}
		}
	}
	return nil
}

// step repairs a step, and then those that take input from it.
func (w *walk) step(ctx context.Context, index int, offered []workflow.Task) error {
	mem := remember(&w.job, index, w.Rows)
	pages, err := w.pagesOf(ctx, index, mem, offered)
	if err != nil {
		return err
	}
	var onward []workflow.Task
	if len(pages) > 0 {
		if onward, err = w.repair(ctx, index, newBench(&w.job, mem, pages)); err != nil {
			return err
		}
	}
	step := &w.job.Steps[index]
	if len(pages) > 0 && len(onward) == 0 && !w.job.Final(index) && !step.Optional && len(mem.urls) > 0 {
		return refuse("Step %q leads to no page from %s, and the remembered rows do not show how it should.", step.Name, pages[0].task.URL)
	}
	for i := range w.job.Steps {
		if w.job.Steps[i].Source() == step.Name {
			if err := w.step(ctx, i, onward); err != nil {
				return err
			}
		}
	}
	return nil
}

// repair mends one step, and returns the tasks that it then gives to others.
func (w *walk) repair(ctx context.Context, index int, b *bench) (onward []workflow.Task, err error) {
	old := lifted(&w.job, index)
	r := b.repaired(old)
	if old.Pages() && (r.check() == nil || len(r.pairs) > 0 && len(r.pairs) < fewRows) { // the second page may have enough
		w.job.Steps[index] = lowered(r.step)
		pagination, second, err := w.turnPage(ctx, index, r)
		if err != nil {
			return nil, err
		}
		if old.Config.Pagination = pagination; second != nil {
			b.pages = append(b.pages, second)
			r = b.repaired(old)
		}
		r.step.Config.Pagination = pagination
	}
	w.dropped = addNew(w.dropped, r.with(gone)...)
	if err := r.check(); err != nil {
		return nil, err
	}
	w.job.Steps[index], w.done, r.index = lowered(r.step), append(w.done, r), index
	warnings, doubtful := r.warnings()
	w.mended, w.warnings, w.doubtful = addNew(w.mended, r.mended()...), addNew(w.warnings, warnings...), w.doubtful || doubtful
	program, err := compile(&w.job)
	if err != nil {
		return nil, err
	}
	for _, pg := range b.pages {
		yield, _ := program.Read(pg.task, pg.doc.Parsed()) // a page that fails leads nowhere
		onward = append(onward, slices.DeleteFunc(yield.Tasks, func(t workflow.Task) bool { return t.Next })...)
	}
	return onward, nil
}

// pagesOf gets a few of a step's pages, those of remembered rows if it can.
func (w *walk) pagesOf(ctx context.Context, index int, mem *memory, offered []workflow.Task) ([]*page, error) {
	step := &w.job.Steps[index]
	var known, unknown []workflow.Task
	seen := map[string]bool{}
	for _, t := range offered {
		if key := t.URL.Canonical() + t.Identity; t.Step == index && !seen[key] {
			if seen[key] = true; mem.byURL[t.URL.Canonical()] != nil {
				known = append(known, t)
			} else {
				unknown = append(unknown, t)
			}
		}
	}
	if len(offered) == 0 && w.job.Matches() && w.job.Final(index) && step.Config.URL == "" {
		for _, address := range mem.urls {
			if u, err := weburl.Parse(address); err == nil {
				known = append(known, workflow.Task{Step: index, URL: u})
			}
		}
	}
	tasks := few.Spread(known, maxDetails)
	if step.ListsItems() {
		tasks = slices.Concat(known, unknown)
		tasks = tasks[:min(len(tasks), maxLists)]
	} else if len(known) < maxUnknown {
		tasks = append(tasks, few.Spread(unknown, maxUnknown)...)
	}
	pages, failure, err := w.fetch(ctx, tasks)
	if err == nil && len(pages) == 0 && failure != "" && !step.Optional {
		return nil, refuse("No page of step %q could be read, so its selectors cannot be checked: %s.", step.Name, failure)
	}
	return pages, err
}

// fetch returns the pages that could be read, and what became of the first that could not.
func (w *walk) fetch(ctx context.Context, tasks []workflow.Task) (pages []*page, failure string, _ error) {
	if len(tasks) == 0 {
		return nil, "", nil
	}
	results, err := w.site.Answers(ctx, &w.job, tasks)
	if err != nil {
		return nil, "", err
	}
	for _, r := range results {
		if r.Failure == "" {
			r.Answer.Stop, r.Answer.Markdown = ctx.Done(), w.markdown.convert
			doc, err := workflow.Open(r.Answer)
			if err == nil {
				pages = append(pages, &page{task: r.Task, doc: doc, input: r.Task.Input, contents: map[*html.Node]*content{}})
				continue
			}
			r.Failure = err.Error()
		}
		failure = cmp.Or(failure, fmt.Sprintf("at %s, %s", r.Task.URL, r.Failure))
	}
	return pages, failure, nil
}
