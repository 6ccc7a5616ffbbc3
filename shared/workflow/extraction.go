package workflow

import (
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

	rows []row
	// unfiltered holds the items from which a filter in data_path picked the rows.
	unfiltered []any
	// listed is set if the rows are items on the page, and not the page itself.
	listed bool
}

func (e *extraction) extract() (err *Error) {
	x := &e.step.extractor
	switch {
	case x.json && e.in.Page.Before > 0 && len(e.answer.Text) == 0:
		e.listed = true // as a 204 past the end
	case x.json:
		if err = e.page.parseJSON(e.answer.Text); err == nil {
			e.rows, e.listed = x.jsonRows(&e.page)
			e.unfiltered = x.filter.unfiltered(&e.page)
		} else if e.in.Page.Before > 0 { // the page before was JSON, so the config is not at fault
			err.Reason = outcome.ErrorPage
		}
	default:
		if err = e.page.parseHTML(e.answer.Text); err == nil {
			e.rows, e.listed = x.htmlRows(&e.page), x.lists && (x.items != nil || x.urlField != "")
		}
	}
	return err
}

// hasValues reports whether a row holds anything. A page with no selectors is its own text.
func (e *extraction) hasValues(values row) bool {
	return len(e.step.extractor.fields) == 0 && !e.listed || !e.step.extractor.isBlank(values)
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
	return e.step.extractor.field(name) != nil || e.in.Fields[name] != nil
}
