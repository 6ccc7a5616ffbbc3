package pointing

// This file tells what a sheet gave.

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/pointing/inert"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// maxRows is how many rows a Result shows.
const maxRows = 200

// Result is a config, and what it gives on its first page.
type Result struct {
	Config, Name, BaseURL string
	Columns               []Column
	Rows                  []Row
	RowCount              int
	// HasLinks is set if a column leads to the items' pages.
	IsList, HasLinks, OpensItems bool
	Pager                        *Pager
	Page                         Shown
	// Edited names the column that the edit made or changed.
	Edited   string
	Warnings []string
}

// Column is one of the records' fields. Field is JSON, or "" if the config does not name the column.
type Column struct {
	Name, Field, Type, Doubt string
	Many, FromItem           bool
	// Nodes is where its values stand on the page that is shown.
	Nodes []int32
}

// Row is a record. Values is a JSON object, which lacks those of the item's page if that is Unopened.
type Row struct {
	Values   string
	Page     int
	Unopened bool
}

// Pager is the list's pagination, and where it leads from the first page.
type Pager struct {
	Type, Selector string
	Next           weburl.URL
	Click          bool
	Nodes          []int32
}

// Shown is the page to point at. It has no Digest if it is data, or has a Failure.
type Shown struct {
	Number          int
	URL             weburl.URL
	Failure, Digest string
	Nodes           []inert.Node
	Styles          []string
	Items           []int32
}

func (s *sheet) result(ctx context.Context, number int, known string) Result {
	if number < 0 || number >= len(s.pages) { // an edit may have left fewer
		number = 0
	}
	pg, rows := s.pages[number], s.rows()
	r := Result{
		Config: s.text, Name: s.flow.Name, BaseURL: s.job.BaseURL, Rows: rows[:min(len(rows), maxRows)], RowCount: len(rows),
		Columns: s.describeColumns(rows, pg), IsList: s.job.Steps[0].ListsItems(), OpensItems: s.opensItems(), Pager: s.pager(pg),
		Page: Shown{Number: number, URL: cmp.Or(pg.Answer.URL, pg.Task.URL), Failure: pg.Failure}, Warnings: s.warnings(),
	}
	_, r.HasLinks = s.link()
	if pg.view == nil {
		return r
	}
	if r.Page.Digest, r.Page.Items = pg.view.Digest, pg.view.Indexes(s.items); known != pg.view.Digest {
		r.Page.Nodes, r.Page.Styles = pg.view.Nodes, s.styles(ctx, pg)
	}
	if pg.view.Cut {
		r.Warnings = append(r.Warnings, "The page is very long, so only its start is shown. The rows are read from all of it.")
	}
	return r
}

func (s *sheet) rows() (rows []Row) {
	for number, pg := range s.pages {
		items := pg.yield.Items
		if !pg.fetched {
			items = s.listed(pg.Task)
		} else if number > 0 && (pg.doc == nil || pg.unread != nil) {
			missed, _ := s.program.Missed(pg.Task, 0)
			items = missed.Items
		}
		for _, item := range items {
			rows = append(rows, Row{item.Metadata, number, !pg.fetched})
		}
	}
	return rows
}

// listed returns what the list says of an item, which is what an optional step makes of a page that it has missed.
func (s *sheet) listed(task workflow.Task) []workflow.Item {
	missed, _ := s.lenient.Missed(task, 0)
	return missed.Items
}

func (s *sheet) describeColumns(rows []Row, shown *page) (columns []Column) {
	values := make([]map[string]gjson.Result, len(rows))
	for i, row := range rows {
		values[i] = gjson.Parse(row.Values).Map()
	}
	has := func(name string) bool {
		return slices.ContainsFunc(columns, func(c Column) bool { return c.Name == name })
	}
	for _, c := range s.columns {
		if has(c.name) || len(rows) > 0 && !values[0][c.name].Exists() { // it does not go on to the records
			continue
		}
		described := Column{Name: c.name, Field: draft.JSON(c.field), Type: c.field.As, Many: c.field.IsArray(), FromItem: c.step > 0, Doubt: s.doubt(c, rows, values)}
		if c.field.IsLink() {
			described.Type = config.AsURL
		}
		for _, in := range s.scopes(c.step, c.holder) {
			if in.doc == shown.doc {
				described.Nodes = append(described.Nodes, shown.view.Indexes(in.sources(s.filled(c.field)))...)
			}
		}
		columns = append(columns, described)
	}
	for _, row := range rows[:min(len(rows), maxRows)] {
		for name := range gjson.Parse(row.Values).ForEach {
			if !has(name.Str) {
				columns = append(columns, Column{Name: name.Str})
			}
		}
	}
	return columns
}

func (s *sheet) doubt(c column, rows []Row, values []map[string]gjson.Result) string {
	for _, pg := range s.pages {
		if u, ok := pg.yield.Unconverted[c.name]; ok && pg.Task.Step == c.step {
			return fmt.Sprintf("%q is left out, since it is not of this type: %s.", u.Example, u.Why)
		}
	}
	read, empty := 0, 0
	for i, row := range rows {
		if row.Unopened && c.step > 0 {
			continue
		} else if read++; !field.IsFilled(values[i][c.name].Value()) {
			empty++
		}
	}
	switch {
	case empty > 0:
		return fmt.Sprintf("It is empty in %d of %d rows.", empty, read)
	case c.field.As == config.AsMarkdown:
		return "It is plain text here. A crawl writes it as Markdown."
	}
	return ""
}

func (s *sheet) pager(shown *page) *Pager {
	p, first := s.job.Steps[0].Config.Pagination, s.pages[0]
	if p == nil || p.Enabled != nil && !*p.Enabled {
		return nil
	}
	pager := &Pager{Type: p.Type, Selector: p.Selector, Click: first.yield.NeedsClick || s.next != nil && s.next.Click}
	if s.next != nil && !pager.Click {
		pager.Next = s.next.URL
	}
	if shown == first && first.view != nil && p.Selector != "" {
		found := find(first.doc, s.filled(config.Field{Selector: p.Selector}), first.doc.Root)
		pager.Nodes = first.view.Indexes(found[:min(len(found), 1)])
	}
	return pager
}

func (s *sheet) warnings() (warnings []string) {
	for _, pg := range s.pages {
		switch {
		case pg.Failure != "":
			warnings = append(warnings, fmt.Sprintf("%s could not be fetched: %s", pg.Task.URL, pg.Failure))
		case pg.unread != nil:
			warnings = append(warnings, fmt.Sprintf("%s could not be read: %v", pg.Task.URL, pg.unread))
		case pg.yield.Warning != "" && !slices.Contains(warnings, pg.yield.Warning):
			warnings = append(warnings, pg.yield.Warning)
		}
	}
	return warnings
}
