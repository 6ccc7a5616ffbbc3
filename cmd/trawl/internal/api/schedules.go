package api

import (
	"context"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Schedules returns every schedule.
func (c *Client) Schedules(ctx context.Context) ([]*trawlv1.Schedule, error) {
	var all []*trawlv1.Schedule
	for request := (&trawlv1.ListSchedulesRequest{Limit: MaxLimit}); ; {
		response, err := c.ListSchedules(ctx, request)
		if err != nil {
			return nil, err
		}
		all = append(all, response.GetItems()...)
		if request.Cursor = response.GetNextCursor(); request.GetCursor() == "" {
			return all, nil
		}
	}
}

// FindSchedule returns the schedule that a user named by its id, the start of that, or its website's name.
func (c *Client) FindSchedule(ctx context.Context, name string) (*trawlv1.Schedule, error) {
	all, err := c.Schedules(ctx)
	if err != nil {
		return nil, err
	}
	return pick("schedule", name, all, (*trawlv1.Schedule).GetWebsiteName)
}
