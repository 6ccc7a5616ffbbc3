package api

import (
	"context"
	"fmt"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/controlplane/internal/export"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

const exportRecords = 256

// ExportPages implements PageService.
func (s *PageService) ExportPages(ctx context.Context, req *trawlv1.ExportPagesRequest, stream *connect.ServerStream[trawlv1.ExportPagesResponse]) error {
	return s.Export(ctx, req, stream.Send)
}

// Export is ExportPages for any transport. With follow, send is first called with nil, once the
// request is known to be good. It must not keep a chunk.
func (s *PageService) Export(ctx context.Context, req *trawlv1.ExportPagesRequest, send func(*trawlv1.ExportPagesResponse) error) error {
	var faults fault.List
	format, after := exportformat.Parse("format", req.Format, &faults), readCursor(req.Cursor, &faults)
	if req.Cursor != "" && format != exportformat.JSONL {
		faults.Add("cursor", "only an export as jsonl can be continued; ask for the whole file again")
	}
	choice := exportformat.Choice{Rows: req.Rows, Columns: req.Columns}
	if choice.Check(format, choice.Key(), &faults); len(faults) > 0 {
		return faults
	}
	source := export.Source{Line: appendRecord, Archive: s.Archive}
	job, err := s.jobWithRecords(ctx, req.JobId)
	if err == nil {
		source.Layout, err = s.layoutOf(ctx, job, choice)
	}
	if err == nil && req.Follow {
		err = send(nil)
	}
	if err != nil {
		return err
	}
	if format == exportformat.JSONL {
		return s.exportLines(ctx, job, after, req.Follow, source.Lines(), send)
	}
	// A table's columns are not known until the last record is.
	if req.Follow {
		if job, err = s.awaitEnd(ctx, job); err != nil {
			return err
		}
	}
	source.Metadata = func(ctx context.Context, each func(string)) error {
		return s.Store.EachMetadata(ctx, job.Num, job.LastRecord, each)
	}
	return s.exportFile(ctx, format, func(chunk []byte) error { return send(&trawlv1.ExportPagesResponse{Chunk: chunk}) }, source,
		func(each func(records.Record) error) error { return s.eachRecord(ctx, job, 0, each) })
}

// layoutOf returns nil for whole records.
func (s *PageService) layoutOf(ctx context.Context, job frontier.Job, choice exportformat.Choice) (*exportformat.Layout, error) {
	if choice.IsAll() {
		return nil, nil
	}
	frozen, err := s.Frontier.Config(ctx, job)
	if err != nil {
		return nil, err
	}
	var faults fault.List
	layout := choice.Layout(frozen.Columns(), "columns", &faults)
	return &layout, faults.Err()
}

// exportLines sends JSON lines in chunks of whole records, each with the cursor that follows it.
func (s *PageService) exportLines(
	ctx context.Context, job frontier.Job, after int64, follow bool,
	appendLine func([]byte, records.Record) []byte, send func(*trawlv1.ExportPagesResponse) error,
) error {
	var (
		chunk   []byte
		changes []string
	)
	catchUp := func(job frontier.Job) error {
		return s.eachRecord(ctx, job, after, func(record records.Record) error {
			chunk, changes, after = appendLine(chunk, record), append(changes, record.Change), record.Seq
			if len(chunk) < exportChunk && after < job.LastRecord {
				return nil
			}
			err := send(&trawlv1.ExportPagesResponse{Chunk: chunk, Cursor: cursorAt(after), Changes: changes})
			chunk, changes = chunk[:0], changes[:0]
			return err
		})
	}
	if follow {
		return s.follow(ctx, job.ID.String(), streamPause, catchUp)
	}
	return catchUp(job)
}

// eachRecord calls each with the records that job counts, after a seq.
func (s *PageService) eachRecord(ctx context.Context, job frontier.Job, after int64, each func(records.Record) error) error {
	for after < job.LastRecord {
		records, err := s.Store.Records(ctx, job.Num, after, min(after+exportRecords, job.LastRecord))
		if err != nil {
			return err
		} else if len(records) == 0 {
			return fmt.Errorf("job %s counts a record %d that is not there", job.ID, after+1)
		}
		for _, record := range records {
			if err := each(record); err != nil {
				return err
			}
			after = record.Seq
		}
	}
	return nil
}
