package learn

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// furtherTime bounds, in seconds, the wait for pages without which something can still be learned.
const furtherTime = 20

// page is what became of one request.
type page struct {
	sample.Result
	// doc is nil if there is a Failure.
	doc *workflow.Document
	// method is the one that a step needs to get this page.
	method string
}

// pages gets a site's pages, each once, and with a browser only where plain HTTP will not do.
type pages struct {
	site sample.Site
	seed weburl.URL
	// method is the user's, and access has their global_config and gates.
	method string
	access config.Options
	got    map[string]*page
}

func keyOf(t workflow.Task) string { return t.URL.Canonical() + " " + t.Identity }

// get returns a page for each URL.
func (p *pages) get(ctx context.Context, urls ...weburl.URL) ([]*page, error) {
	var fresh, walled []workflow.Task
	for _, u := range urls {
		if task := (workflow.Task{URL: u}); p.got[keyOf(task)] == nil {
			fresh = append(fresh, task)
		}
	}
	method := p.method
	if method == config.MethodAuto && !slices.ContainsFunc(urls, func(u weburl.URL) bool { return u.Route() != "" }) {
		method = config.MethodHTTP
	}
	if err := p.fetch(ctx, bareStep(method), fresh); err != nil {
		return nil, err
	}
	for _, task := range fresh {
		if method != p.method && p.got[keyOf(task)].wantsBrowser(p.access.Gates != "") {
			walled = append(walled, task)
		}
	}
	if err := p.fetch(ctx, bareStep(config.MethodAuto), walled); err != nil {
		return nil, err
	}
	all := make([]*page, len(urls))
	for i, u := range urls {
		all[i] = p.at(u)
	}
	return all, nil
}

// getAs is get for one page, by a method that is known to be needed.
func (p *pages) getAs(ctx context.Context, method string, u weburl.URL) (_ *page, err error) {
	if p.at(u) == nil {
		err = p.fetch(ctx, bareStep(method), []workflow.Task{{URL: u}})
	}
	return p.at(u), err
}

// at returns the page that a URL gave, or nil if it has not been asked for.
func (p *pages) at(u weburl.URL) *page { return p.got[keyOf(workflow.Task{URL: u})] }

// wantsBrowser reports whether auto would turn to a browser, whatever its selectors.
func (p *page) wantsBrowser(passesGates bool) bool {
	return p.Reason == outcome.ScriptShell || p.Reason == outcome.Challenged || p.Reason == outcome.HTTPStatus(http.StatusForbidden) || p.Reason == outcome.Gated && passesGates
}

// render asks again, as auto would, for those pages that scripts may yet fill, and reports whether a browser
// showed any. If they are barren it asks as for a step that finds nothing on them.
func (p *pages) render(ctx context.Context, barren bool, plain ...*page) (rendered bool, _ error) {
	var tasks []workflow.Task
	for _, pg := range plain {
		if p.method == config.MethodAuto && pg.isHTML() && pg.method == config.MethodHTTP && pg.Reason != outcome.ScriptShell &&
			bytes.Contains(bytes.ToLower(pg.doc.Text), []byte("<script")) {
			tasks = append(tasks, pg.Task)
		}
	}
	s := bareStep(config.MethodAuto)
	if barren {
		s.columns = append(s.columns, column("nothing", config.Field{Selector: "html > html"}))
	}
	err := p.fetch(ctx, s, tasks)
	return slices.ContainsFunc(tasks, func(t workflow.Task) bool { return p.got[keyOf(t)].Answer.Rendered }), err
}

func (p *page) isHTML() bool { return p.doc != nil && p.doc.Root != nil && !p.doc.IsXML }

func bareStep(method string) step { return step{name: "page", kind: config.StepScrape, method: method} }

// fetch has a step make requests. A page that was had before is changed in place, and only for a better one.
func (p *pages) fetch(ctx context.Context, s step, tasks []workflow.Task) error {
	if len(tasks) == 0 {
		return nil
	}
	job, err := (&plan{seed: p.seed, steps: []step{s}}).job(p.access)
	if err != nil {
		return err
	}
	if first := p.at(p.seed); first != nil && first.doc != nil && first.Reason != outcome.ScriptShell {
		job.Steps[0].Timeout, job.Global.Retry.MaxAttempts = furtherTime, min(job.Global.Retry.MaxAttempts, 2)
	}
	results, err := p.site.Answers(ctx, job, tasks)
	for _, result := range results {
		pg := open(ctx, result, cmp.Or(s.method, config.MethodHTTP))
		if before := p.got[keyOf(result.Task)]; before == nil {
			p.got[keyOf(result.Task)] = pg
		} else if pg.doc != nil && (before.doc == nil || pg.Answer.Rendered) {
			*before = *pg
		}
	}
	return err
}

func open(ctx context.Context, result sample.Result, method string) *page {
	pg := &page{Result: result, method: method}
	if pg.Answer.Stop = ctx.Done(); pg.Answer.Rendered {
		pg.method = config.MethodBrowser
	}
	if pg.Failure == "" {
		var err error
		if pg.doc, err = workflow.Open(pg.Answer); err != nil {
			pg.Failure, pg.Reason = err.Error(), outcome.BadContent
		}
	}
	return pg
}

// job returns the plan's config as it is frozen for a run.
func (p *plan) job(options config.Options) (*config.Job, error) {
	text, err := p.text()
	if err != nil {
		return nil, err
	}
	var faults fault.List
	flow := config.ParseWorkflow([]byte(text), "config", &faults)
	if len(faults) > 0 {
		return nil, faults
	}
	job := flow.Job(config.Run{Options: options}, &faults)
	return &job, faults.Err()
}
