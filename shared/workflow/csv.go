package workflow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/csvtable"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/outcome"
)

var startsWithTag = regexp.MustCompile(`^\s*<(?:[!?]|[a-zA-Z][\w:-]*[\s/>])`)

// isCSV reports whether the answer is a table, and the step one that can read its rows. What is
// plainly JSON or markup is none, whatever it is called: it may be the site's word of an error.
func (e *extraction) isCSV() bool {
	x, text := &e.step.extractor, bytes.TrimSpace(e.answer.Text)
	hasLabel := slices.ContainsFunc(x.fields, func(f *field.Field) bool { return f.Label != "" })
	switch {
	case x.format == config.FormatJSON, x.from != nil, !x.json && x.elements == nil && !hasLabel:
		return false
	case x.format != config.FormatCSV && !csvtable.Named(e.answer.URL.Path(), e.answer.Header):
		return false
	}
	isJSON := len(text) > 0 && (text[0] == '{' || text[0] == '[') && json.Valid(text)
	return !isJSON && (x.format == config.FormatCSV || !startsWithTag.Match(text))
}

// extractCSV reads each row as a JSON object, whose keys are the columns.
func (e *extraction) extractCSV() *Error {
	x, pg, text := &e.step.extractor, &e.page, e.answer.Text
	switch {
	case startsWithTag.Match(text):
		return &Error{outcome.BadContent, "the answer looks like HTML or XML, not CSV; check the URL and the credentials"}
	case bytes.IndexByte(text[:min(len(text), 512)], 0) >= 0:
		return &Error{outcome.BadContent, "the answer is binary, as a workbook or an archive is, and not CSV"}
	}
	table, err := csvtable.Read(string(text))
	switch {
	case err != nil:
		return &Error{outcome.BadContent, "the answer cannot be read as CSV: " + err.Error()}
	case len(table.Columns) == 0 && e.in.Page.Before == 0:
		return &Error{outcome.BadContent, "the answer is empty, and CSV was expected"}
	case len(table.Rows) == 0 && len(table.Columns) == 1 && !noMore.MatchString(table.Columns[0]) && !x.readsColumn(table.Columns[0]):
		return &Error{outcome.ErrorPage, fmt.Sprintf("the site answered with one line in place of a table: %.200q", e.secrets.Scrub(table.Columns[0]))}
	case !e.scale.add(int64(len(table.Rows))*rowWeight(len(table.Columns)), 0):
		return e.scale.err
	}
	e.table = table
	items := field.Items{All: pg.setTable(table)}
	if x.items != nil && x.elements == nil {
		items, e.unfiltered = x.itemsInJSON(pg), x.filter.unfiltered(pg)
	}
	items.Listed = true
	e.readRows(items, true)
	return nil
}

// setTable makes a table the page's value, and returns its rows.
func (pg *page) setTable(table *csvtable.Table) []field.Match {
	values, items := make([]any, len(table.Rows)), make([]field.Match, len(table.Rows))
	for i, cells := range table.Rows {
		object := make(row, len(table.Columns))
		for n, column := range table.Columns {
			if object[column] = nil; n < len(cells) {
				object[column] = cells[n]
			}
		}
		values[i], items[i].Value = object, object
	}
	pg.value, pg.fields.Table = values, table
	return items
}

func (x *extractor) readsColumn(name string) bool {
	return slices.ContainsFunc(x.fields, func(f *field.Field) bool { return strings.EqualFold(f.Source, name) })
}

// reportOddRows tells of the lines of a table that were not plain rows.
func (r *reading) reportOddRows() {
	if r.table == nil {
		return
	}
	if lines := r.table.Titles; len(lines) > 0 {
		r.warn("The CSV at %s has a title above its header, which is left out: %s", r.answer.URL, lineList(lines))
	}
	if lines := r.table.Ragged; len(lines) > 0 {
		r.warn("The CSV at %s has rows with more or fewer cells than its header, so their values may be in the wrong columns: %s", r.answer.URL, lineList(lines))
	}
	if lines := r.table.Broken; len(lines) > 0 {
		r.warnIncomplete("Dropped rows of the CSV at %s that have a quote which is never closed: %s", r.answer.URL, lineList(lines))
	}
}

func lineList(lines []int) string {
	if len(lines) == 1 {
		return fmt.Sprintf("line %d", lines[0])
	}
	return fmt.Sprintf("line %d and %d more", lines[0], len(lines)-1)
}
