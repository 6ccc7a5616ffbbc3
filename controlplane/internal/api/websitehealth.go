package api

import (
	"context"

	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/schedule"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/outcome"
)

// addHealth tells each website's message how its last crawl went and when its next one is. It makes the same
// few queries however many there are, and reads no record.
func (s *WebsiteService) addHealth(ctx context.Context, ids []uuid.UUID, messages []*trawlv1.Website) error {
	sites := map[uuid.UUID]*trawlv1.Website{}
	for i, id := range ids {
		sites[id] = messages[i]
	}
	if err := s.addCrawls(ctx, ids, sites); err != nil {
		return err
	}
	return s.addSchedules(ctx, ids, sites)
}

func (s *WebsiteService) addCrawls(ctx context.Context, ids []uuid.UUID, sites map[uuid.UUID]*trawlv1.Website) error {
	jobs, err := s.Frontier.LatestCrawls(ctx, callerOf(ctx).Tenant, ids)
	if err != nil {
		return err
	}
	var completed []int32
	for _, job := range jobs {
		if job.Status == outcome.StatusCompleted {
			completed = append(completed, job.Num)
		}
	}
	changes, err := s.Websites.Changes(ctx, completed)
	if err != nil {
		return err
	}
	messages, err := s.jobMessages(ctx, jobs...)
	for i, job := range jobs {
		site, message := sites[*job.WebsiteID], messages[i]
		if job.Status.Final() {
			site.LastJob = message
		} else {
			site.CurrentJob = message
		}
		if c, counted := changes[job.Num]; counted {
			site.LastChanges = &trawlv1.ChangeCounts{
				PreviousJobId: optionalID(c.Previous), New: c.New, Changed: c.Changed, Gone: c.Gone, GoneKnown: c.GoneKnown,
				Unchecked: c.Unchecked, Conclusive: isConclusive(job, c.GoneKnown, c.Unchecked),
			}
		}
	}
	return err
}

func (s *WebsiteService) addSchedules(ctx context.Context, ids []uuid.UUID, sites map[uuid.UUID]*trawlv1.Website) error {
	schedules, err := s.Scheduler.OfWebsites(ctx, callerOf(ctx).Tenant, ids...)
	if err != nil {
		return err
	}
	ticks, err := s.Scheduler.Ticks(ctx, mapped(schedules, func(s schedule.Schedule) uuid.UUID { return s.ID }), 1)
	for _, each := range schedules {
		site, message := sites[*each.Request.Website], scheduleMessage(each, nil, ticks[each.ID])
		if message.WebsiteName = &site.Name; each.Kind == schedule.KindWebsite {
			site.Schedule = message
		}
		if next := message.NextRunAt; next != nil && (site.NextRunAt == nil || next.AsTime().Before(site.NextRunAt.AsTime())) {
			site.NextRunAt = next
		}
	}
	return err
}
