package pointing

// This file runs a config on its first page, and on a few of its items'.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn"
	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/controlplane/internal/pointing/inert"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// furtherTime bounds, in seconds, the wait for any page but the first.
const furtherTime = 20

// sheet is a config, and what it gave.
type sheet struct {
	site sample.Site
	text string
	flow *config.Workflow
	job  *config.Job
	// lenient is program with its last step optional.
	program, lenient *workflow.Program
	columns          []column
	// pages holds the first page at 0, and then each item's. Only a few of those have been fetched.
	pages []*page
	// items are the elements of the first page's rows, and next is the task for the page after it, or nil.
	items []*html.Node
	next  *workflow.Task
}

type page struct {
	sample.Result
	fetched bool
	// doc is nil if there is no answer, and view if it is not read as HTML.
	doc  *workflow.Document
	view *inert.Page
	// unread says why the step made nothing of the answer.
	yield  workflow.Yield
	unread error
}

// column is a field of the config, and the path of the object that holds it.
type column struct {
	name   string
	field  config.Field
	step   int
	holder string
}

// The objects of a step that hold fields.
const (
	itemFields = "config.extraction.fields"
	dataFields = "config.response.metadata_fields"
	pageFields = "selectors"
)

// openSheet runs a config. Of the items' pages it fetches the wanted ones, and those that learning does.
func openSheet(ctx context.Context, site sample.Site, text string, wanted []int) (*sheet, error) {
	s := &sheet{site: site, text: text}
	start, err := s.compile()
	if err != nil {
		return nil, err
	}
	first := &page{Result: sample.Result{Task: start}}
	if err := s.fetch(ctx, s.job, first); err != nil {
		return nil, err
	} else if first.doc == nil {
		return nil, &learn.FetchError{URL: start.URL, Reason: first.Reason, Detail: first.Failure}
	}
	s.pages, s.columns = []*page{first}, columnsOf(text, s.job)
	if x := s.job.Steps[0].Config.Extraction; x != nil && x.ItemSelector+x.ItemXPath != "" && first.view != nil {
		s.items = find(first.doc, s.filled(config.Field{Selector: x.ItemSelector, XPath: x.ItemXPath}), first.doc.Root)
	}
	seen := map[string]bool{}
	for _, task := range first.yield.Tasks {
		if key := task.URL.Canonical() + " " + task.Identity; task.Next {
			s.next = &task
		} else if !seen[key] {
			s.pages, seen[key] = append(s.pages, &page{Result: sample.Result{Task: task}}), true
		}
	}
	var opened []*page
	count := len(s.pages) - 1
	for _, number := range append([]int{1, count, count/2 + 1}, wanted...) {
		if 1 <= number && number <= count && !slices.Contains(opened, s.pages[number]) {
			opened = append(opened, s.pages[number])
		}
	}
	return s, s.fetch(ctx, impatient(s.job, furtherTime), opened...)
}

// compile returns the first task.
func (s *sheet) compile() (start workflow.Task, err error) {
	var faults fault.List
	if s.flow = config.ParseWorkflow([]byte(s.text), "config_text", &faults); len(faults) > 0 {
		return start, faults
	}
	if s.job = new(s.flow.Job(config.Run{}, &faults)); len(faults) > 0 {
		return start, faults
	}
	// The answers hold no secrets, so reading them needs none. Whoever fetches has the real ones.
	env := map[string]string{}
	for _, name := range workflow.EnvNames(s.job) {
		env[name] = "value-of-" + name
	}
	if s.program, err = workflow.Compile(s.job, env); err != nil {
		return start, err
	}
	tasks, err := s.program.Start()
	if err != nil {
		return start, err
	} else if len(tasks) != 1 || tasks[0].Step != 0 || len(s.job.Steps) > 2 {
		return start, fault.At("config_text", "Pointing works on a config with one step, or with a list and its items' pages.")
	}
	lenient := *s.job
	lenient.Steps = slices.Clone(lenient.Steps)
	lenient.Steps[len(lenient.Steps)-1].Optional = true
	s.lenient, err = workflow.Compile(&lenient, env)
	return tasks[0], err
}

// impatient returns a job that waits so many seconds for its pages, and tries each twice at most.
func impatient(job *config.Job, seconds config.Seconds) *config.Job {
	brief := *job
	brief.Steps, brief.Global.Retry.MaxAttempts = slices.Clone(job.Steps), min(job.Global.Retry.MaxAttempts, 2)
	for i := range brief.Steps {
		brief.Steps[i].Timeout = seconds
	}
	return &brief
}

// fetch gets the answers to some pages' tasks, and reads them.
func (s *sheet) fetch(ctx context.Context, job *config.Job, pages ...*page) error {
	tasks := make([]workflow.Task, len(pages))
	for i, pg := range pages {
		tasks[i] = pg.Task
	}
	results, err := s.site.Answers(ctx, job, tasks)
	if err != nil {
		return err
	}
	for i, pg := range pages {
		if pg.Result, pg.fetched = results[i], true; pg.Failure == "" {
			s.read(pg)
		}
	}
	return nil
}

func (s *sheet) read(pg *page) {
	var err error
	pg.Answer.Markdown = plainText
	if pg.doc, err = workflow.Open(pg.Answer); err != nil {
		pg.Failure, pg.Reason = err.Error(), outcome.BadContent
		return
	}
	if pg.doc.Root != nil && !pg.doc.IsXML && !s.job.Steps[pg.Task.Step].ReadsJSON() {
		pg.view = inert.Reduce(pg.doc.Root)
	}
	pg.yield, pg.unread = s.program.Read(pg.Task, pg.doc.Parsed())
}

// plainText stands in for Markdown, which only a function can write.
func plainText(fragment string, _ weburl.URL) string {
	root, err := html.Parse(strings.NewReader(fragment))
	if err != nil {
		return fragment
	}
	return field.VisibleText(root, false)
}

// columnsOf returns the fields of a job's steps, in the order of its text.
func columnsOf(text string, job *config.Job) (columns []column) {
	value := config.ToJSON([]byte(text))
	for i, step := range job.Steps {
		fields := map[string]map[string]config.Field{pageFields: step.Selectors}
		if x := step.Config.Extraction; x != nil {
			fields[itemFields] = x.Fields
		}
		if r := step.Config.Response; r != nil {
			fields[dataFields] = r.MetadataFields
		}
		for _, holder := range []string{itemFields, dataFields, pageFields} {
			for name := range gjson.Get(value, inStep(i, holder)).ForEach {
				if f, ok := fields[holder][name.Str]; ok {
					columns = append(columns, column{name.Str, f, i, holder})
				}
			}
		}
	}
	return columns
}

func inStep(step int, path string) string { return fmt.Sprintf("steps.%d.%s", step, path) }

func (s *sheet) opensItems() bool { return len(s.job.Steps) == 2 }

// link returns the list's column that leads, or could lead, to its items' pages.
func (s *sheet) link() (column, bool) {
	name := s.job.Steps[0].GuessURLField()
	if s.opensItems() {
		if given, ok := strings.CutPrefix(s.job.Steps[1].Config.URL, "${input."); ok {
			name = strings.TrimSuffix(given, "}")
		}
	}
	if i := slices.IndexFunc(s.columns, func(c column) bool { return c.step == 0 && c.name == name }); i >= 0 {
		return s.columns[i], true
	}
	return column{}, false
}

// filled returns a field whose locator has the config's variables in it.
func (s *sheet) filled(f config.Field) config.Field {
	f.Selector, f.XPath, f.Label = workflow.Fill(s.job, f.Selector), workflow.Fill(s.job, f.XPath), workflow.Fill(s.job, f.Label)
	return f
}

// scopes returns the items or the pages that a step's holder has its fields read from.
func (s *sheet) scopes(step int, holder string) (scopes []scope) {
	if holder == itemFields && step == 0 && s.items != nil {
		for _, item := range s.items {
			scopes = append(scopes, scope{s.pages[0].doc, item})
		}
		return scopes
	}
	for _, pg := range s.pages {
		if pg.view != nil && pg.Task.Step == step {
			scopes = append(scopes, scope{pg.doc, pg.doc.Root})
		}
	}
	return scopes
}
