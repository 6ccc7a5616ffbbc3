package api

// This file lists records as the rows of a table.

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/export"
	"github.com/trawl/trawl/controlplane/internal/filter"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// maxColumns bounds those that a reply describes, since a site may name a row's fields.
const maxColumns = 500

// listRows is ListPages for a request with rows.
func (s *PageService) listRows(ctx context.Context, req *trawlv1.ListPagesRequest) (*trawlv1.ListPagesResponse, error) {
	job, err := s.jobWithRecords(ctx, req.JobId)
	if err != nil {
		return nil, err
	}
	frozen, err := s.Frontier.Config(ctx, job)
	if err != nil {
		return nil, err
	}
	var faults fault.List
	schema, limit := schemaOf(frozen.Columns(), true), int(readLimit(req.Limit, 100, &faults))
	layout := exportformat.Choice{Rows: true}.Layout(schema.Declared, "rows", &faults)
	query := filter.Parse(schema, req.Where, req.Sort, &faults)
	if len(faults) > 0 {
		return nil, faults
	}
	var page recordPage
	if isFiltered(req) {
		page, err = s.selectedPage(ctx, job, query, req.Cursor, limit)
	} else {
		page, err = s.storedPage(ctx, job, req.Cursor, limit)
	}
	if err != nil {
		return nil, err
	}
	res, line := &trawlv1.ListPagesResponse{Total: &page.total, NextCursor: page.next}, export.Source{Line: appendRecord, Layout: &layout}.Lines()
	for _, r := range page.records {
		row := summaryMessage(r)
		row.Fields = new(string(bytes.TrimSpace(line(nil, r))))
		res.Rows = append(res.Rows, row)
	}
	res.Columns = columnMessages(schema, &layout, res.Rows)
	return res, nil
}

// recordPage is some of a list of records.
type recordPage struct {
	records []records.Record
	total   int64
	next    *string
}

// storedPage returns a job's records in the order that they were stored.
func (s *PageService) storedPage(ctx context.Context, job frontier.Job, cursor string, limit int) (recordPage, error) {
	var faults fault.List
	after := readCursor(cursor, &faults)
	if len(faults) > 0 {
		return recordPage{}, faults
	}
	found, err := s.Store.Records(ctx, job.Num, after, after+int64(limit))
	if len(found) > 0 {
		after = found[len(found)-1].Seq
	}
	page := recordPage{records: found, total: max(job.LastRecord, after)}
	if after < job.LastRecord {
		page.next = new(cursorAt(after))
	}
	return page, err
}

// selectedPage returns the records that a query selects, and counts them all.
func (s *PageService) selectedPage(ctx context.Context, job frontier.Job, query *filter.Query, cursor string, limit int) (recordPage, error) {
	var faults fault.List
	after := readHit(query, cursor, &faults)
	if len(faults) > 0 {
		return recordPage{}, faults
	}
	scope, err := s.Fields.OfJob(ctx, job.Num, job.LastRecord)
	if err != nil {
		return recordPage{}, err
	}
	hits, total, err := scope.Top(ctx, query, after, limit+1)
	if err != nil {
		return recordPage{}, err
	}
	page := recordPage{total: total}
	if page.records, err = scope.Records(ctx, hits[:min(len(hits), limit)]); err == nil && len(page.records) < len(hits) {
		page.next = new(query.Cursor(hits[len(page.records)-1]))
	}
	return page, err
}

func summaryMessage(r records.Record) *trawlv1.PageSummary {
	return &trawlv1.PageSummary{
		Id: r.ID.String(), Url: r.URL, Title: r.Title, IsDuplicate: r.DuplicateOf != nil, SimilarityScore: r.Similarity,
		CrawledAt: timestamppb.New(r.CrawledAt), Change: &r.Change,
	}
}

// columnMessages describes the columns of a layout, and then any others that the rows have.
func columnMessages(schema filter.Schema, layout *exportformat.Layout, rows []*trawlv1.PageSummary) (columns []*trawlv1.RowColumn) {
	seen := map[string]bool{}
	for _, c := range layout.Columns {
		seen[c.Name] = true
		columns = append(columns, &trawlv1.RowColumn{Name: c.Name, Field: c.Name, Type: schema.TypeOf(c.Name), Own: c.Record != nil})
	}
	for _, row := range rows {
		for key := range gjson.Parse(row.GetFields()).ForEach {
			if seen[key.Str] || len(columns) >= maxColumns {
				continue
			}
			// A field whose name a column has taken has the prefix already.
			field := "metadata_" + key.Str
			if bare, ok := strings.CutPrefix(key.Str, "metadata_"); ok && slices.ContainsFunc(layout.Columns, func(c exportformat.Column) bool { return c.Name == bare }) {
				field = key.Str
			}
			seen[key.Str] = true
			columns = append(columns, &trawlv1.RowColumn{Name: key.Str, Field: field, Type: schema.TypeOf(field)})
		}
	}
	return columns
}
