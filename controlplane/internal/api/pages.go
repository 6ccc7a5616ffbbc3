package api

import (
	"cmp"
	"context"
	"errors"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// PageService fetches single pages, and serves and exports records.
type PageService struct {
	Jobs
	Exporter
}

// ListPages implements PageService.
func (s *PageService) ListPages(ctx context.Context, req *trawlv1.ListPagesRequest) (*trawlv1.ListPagesResponse, error) {
	if req.Rows {
		return s.listRows(ctx, req)
	} else if isFiltered(req) {
		return s.listFiltered(ctx, req)
	}
	var faults fault.List
	limit := int(readLimit(req.Limit, 100, &faults))
	if readCursor(req.Cursor, &faults); len(faults) > 0 {
		return nil, faults
	}
	job, err := s.jobWithRecords(ctx, req.JobId)
	if err != nil {
		return nil, err
	}
	page, err := s.storedPage(ctx, job, req.Cursor, limit)
	return &trawlv1.ListPagesResponse{Items: mapped(page.records, pageMessage), NextCursor: page.next}, err
}

// GetPage implements PageService.
func (s *PageService) GetPage(ctx context.Context, req *trawlv1.GetPageRequest) (*trawlv1.GetPageResponse, error) {
	record, err := s.record(ctx, req.Id)
	if err == nil {
		record.GoneAt, err = s.Store.GoneAt(ctx, record.ID)
	}
	return &trawlv1.GetPageResponse{Page: pageMessage(record)}, err
}

// GetRawPage implements PageService.
func (s *PageService) GetRawPage(ctx context.Context, req *trawlv1.GetRawPageRequest) (*trawlv1.GetRawPageResponse, error) {
	record, err := s.record(ctx, req.Id)
	if err != nil {
		return nil, err
	}
	raw, err := s.Store.Raw(ctx, record)
	return &trawlv1.GetRawPageResponse{Body: raw.Body, ContentType: record.ContentType}, archiveError(err, record.StorageURI)
}

// archiveError says so if err is that an object is missing.
func archiveError(err error, uri string) error {
	if errors.Is(err, archive.ErrNotFound) {
		return &Error{Kind: connect.CodeNotFound, Code: "RAW_NOT_FOUND", Message: cmp.Or(uri, "the page") + " is not in this server's archive"}
	}
	return err
}

// record returns the caller's record with the given id.
func (s *PageService) record(ctx context.Context, id string) (records.Record, error) {
	record, err := s.Store.Record(ctx, callerOf(ctx).Tenant, parseID(id))
	return record, missing(err, records.ErrNoRecord, "page", id)
}
