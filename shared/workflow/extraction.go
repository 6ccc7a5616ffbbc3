package workflow

import (
	"slices"
	"sync"

	"github.com/trawl/trawl/shared/csvtable"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// extraction is a task's answer, and the rows that its step's selectors found there.
type extraction struct {
	secrets *secrets
	task    Task
	step    *step
	in      *input
	answer  Answer
	page    page
	scale   scale

	// table is set if the answer is CSV.
	table *csvtable.Table

	rows []row
	// unfiltered holds the items from which a filter in data_path picked the rows.
	unfiltered []any
	// listed is set if the rows are items on the page, and not the page itself.
	listed bool
	// blank tells the rows to which the page gave nothing, and headings counts those that are plainly no items.
	blank    []bool
	headings int
}

func (e *extraction) extract() *Error {
	x, pg := &e.step.extractor, &e.page
	pg.fields = field.Page{
		Search: pg.search, URL: e.answer.URL.String(), Header: e.answer.Header, Carried: overlay(e.in.Spare, e.in.Fields),
		Absolute: pg.absolute, Mask: e.secrets.Mask, HasSecrets: e.secrets.HasSecrets(), Language: sync.OnceValue(e.answer.Language),
		Markdown: func(fragment string) string { return e.answer.Markdown(fragment, e.secrets.Conceal(pg.base)) },
	}
	var err *Error
	switch {
	case !e.scale.add(e.treeWeight(), 0):
	case x.json && e.in.Page.Before > 0 && len(e.answer.Text) == 0:
		e.listed = true // as a 204 past the end
	case e.isCSV():
		err = e.extractCSV()
	case x.from == nil && e.isXML():
		err = e.extractXML()
	case !x.json:
		// A base with secrets in it, or a page whose scripts did not run, is read anew.
		if p := e.answer.parsed; p != nil && p.scripted == pg.scripted && pg.base.String() == e.answer.URL.String() {
			pg.tree, pg.base = p.tree, p.base
		} else {
			err = pg.parseHTML(e.answer.Text)
		}
		if err == nil {
			e.readRows(x.htmlItems(pg, pg.root()), false)
		}
	default:
		if x.from != nil {
			err = pg.findJSON(x.from, e.answer.Text, e.isXML())
		} else {
			err = pg.parseJSON(e.answer.Text)
		}
		if err == nil {
			e.readRows(x.itemsInJSON(pg), x.elements == nil)
			e.unfiltered = x.filter.unfiltered(pg)
		}
	}
	if e.scale.err != nil {
		return e.scale.err
	}
	if err != nil && x.json && e.in.Page.Before > 0 { // the page before could be read, so the config is not at fault
		err.Reason = outcome.ErrorPage
	}
	return err
}

// readRows reads items that are JSON values, or else elements.
func (e *extraction) readRows(items field.Items, areValues bool) {
	x := &e.step.extractor
	e.listed = items.Listed
	var weight int64
	for _, item := range items.All {
		width := len(x.fields)
		if object, _ := item.Value.(map[string]any); x.takesWhole() {
			width = max(width, len(object))
		}
		weight += rowWeight(width)
	}
	if !e.scale.addRows(len(items.All), weight) {
		return
	}
	rows, matched := x.fields.Read(&e.page.fields, items)
	// The row of a whole page has its defaults, even if none of its selectors matched.
	invented := !e.listed && len(e.page.fields.Filled) > 0 && slices.ContainsFunc(x.fields, (*field.Field).Invents)
	e.rows, e.blank = rows, make([]bool, len(rows))
	for i, item := range items.All {
		if areValues {
			e.rows[i] = x.jsonRow(e.rows[i], item.Value)
		} else if len(x.fields) == 0 && x.elements != nil {
			e.rows[i] = x.bareRow(&e.page, item)
		}
		if e.blank[i] = !matched[i] && (invented || x.isBlank(e.rows[i])); e.blank[i] && item.Node != nil && isHeading(item.Node) {
			e.headings++
		}
	}
}

// hasData reports whether the page gave any row anything.
func (e *extraction) hasData() bool { return len(e.rows) > 0 && slices.Contains(e.blank, false) }

// isEmpty reports whether the page has no item. One with no selectors is its own text.
func (e *extraction) isEmpty() bool {
	return !e.hasData() && (len(e.step.extractor.fields) > 0 || e.listed || len(e.rows) == 0)
}

// size returns how many items the site sent.
func (e *extraction) size() int { return max(len(e.rows), len(e.unfiltered)) }

// follow returns, concealed, where a value of the page leads.
func (e *extraction) follow(value any) (weburl.URL, bool) {
	if _, isList := value.([]any); isList || isObject(value) {
		return weburl.URL{}, false
	}
	u, ok := e.page.link(textOf(value))
	if disarmed := e.secrets.disarm(u.String()); disarmed != u.String() {
		u, ok = e.page.link(disarmed)
	}
	return e.secrets.Conceal(u), ok
}

// isField reports whether a name is that of one of the step's fields, or of one carried to it.
func (e *extraction) isField(name string) bool {
	return e.step.extractor.fields.Get(name) != nil || e.in.Fields[name] != nil
}
