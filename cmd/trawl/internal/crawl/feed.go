package crawl

import (
	"context"
	"time"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// keepAlive is well within the hour after which the API takes a silent input for a broken one.
const keepAlive = 10 * time.Minute

// feed sends the rest of the list to the job, which has its first URL, and ends the job's input.
func (a *attendance) feed(ctx context.Context, list *List) error {
	for sent, more := int64(1), true; more; {
		request := &trawlv1.AddUrlsRequest{Id: a.id}
		wait, cancel := context.WithTimeout(ctx, keepAlive)
		request.Urls, more = list.next(wait)
		cancel()
		if !more {
			request.End = trawlv1.InputEnd_INPUT_END_COMPLETE
			if a.listErr = list.err; list.err != nil {
				request.End = trawlv1.InputEnd_INPUT_END_BROKEN
			}
		}
		if err := a.Client.Add(ctx, request, sent); err != nil {
			// A job that was cancelled meanwhile takes no more, which its summary will explain.
			if job, _ := a.Client.Job(ctx, a.id); ctx.Err() != nil || job != nil && !job.GetInputOpen() {
				return nil
			}
			return err
		}
		sent += int64(len(request.GetUrls()))
	}
	return nil
}
