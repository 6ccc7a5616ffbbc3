// Package data learns to read answers that are data already: JSON, the JSON within a page, CSV and XML.
// Whatever it says of an example, it has checked with the code that a step runs.
package data

import (
	"cmp"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// Step is how to read an answer. In JSON its Items.Selector is the data_path, which is "" for the whole answer.
// With no examples its Link is also one of its columns.
type Step struct {
	draft.List
	// Response has only format, from and data_path. It is nil for XML, which is read by an extraction.
	Response *config.Response
	// Single is set if the answer is one row and no list. The columns' paths then start from its top.
	Single bool
	// Pagination is nil if the answer shows no way to page. Next is zero also on a last page.
	Pagination *config.Pagination
	Next       weburl.URL
	// Guesses is set if the parameter of Pagination is a guess. It has that and the others that are worth a request.
	Guesses []config.Pagination
	// Unnumbered is set if nothing says whether the first page is 0 or 1.
	Unnumbered bool
}

// Learn finds the rows of JSON, CSV or XML, or of the JSON within HTML. With examples, the step has
// their columns but for the missing ones, and ok is false if the examples are no rows of the answer.
func Learn(doc *workflow.Document, examples []draft.Example) (s Step, missing []string, ok bool) {
	switch {
	case doc.IsXML:
		return learnXML(doc, examples)
	case len(examples) == 0:
		s, ok = discover(sourcesOf(doc))
		return s, nil, ok
	}
	return fromExamples(sourcesOf(doc), wanted{rows: examples})
}

// Relearn is Learn for remembered rows, of which some may have gone or changed. Where the step
// finds the items holds for the rows that are still there.
func Relearn(doc *workflow.Document, rows []draft.Example) (s Step, missing []string, ok bool) {
	if doc.IsXML {
		return learnXML(doc, rows)
	}
	return fromExamples(sourcesOf(doc), wanted{rows: rows, remembered: true})
}

// Config returns the step as a config has it, with no name.
func (s Step) Config() config.Step {
	out := config.Step{Type: config.StepCrawl}
	out.Config.Pagination, out.Output.KeyField = s.Pagination, s.Key
	own, shared := map[string]config.Field{}, map[string]config.Field{}
	for _, c := range s.Columns {
		if c.Shared {
			shared[c.Name], out.Selectors = c.Field, shared
		} else {
			own[c.Name] = c.Field
		}
	}
	if s.Response == nil {
		out.Config.Extraction = &config.Extraction{ItemSelector: s.Items.Selector, ItemXPath: s.Items.XPath, Fields: own}
		return out
	}
	response := *s.Response
	response.MetadataFields, out.Config.Response = own, &response
	if s.Single {
		out.Type = config.StepScrape
	}
	if response.From == nil {
		out.Method = config.MethodAPI
	}
	return out
}

// source is a JSON value that a step can read: an answer's own, the rows of CSV, or one within a page.
type source struct {
	doc   *workflow.Document
	value any
	// from has the ways that may find it in its page, the best first. It is nil if it is the answer.
	from []config.Field
	// name is what the page calls it.
	name string
}

func sourcesOf(doc *workflow.Document) []*source {
	if doc.Root != nil {
		return heldSources(doc)
	}
	return []*source{{doc: doc, value: doc.Value}}
}

// step starts the step that reads a list of the source, or with nil all of it as one row.
func (src *source) step(c *collection) (s Step, ok bool) {
	s = Step{Response: &config.Response{}, Single: c == nil}
	if src.from != nil {
		if s.Response.From, ok = src.finder(); !ok {
			return Step{}, false
		}
	}
	switch {
	case c == nil:
		return s, true
	case src.doc.Table != nil:
		s.Response.Format = config.FormatCSV
	default:
		s.Items.Selector = cmp.Or(c.path.String(), "$")
		s.Response.DataPath = s.Items.Selector
	}
	found := findPager(src, c)
	s.Pagination, s.Next, s.Guesses, s.Unnumbered = found.pagination, found.next, found.guesses(), found.unnumbered
	if found.doubt != "" {
		s.Doubts = append(s.Doubts, found.doubt)
	}
	return s, true
}

func stopped(doc *workflow.Document) bool {
	select {
	case <-doc.Stop:
		return true
	default:
		return false
	}
}
