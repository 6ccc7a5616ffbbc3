package api

// This file has the calls that read what a website has gathered: its history, statistics and pages.

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// ListWebsiteHistory implements WebsiteService.
func (s *WebsiteService) ListWebsiteHistory(ctx context.Context, req *trawlv1.ListWebsiteHistoryRequest) (*trawlv1.ListWebsiteHistoryResponse, error) {
	var faults fault.List
	limit, olderThan := readLimit(req.Limit, 20, &faults), readCursor(req.Cursor, &faults)
	if len(faults) > 0 {
		return nil, faults
	}
	versions, err := s.Websites.History(ctx, callerOf(ctx).Tenant, parseID(req.Id), olderThan, limit)
	res := &trawlv1.ListWebsiteHistoryResponse{WebsiteId: req.Id}
	for _, v := range versions {
		shown := configShown(ctx, v.BaseURL, v.Config, v.Text())
		res.Items = append(res.Items, &trawlv1.WebsiteVersion{
			Version: v.Version, Name: v.Name, BaseUrl: shown.baseURL, Config: shown.value, ConfigText: shown.text, CreatedAt: timestamppb.New(v.CreatedAt),
		})
	}
	if n := len(versions); n > 0 && versions[n-1].Version > 1 {
		res.NextCursor = new(cursorAt(int64(versions[n-1].Version)))
	}
	return res, missingWebsite(err, req.Id)
}

// GetWebsiteStats implements WebsiteService.
func (s *WebsiteService) GetWebsiteStats(ctx context.Context, req *trawlv1.GetWebsiteStatsRequest) (*trawlv1.GetWebsiteStatsResponse, error) {
	from, to := readTime(req.From), readTime(req.To)
	// A bare date arrives as its midnight in UTC, and stands for the whole of that day.
	if day := 24 * time.Hour; to != nil && to.Equal(to.Truncate(day)) {
		to = new(to.Add(day - time.Microsecond))
	}
	if from != nil && to != nil && from.After(*to) {
		return nil, fault.At("from", "is later than to")
	}
	site, err := findWebsite(ctx, s.Websites, req.Id)
	if err != nil {
		return nil, err
	}
	sum, days, err := s.Websites.Stats(ctx, site, from, to)
	res := &trawlv1.GetWebsiteStatsResponse{
		WebsiteId:          site.ID.String(),
		TimeRange:          &trawlv1.TimeRange{From: cmp.Or(req.From, timestamppb.New(site.CreatedAt)), To: cmp.Or(optionalTime(to), timestamppb.Now())},
		TotalCrawls:        sum.Crawls,
		SuccessfulCrawls:   sum.Completed,
		FailedCrawls:       sum.Failed,
		SuccessRate:        successRate(sum),
		TotalPages:         sum.Records,
		DuplicatePages:     sum.Duplicates,
		AvgDurationSeconds: ratio(sum.Seconds, float64(sum.Completed)),
		TotalDataSizeMb:    float64(sum.Bytes) / (1 << 20),
	}
	for _, day := range days {
		res.CrawlHistory = append(res.CrawlHistory, &trawlv1.CrawlDay{Date: day.Date, Crawls: day.Crawls, Pages: day.Records, SuccessRate: successRate(day.Totals)})
	}
	return res, err
}

// ListWebsitePages implements WebsiteService.
func (s *WebsiteService) ListWebsitePages(ctx context.Context, req *trawlv1.ListWebsitePagesRequest) (*trawlv1.ListWebsitePagesResponse, error) {
	var faults fault.List
	res := &trawlv1.ListWebsitePagesResponse{Page: readPage(req.Page, &faults), Limit: readLimit(req.Limit, 50, &faults)}
	if len(faults) > 0 {
		return nil, faults
	}
	site, err := findWebsite(ctx, s.Websites, req.Id)
	if err != nil {
		return nil, err
	} else if needsFields(req) {
		return res, s.listByFields(ctx, site, req, res)
	}
	pages, total, err := s.Store.Summaries(ctx, site.ID, records.PageFilter{
		Duplicate: req.IsDuplicate, OldestFirst: req.Sort == "crawled_at:asc",
		Offset: int64(res.Page-1) * int64(res.Limit), Limit: int64(res.Limit),
	})
	res.Total = total
	for _, p := range pages {
		res.Items = append(res.Items, &trawlv1.PageSummary{
			Id: p.ID.String(), Url: p.URL, Title: p.Title, IsDuplicate: p.IsDuplicate, SimilarityScore: p.Similarity, CrawledAt: timestamppb.New(p.CrawledAt),
		})
	}
	return res, err
}

func statisticsMessage(t website.Totals) *trawlv1.WebsiteStatistics {
	return &trawlv1.WebsiteStatistics{
		TotalCrawls:        t.Crawls,
		LastCrawlAt:        optionalTime(t.LastStart),
		SuccessRate:        successRate(t),
		TotalPages:         t.Records,
		AvgDurationSeconds: ratio(t.Seconds, float64(t.Completed)),
	}
}

// successRate leaves out the crawls that were cancelled or have not ended, which say nothing of the site.
func successRate(t website.Totals) float64 {
	return ratio(float64(t.Completed), float64(t.Completed+t.Failed))
}

func readTime(t *timestamppb.Timestamp) *time.Time {
	if t == nil {
		return nil
	}
	return new(t.AsTime())
}
