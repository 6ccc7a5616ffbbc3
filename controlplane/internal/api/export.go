package api

import (
	"cmp"
	"context"
	"fmt"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

const (
	exportRecords = 256
	exportChunk   = 256 << 10
)

// ExportPages implements PageService.
func (s *Service) ExportPages(ctx context.Context, req *trawlv1.ExportPagesRequest, stream *connect.ServerStream[trawlv1.ExportPagesResponse]) error {
	return s.Export(ctx, req, stream.Send)
}

// Export is ExportPages for any transport. send is first called with nil, once the request is
// known to be good. It must not keep a chunk.
func (s *Service) Export(ctx context.Context, req *trawlv1.ExportPagesRequest, send func(*trawlv1.ExportPagesResponse) error) error {
	var faults fault.List
	faults.OneOf("format", cmp.Or(req.Format, "jsonl"), "jsonl")
	e := export{service: s, send: send, after: readCursor(req.Cursor, &faults)}
	if len(faults) > 0 {
		return faults
	}
	job, err := s.job(ctx, req.JobId)
	if err != nil {
		return err
	}
	if err := send(nil); err != nil {
		return err
	}
	if !req.Follow {
		return e.catchUp(ctx, job)
	}
	return s.follow(ctx, req.JobId, streamPause, func(job frontier.Job) error { return e.catchUp(ctx, job) })
}

type export struct {
	service *Service
	send    func(*trawlv1.ExportPagesResponse) error
	after   int64
	chunk   []byte
}

// catchUp sends the records that job counts and that have not been sent.
func (e *export) catchUp(ctx context.Context, job frontier.Job) error {
	for e.after < job.LastRecord {
		records, err := e.service.Store.Records(ctx, job.Num, e.after, min(e.after+exportRecords, job.LastRecord))
		if err != nil {
			return err
		} else if len(records) == 0 {
			return fmt.Errorf("job %s counts a record %d that is not there", job.ID, e.after+1)
		}
		for i, record := range records {
			e.chunk, e.after = appendRecord(e.chunk, record), record.Seq
			if len(e.chunk) < exportChunk && i < len(records)-1 {
				continue
			}
			if err := e.send(&trawlv1.ExportPagesResponse{Chunk: e.chunk, Cursor: cursorAt(e.after)}); err != nil {
				return err
			}
			e.chunk = e.chunk[:0]
		}
	}
	return nil
}
