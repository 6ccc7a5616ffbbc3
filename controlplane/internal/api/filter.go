package api

// This file lists records by where and sort.

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/trawl/trawl/controlplane/internal/export"
	"github.com/trawl/trawl/controlplane/internal/filter"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

const (
	// maxFilteredOffset bounds the records that are held in order to find a numbered page.
	maxFilteredOffset = 50_000
	// maxFieldsSize is the size of fields at which a website's list stops short of its limit.
	maxFieldsSize = 8 << 20
)

// filtering is a request that has where and sort.
type filtering interface {
	GetWhere() []string
	GetSort() string
}

func isFiltered(req filtering) bool { return len(req.GetWhere()) > 0 || req.GetSort() != "" }

func schemaOf(declared config.Columns, rows bool) filter.Schema {
	return filter.Schema{Declared: declared, Rows: rows, Line: appendRecord}
}

// jobQuery returns nil if the request has no filter.
func (s *PageService) jobQuery(ctx context.Context, job frontier.Job, req filtering, rows bool) (*filter.Query, error) {
	if !isFiltered(req) {
		return nil, nil
	}
	frozen, err := s.Frontier.Config(ctx, job)
	if err != nil {
		return nil, err
	}
	var faults fault.List
	query := filter.Parse(schemaOf(frozen.Columns(), rows), req.GetWhere(), req.GetSort(), &faults)
	return query, faults.Err()
}

// checkSortable refuses to sort WARC, which could then not write each response once.
func checkSortable(req filtering, format exportformat.Format, faults *fault.List) {
	if req.GetSort() != "" && (format == exportformat.WARC || format == exportformat.WARCGz) {
		faults.Add("sort", "%s holds responses, in the order that they were stored; sort jsonl, csv or parquet", format)
	}
}

func readHit(query *filter.Query, cursor string, faults *fault.List) filter.Hit {
	after, ok := query.After(cursor)
	if !ok {
		faults.Add("cursor", "%.40q is no cursor of this sort; pass one that a reply gave, or none", cursor)
	}
	return after
}

// listFiltered is ListPages for a request with a filter. Unless it sorts, its cursors are those of the whole list.
func (s *PageService) listFiltered(ctx context.Context, req *trawlv1.ListPagesRequest) (*trawlv1.ListPagesResponse, error) {
	job, err := s.jobWithRecords(ctx, req.JobId)
	if err != nil {
		return nil, err
	}
	// An agent is shown records as rows, so "title" must be the config's field here too.
	query, err := s.jobQuery(ctx, job, req, callerOf(ctx).Agent)
	if err != nil {
		return nil, err
	}
	var (
		faults fault.List
		after  filter.Hit
		hits   []filter.Hit
	)
	limit, cursorOf := int(readLimit(req.Limit, 100, &faults)), query.Cursor
	if query.IsSorted() {
		after = readHit(query, req.Cursor, &faults)
	} else {
		after.Seq, cursorOf = readCursor(req.Cursor, &faults), func(hit filter.Hit) string { return cursorAt(hit.Seq) }
	}
	if len(faults) > 0 {
		return nil, faults
	}
	scope, err := s.Fields.OfJob(ctx, job.Num, job.LastRecord)
	if err == nil && query.IsSorted() {
		hits, _, err = scope.Top(ctx, query, after, limit+1)
	} else if err == nil {
		hits, err = scope.Next(ctx, query, after.Seq, limit+1)
	}
	if err != nil {
		return nil, err
	}
	found, err := scope.Records(ctx, hits[:min(len(hits), limit)])
	if err != nil {
		return nil, err
	}
	res := &trawlv1.ListPagesResponse{Items: mapped(found, pageMessage)}
	if len(found) < len(hits) {
		res.NextCursor = new(cursorOf(hits[len(found)-1]))
	}
	return res, nil
}

// timeSorts are those that a website's list gives with no field's values, and how a filter spells them.
var timeSorts = map[string]string{"": "-crawled_at", "crawled_at:desc": "-crawled_at", "crawled_at:asc": "crawled_at"}

func needsFields(req *trawlv1.ListWebsitePagesRequest) bool {
	return len(req.Where) > 0 || timeSorts[req.Sort] == "" || req.Cursor != "" || req.Rows || len(req.Columns) > 0
}

// websiteColumns returns the fields of a website's present config.
func websiteColumns(site website.Website) config.Columns {
	declared := site.Columns()
	declared.Listed = false // a config's own urls have no other columns
	return declared
}

// websiteLayout returns nil for whole records.
func websiteLayout(declared config.Columns, choice exportformat.Choice, faults *fault.List) *exportformat.Layout {
	if choice.IsAll() {
		return nil
	}
	layout := choice.Layout(declared, "columns", faults)
	// Older records may have fields that the config has lost since.
	layout.Rest = layout.Rest && declared.Open
	return &layout
}

// listByFields fills a reply of ListWebsitePages that has its page and limit.
func (s *WebsiteService) listByFields(ctx context.Context, site website.Website, req *trawlv1.ListWebsitePagesRequest, res *trawlv1.ListWebsitePagesResponse) error {
	var faults fault.List
	declared, where := websiteColumns(site), req.Where
	if req.IsDuplicate != nil {
		where = append(slices.Clip(where), fmt.Sprint("is_duplicate=", *req.IsDuplicate))
	}
	schema := schemaOf(declared, req.Rows)
	query := filter.Parse(schema, where, cmp.Or(timeSorts[req.Sort], req.Sort), &faults)
	source := export.Source{Line: appendRecord, Layout: websiteLayout(declared, exportformat.Choice{Rows: req.Rows, Columns: req.Columns}, &faults)}
	limit, offset := int(res.Limit), int(res.Page-1)*int(res.Limit)
	if offset > 0 && req.Cursor != "" {
		faults.Add("page", "cannot go with a cursor; give one of them")
	} else if offset > maxFilteredOffset {
		faults.Add("page", "reaches only the first %d of a list by fields; follow next_cursor", maxFilteredOffset)
	}
	if len(faults) > 0 {
		return faults
	}
	after := readHit(query, req.Cursor, &faults)
	if len(faults) > 0 {
		return faults
	}
	scope, err := s.Fields.OfWebsite(ctx, records.WebsiteRows{Website: site.ID})
	if err != nil {
		return err
	}
	hits, total, err := scope.Top(ctx, query, after, offset+limit+1)
	if err != nil {
		return err
	}
	hits, res.Total = hits[min(offset, len(hits)):], total
	shown, size, line := hits[:min(limit, len(hits))], 0, source.Lines()
	for len(res.Items) < len(shown) && size < maxFieldsSize {
		found, err := scope.Records(ctx, shown[len(res.Items):])
		if err != nil {
			return err
		}
		for _, r := range found {
			item := summaryMessage(r)
			if source.Layout != nil {
				item.Fields = new(string(bytes.TrimSpace(line(nil, r))))
			}
			res.Items, size = append(res.Items, item), size+len(item.GetFields())
		}
	}
	if source.Layout != nil {
		res.Columns = columnMessages(schema, source.Layout, res.Items)
	}
	if len(res.Items) < len(shown) && req.Page != 0 { // the next page would pass over the others
		return fault.At("limit", "the fields of this page come to more than %d MB; lower it, or follow next_cursor in place of page", maxFieldsSize>>20)
	} else if len(res.Items) < len(hits) {
		res.NextCursor = new(query.Cursor(hits[len(res.Items)-1]))
	}
	return nil
}
