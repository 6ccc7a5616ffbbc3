package crawl

import (
	"context"
	"time"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// keepAlive is well within the hour after which the API takes a silent input for a broken one.
const keepAlive = 10 * time.Minute

// feed sends the list to the job, and ends the job's input.
func (a *attendance) feed(ctx context.Context, list *List) error {
	for sent, more := int64(0), true; more; {
		wait, cancel := context.WithTimeout(ctx, keepAlive)
		request, err := list.next(wait)
		cancel()
		request.Id, a.listErr = a.id, err
		more = request.GetEnd() == trawlv1.InputEnd_INPUT_END_UNSPECIFIED
		if err := a.Client.Add(ctx, request, sent); err != nil {
			// A job that was cancelled meanwhile takes no more, which its summary will explain.
			if job, _ := a.Client.Job(ctx, a.id); ctx.Err() != nil || job != nil && !job.GetInputOpen() {
				return nil
			}
			return err
		}
		sent += int64(len(request.GetRows()))
	}
	return nil
}
