package api

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// SpiderService maps a site while its caller waits.
type SpiderService struct{ Jobs }

// maxListed bounds discovered_urls, which is held in memory. StreamUrls has no such limit.
const maxListed = 100_000

// Crawl implements SpiderService.
func (s *SpiderService) Crawl(ctx context.Context, req *trawlv1.CrawlRequest) (*trawlv1.CrawlResponse, error) {
	maxURLs := int(*cmp.Or(req.MaxUrls, new(int32(maxListed))))
	if maxURLs < 0 || maxURLs > maxListed {
		return nil, invalid("INVALID_CONFIG", fault.At("max_urls", "must be from 0 to %d, not %d", maxListed, maxURLs))
	} else if len(req.SeedUrls) == 0 {
		return nil, invalid("INVALID_CONFIG", fault.At("seed_urls", "give at least one URL"))
	}
	job, err := createJob(ctx, s.Launcher, apijson.Copy(&trawlv1.CreateJobRequest{}, req))
	if err != nil {
		return nil, err
	}
	if job, err = s.awaitEnd(ctx, job); err != nil {
		if ctx.Err() != nil {
			s.giveUp(ctx, job, "the caller of Crawl left")
		}
		return nil, err
	}
	res := crawlMessage(job)
	result := res.Result
	if result.ResultMode = strings.ToLower(req.ResultMode); result.ResultMode != "urls" && result.ResultMode != "both" {
		if result.ResultMode != "" && result.ResultMode != "stats" {
			res.Warnings = append(res.Warnings, fmt.Sprintf(`result_mode %.40q is not "stats", "urls" or "both", so "stats" was used`, req.ResultMode))
		}
		result.ResultMode, maxURLs = "stats", 0
	}
	result.UrlsTruncated = result.ResultMode != "stats" && job.LastRecord > int64(maxURLs)

	domains := map[string]bool{}
	_, err = s.eachVisit(ctx, job, 0, func(visit records.Visit) error {
		if len(result.DiscoveredUrls) < maxURLs {
			result.DiscoveredUrls = append(result.DiscoveredUrls, visit.URL)
		}
		final, err := weburl.Parse(visit.FinalURL)
		domains[final.Hostname()] = true
		return err
	})
	result.Domains = slices.Sorted(maps.Keys(domains))
	return res, err
}

func crawlMessage(j frontier.Job) *trawlv1.CrawlResponse {
	job := jobMessage(j)
	crawled, failed := job.Counts.Stored, job.Counts.Failed
	stop := "Frontier exhausted"
	switch {
	case j.Status == outcome.StatusFailed:
		stop = "Failed: " + j.ErrorMessage
	case j.StopReason == outcome.StopCancelled:
		stop = "Cancelled"
	case j.StopReason == outcome.StopMaxPages:
		stop = "Max pages reached"
	}
	return &trawlv1.CrawlResponse{
		JobId:  job.Id,
		Result: &trawlv1.CrawlResult{PagesCrawled: crawled, PagesFailed: failed, DurationSeconds: job.DurationSeconds, StopReason: stop},
		State: &trawlv1.CrawlState{
			Active: !j.Status.Final(), Status: job.Status, PagesCrawled: crawled, PagesFailed: failed,
			FrontierSize: j.Tally.For(outcome.MaxPages) + job.Counts.Cancelled, ErrorMessage: job.ErrorMessage, Reasons: job.Counts.Reasons,
		},
		Performance: &trawlv1.CrawlPerformance{
			PagesPerSecond: ratio(float64(crawled), job.DurationSeconds), ErrorRate: ratio(float64(failed), float64(crawled+failed)),
		},
	}
}

// StreamUrls implements SpiderService.
func (s *SpiderService) StreamUrls(ctx context.Context, req *trawlv1.StreamUrlsRequest, stream *connect.ServerStream[trawlv1.StreamUrlsResponse]) error {
	var faults fault.List
	after := readCursor(req.Cursor, &faults)
	if len(faults) > 0 {
		return faults
	}
	return s.follow(ctx, req.JobId, streamPause, func(job frontier.Job) (err error) {
		after, err = s.eachVisit(ctx, job, after, func(v records.Visit) error {
			return stream.Send(&trawlv1.StreamUrlsResponse{
				Url: v.URL, Depth: v.Depth, ParentUrl: optional(v.ParentURL),
				PageId: v.ID.String(), CrawledAt: timestamppb.New(v.CrawledAt), Cursor: cursorAt(v.Seq),
			})
		})
		if err != nil {
			return err
		}
		return stream.Send(nil) // the headers, if no URL has yet been sent
	})
}

// eachVisit goes through the records that job counts after the given one, and returns the last.
func (s *SpiderService) eachVisit(ctx context.Context, job frontier.Job, after int64, each func(records.Visit) error) (int64, error) {
	if err := job.CheckRecords(); err != nil {
		return after, err
	}
	for after < job.LastRecord {
		upTo := min(after+maxLimit, job.LastRecord)
		visits, err := s.Store.Visits(ctx, job.Num, after, upTo)
		if err != nil {
			return after, err
		}
		for _, visit := range visits {
			if err := each(visit); err != nil {
				return after, err
			}
		}
		after = upTo
	}
	return after, nil
}
