package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/store"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// PageService fetches single pages, and serves and exports records.
type PageService struct {
	Creator
	Exporter
}

// ListPages implements PageService.
func (s *PageService) ListPages(ctx context.Context, req *trawlv1.ListPagesRequest) (*trawlv1.ListPagesResponse, error) {
	var faults fault.List
	limit, after := readLimit(req.Limit, 100, &faults), readCursor(req.Cursor, &faults)
	if len(faults) > 0 {
		return nil, faults
	}
	job, err := s.jobWithRecords(ctx, req.JobId)
	if err != nil {
		return nil, err
	}
	records, err := s.Store.Records(ctx, job.Num, after, after+int64(limit))
	res := &trawlv1.ListPagesResponse{}
	for _, record := range records {
		res.Items, after = append(res.Items, pageMessage(record)), record.Seq
	}
	if after < job.LastRecord {
		res.NextCursor = new(cursorAt(after))
	}
	return res, err
}

// GetPage implements PageService.
func (s *PageService) GetPage(ctx context.Context, req *trawlv1.GetPageRequest) (*trawlv1.GetPageResponse, error) {
	record, err := s.record(ctx, req.Id)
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
func (s *PageService) record(ctx context.Context, id string) (store.Record, error) {
	record, err := s.Store.Record(ctx, callerOf(ctx).Tenant, parseID(id))
	if errors.Is(err, store.ErrNoRecord) {
		err = notFound("PAGE_NOT_FOUND", "page", id)
	}
	return record, err
}

// barePage returns a record without its insight.
func barePage(r store.Record) *trawlv1.Page {
	page := &trawlv1.Page{
		Id:               r.ID.String(),
		JobId:            r.JobID.String(),
		WebsiteId:        optionalID(r.WebsiteID),
		Url:              r.URL,
		FinalUrl:         r.FinalURL,
		HttpStatus:       r.HTTPStatus,
		ContentType:      r.ContentType,
		StorageUri:       r.StorageURI,
		CrawledAt:        timestamppb.New(r.CrawledAt),
		Depth:            r.Depth,
		ParentUrl:        optional(r.ParentURL),
		Title:            r.Title,
		ExtractedContent: r.Content,
		Markdown:         r.Markdown,
		Og:               "{}",
		Metadata:         r.Metadata,
		Change:           r.Change,
		GoneAt:           optionalTime(r.GoneAt),
		Reused:           r.Reused,
		IsDuplicate:      r.DuplicateOf != nil,
		DuplicateOf:      optionalID(r.DuplicateOf),
		SimilarityScore:  r.Similarity,
		WebsiteName:      r.WebsiteName,
		GcsHtmlPath:      r.StorageURI,
		CreatedAt:        timestamppb.New(r.CrawledAt),
	}
	_ = json.Unmarshal([]byte(r.Documents), &page.Documents) // the column holds only such lists
	if r.Screenshot != nil {
		_ = json.Unmarshal([]byte(*r.Screenshot), &page.Screenshot) // and this one only a document
	}
	for _, d := range page.Documents {
		if d.StorageUri != "" {
			page.GcsDocuments = append(page.GcsDocuments, &trawlv1.StoredFile{Filename: d.Name, Path: d.StorageUri, SizeBytes: d.SizeBytes})
		}
	}
	return page
}
