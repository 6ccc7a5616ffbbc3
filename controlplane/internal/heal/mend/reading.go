package mend

// This file runs one step on its pages, and pairs its rows with the remembered ones.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// maxItems is how many of a page's items are studied.
	maxItems = 2000
	// keeper is a field that every item has, so that none is left out as blank and rows line up with elements.
	keeper = "_kept"
)

// bench is what versions of one step are tried on.
type bench struct {
	job   *config.Job
	mem   *memory
	pages []*page
	// lists, fitted and adopted keep what was learned, which costs far more than to try it again.
	lists   map[lesson]relisting
	fitted  map[fitting]*config.Field
	adopted map[string]config.Field
}

func newBench(job *config.Job, mem *memory, pages []*page) *bench {
	return &bench{job: job, mem: mem, pages: pages, lists: map[lesson]relisting{}, fitted: map[fitting]*config.Field{}, adopted: map[string]config.Field{}}
}

// item is a row as a step now reads it.
type item struct {
	page *page
	// match is empty if the row's place on its page is not known.
	match  field.Match
	shown  *content
	values map[string]any
	// was is the same row as it is remembered, or nil.
	was *known
	// like is the remembered row that it most resembles, which another item may resemble more.
	like *known
}

// reading is a version of a step, and what it gives.
type reading struct {
	*bench
	index     int
	old, step config.Step
	items     []*item
	// pairs are the items that are remembered.
	pairs    []*item
	verdicts map[string]verdict
	// lineages are those of the pairs.
	lineages map[string]bool
	// paired has the pairs by their rows.
	paired map[*known]*item
	// seconds counts the other items that are like one of those rows.
	seconds int
	// kept has the marks of the rows that satisfy the step's where, once that has been asked.
	kept map[string]bool
}

func (b *bench) read(old, step config.Step) *reading {
	r := &reading{bench: b, old: old, step: step, verdicts: map[string]verdict{}, lineages: map[string]bool{}}
	best, votes := map[*known]*item{}, map[*known]int{}
	for i, rows := range b.rows(step, "") {
		pg := b.pages[i]
		matches := b.matches(&step, pg)
		matches = matches[:min(len(matches), maxItems)]
		for n, values := range rows {
			it := &item{page: pg, values: values}
			if len(matches) == len(rows) {
				it.match = matches[n]
			}
			it.shown, r.items = pg.shows(it.match), append(r.items, it)
			was, n := b.recognise(&step, it)
			if it.like = was; was != nil && (n > votes[was] || n == votes[was] && it.agreement() > best[was].agreement()) {
				best[was], votes[was] = it, n
			}
		}
	}
	// A new row may have one of the several values that tell a row which has gone.
	if all := slices.Sorted(maps.Values(votes)); len(all) >= fewRows && step.ListsItems() {
		maps.DeleteFunc(best, func(was *known, _ *item) bool { return votes[was] < all[len(all)/2] && 2*votes[was] < len(was.telling) })
	}
	for was, it := range best {
		it.was, r.lineages[lineage(it.match.Node)] = was, true
	}
	r.paired, r.pairs = best, slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool { return it.was == nil })
	for _, it := range r.items {
		if it.was == nil && it.like != nil {
			r.seconds++
		}
	}
	return r
}

// agreement counts the values that an item has of the row that it is like.
func (it *item) agreement() (n int) {
	for name, want := range it.like.marks {
		if want != "" && mark(it.values[name]) == want {
			n++
		}
	}
	return n
}

func (b *bench) recognise(step *config.Step, it *item) (*known, int) {
	if step.ListsItems() {
		return b.mem.recognise(it.shown, it.values)
	}
	for _, address := range []string{it.page.task.URL.Canonical(), it.page.doc.URL.Canonical()} {
		if rows := b.mem.byURL[address]; len(rows) == 1 {
			return rows[0], len(b.mem.names) + 1
		}
	}
	return b.mem.recognise(&content{}, it.values) // a page also shows its neighbours' names
}

// rows returns the values of every item of each page, with none dropped by required or a key. Where may be "".
func (b *bench) rows(step config.Step, where string) [][]map[string]any {
	probe := config.Step{Name: step.Name, Type: step.Type, Selectors: step.Selectors, Where: where}
	if step.Method == config.MethodAPI {
		probe.Method = step.Method
	}
	probe.Config.Extraction, probe.Config.Response = step.Config.Extraction, step.Config.Response
	probe.Output.MainContentField = step.Output.MainContentField
	for name, f := range fieldsOf(&step) {
		f.Required = false
		probe = withField(probe, name, f)
	}
	if step.ItemSyntax() == config.InHTML {
		probe = withField(probe, keeper, config.Field{XPath: "count(.)"})
	} else {
		probe = withField(probe, keeper, config.Field{Selector: "$"})
	}
	job := config.NewList()
	job.Steps, job.BaseURL = []config.Step{probe}, b.pages[0].task.URL.Origin()
	job.Variables, job.JobVariables, job.Metadata = b.job.Variables, b.job.JobVariables, b.job.Metadata
	all := make([][]map[string]any, len(b.pages))
	program, err := compile(&job)
	if err != nil {
		return all
	}
	for i, pg := range b.pages {
		yield, _ := program.Read(workflow.Task{URL: pg.task.URL, Input: pg.input}, pg.doc.Parsed()) // a page that fails has no rows
		all[i] = valuesOf(yield.Items)
	}
	return all
}

func valuesOf(items []workflow.Item) (rows []map[string]any) {
	for _, it := range items[:min(len(items), maxItems)] {
		value, _ := jsonvalue.Parse([]byte(it.Metadata)) // it is a JSON object
		values, _ := value.(map[string]any)
		delete(values, keeper)
		rows = append(rows, values)
	}
	return rows
}

// matches returns a page's items, as the step finds them.
func (b *bench) matches(step *config.Step, pg *page) []field.Match {
	doc, items := pg.doc, b.filled(itemsOf(step))
	switch {
	case step.ItemSyntax() == config.InJSON:
		value := doc.Value
		if r := step.Config.Response; r != nil && r.From != nil {
			value, _ = doc.HeldJSON(b.filled(*r.From))
		}
		return doc.ItemsAt(cmp.Or(items.Selector, "$"), value)
	case doc.Root == nil:
		return nil
	case locatorOf(items) != "":
		return doc.Find(items, doc.Whole())
	case step.ListsItems() && step.GuessURLField() != "":
		return doc.Find(b.filled(fieldsOf(step)[step.GuessURLField()]), doc.Whole())
	}
	return []field.Match{doc.Whole()}
}

// filled returns a field with the job's values in the place of its references.
func (b *bench) filled(f config.Field) config.Field {
	for _, text := range []*string{&f.Selector, &f.XPath, &f.Label} {
		*text = workflow.Fill(b.job, *text)
	}
	return f
}

// trying returns each item's values with one field replaced, or nil if the items are then others.
func (r *reading) trying(name string, f config.Field) map[*item]map[string]any {
	rows := slices.Concat(r.rows(withField(r.step, name, f), "")...)
	if len(rows) != len(r.items) {
		return nil
	}
	values := make(map[*item]map[string]any, len(rows))
	for i, it := range r.items {
		values[it] = rows[i]
	}
	return values
}

// adopt makes a field part of the step, given what trying returned for it.
func (r *reading) adopt(name string, f config.Field, values map[*item]map[string]any) {
	r.step, r.kept = withField(r.step, name, f), nil
	for it, row := range values {
		it.values = row
	}
}

// scope returns where a field is looked for.
func (r *reading) scope(name string, it *item) field.Match {
	if isShared(&r.step, name) {
		return it.page.doc.Whole()
	}
	return it.match
}
