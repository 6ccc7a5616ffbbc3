package api

import (
	"context"
	"io"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Watch calls handle with the job, now and after each change, until the job ends.
func (c *Client) Watch(ctx context.Context, id string, handle func(*trawlv1.Job) error) error {
	return follow(ctx, c, c.WatchJob, &trawlv1.WatchJobRequest{Id: id}, func(message *trawlv1.WatchJobResponse) error {
		return handle(message.GetJob())
	})
}

// Export writes records to w. It keeps request.Cursor after the last one written, so that the same
// request can go on later with no gap or repeat.
func (c *Client) Export(ctx context.Context, request *trawlv1.ExportPagesRequest, w io.Writer) error {
	return c.EachChunk(ctx, request, func(message *trawlv1.ExportPagesResponse) error {
		_, err := w.Write(message.GetChunk())
		return err
	})
}

// EachChunk is Export for a caller that needs more of each chunk than its records.
func (c *Client) EachChunk(ctx context.Context, request *trawlv1.ExportPagesRequest, handle func(*trawlv1.ExportPagesResponse) error) error {
	return follow(ctx, c, c.ExportPages, request, func(message *trawlv1.ExportPagesResponse) error {
		if err := handle(message); err != nil {
			return err
		}
		request.Cursor = message.GetCursor()
		return nil
	})
}

// FollowLog calls handle with each entry of a job's log at the given levels, until the job ends.
func (c *Client) FollowLog(ctx context.Context, id string, levels []string, handle func(*trawlv1.LogEntry) error) error {
	request := &trawlv1.StreamLogsRequest{Id: id, Level: levels}
	return follow(ctx, c, c.StreamLogs, request, func(message *trawlv1.StreamLogsResponse) error {
		request.AfterId = message.GetEntry().GetId()
		return handle(message.GetEntry())
	})
}

// Add is AddUrls that outlasts an outage and adds each URL once. sent is the number of URLs that
// the job was given before these.
func (c *Client) Add(ctx context.Context, request *trawlv1.AddUrlsRequest, sent int64) error {
	inDoubt := false
	return c.persist(ctx, func() (bool, error) {
		if inDoubt {
			// A list admits every URL that it is given, so its count tells whether the call got through.
			job, err := c.Job(ctx, request.GetId())
			if err != nil || !job.GetInputOpen() || job.GetCounts().GetAdmitted() > sent {
				return false, err
			}
		}
		inDoubt = true
		_, err := c.AddUrls(ctx, request)
		return false, err
	})
}

// EachPage hands over each page of a list that goes on by a cursor. cursor points into request.
func EachPage[Request any, Page interface{ GetNextCursor() string }](
	ctx context.Context, list func(context.Context, Request) (Page, error), request Request, cursor *string, handle func(Page) error,
) error {
	for {
		page, err := list(ctx, request)
		if err == nil {
			err = handle(page)
		}
		if *cursor = page.GetNextCursor(); err != nil || *cursor == "" {
			return err
		}
	}
}
