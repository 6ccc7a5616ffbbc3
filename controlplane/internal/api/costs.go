package api

import (
	"cmp"
	"context"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/costs"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/spend"
)

// CostService reports paid calls, and sets budgets.
type CostService struct {
	Jobs
	Costs costs.Book
	Spend *spend.Store
}

// estimateDays is how far back an estimate looks when it is of no one job or website.
const estimateDays = 30

// costQuery is what the requests that select calls have in common.
type costQuery interface {
	GetJobId() string
	GetWebsiteId() string
	GetService() string
	GetSince() *timestamppb.Timestamp
	GetUntil() *timestamppb.Timestamp
}

func readCostFilter(ctx context.Context, req costQuery, faults *fault.List) costs.Filter {
	f := costs.Filter{
		Tenant: callerOf(ctx).Tenant, Job: readID("job_id", req.GetJobId(), faults), Website: readID("website_id", req.GetWebsiteId(), faults),
		Service: req.GetService(),
	}
	if f.Since, f.Until = readPeriod(req.GetSince(), req.GetUntil(), faults); f.Service != "" {
		faults.OneOf("service", f.Service, string(spend.SerpAPI), string(spend.ScrapingBee), string(spend.Extraction), string(spend.OpenAI))
	}
	return f
}

// ListCosts implements CostService.
func (s *CostService) ListCosts(ctx context.Context, req *trawlv1.ListCostsRequest) (*trawlv1.ListCostsResponse, error) {
	var faults fault.List
	filter, limit, before := readCostFilter(ctx, req, &faults), int(readLimit(req.Limit, 100, &faults)), readCursor(req.Cursor, &faults)
	if len(faults) > 0 {
		return nil, faults
	}
	calls, err := s.Costs.Calls(ctx, filter, before, limit+1)
	res := &trawlv1.ListCostsResponse{}
	calls, res.NextCursor = cutPage(calls, limit, func(c costs.Call) int64 { return c.Num })
	for _, c := range calls {
		res.Items = append(res.Items, &trawlv1.Cost{
			Service: c.Service, AmountUsd: c.Amount.String(), Settled: c.Settled, JobId: c.Job.String(), WebsiteId: optionalID(c.Website),
			CreatedAt: timestamppb.New(c.CreatedAt),
		})
	}
	return res, err
}

// SumCosts implements CostService.
func (s *CostService) SumCosts(ctx context.Context, req *trawlv1.SumCostsRequest) (*trawlv1.SumCostsResponse, error) {
	var faults fault.List
	filter, by := readCostFilter(ctx, req, &faults), readGrouping(cmp.Or(req.GroupBy, "service"), &faults)
	if len(faults) > 0 {
		return nil, faults
	}
	groups, err := s.Costs.Sums(ctx, filter, by)
	res := &trawlv1.SumCostsResponse{TotalUsd: spend.Amount(0).String()}
	for _, g := range groups {
		group := &trawlv1.CostGroup{
			Service: g.Service, JobId: optionalID(g.Job), WebsiteId: optionalID(g.Website), WebsiteName: g.WebsiteName,
			Calls: g.Calls, AmountUsd: g.Amount.String(),
		}
		if g.Period != nil {
			group.Period = new(g.Period.Format(time.DateOnly))
		}
		res.Items, res.Calls, res.TotalUsd = append(res.Items, group), g.AllCalls, g.Total.String()
	}
	return res, err
}

func readGrouping(text string, faults *fault.List) (by costs.Grouping) {
	for word := range strings.SplitSeq(text, ",") {
		switch word = strings.TrimSpace(word); word {
		case "service":
			by.Service = true
		case "job":
			by.Job = true
		case "website":
			by.Website = true
		case "day", "week", "month":
			if by.Period != "" {
				faults.Add("group_by", "names both %s and %s; give one period", by.Period, word)
			}
			by.Period = word
		default:
			faults.OneOf("group_by", word, "day", "week", "month", "service", "job", "website")
		}
	}
	return by
}

// EstimateCosts implements CostService.
func (s *CostService) EstimateCosts(ctx context.Context, req *trawlv1.EstimateCostsRequest) (*trawlv1.EstimateCostsResponse, error) {
	var faults fault.List
	filter := costs.Filter{Tenant: callerOf(ctx).Tenant, Job: readID("job_id", req.JobId, &faults), Website: readID("website_id", req.WebsiteId, &faults)}
	if filter.Job == nil && filter.Website == nil {
		filter.Since = new(time.Now().AddDate(0, 0, -estimateDays))
	}
	list := costs.ListPrices
	prices := costs.Prices{
		StorageGBMonth: *cmp.Or(readDollars("storage_gb_month_usd", req.StorageGbMonthUsd, &faults), &list.StorageGBMonth),
		ThousandWrites: *cmp.Or(readDollars("thousand_writes_usd", req.ThousandWritesUsd, &faults), &list.ThousandWrites),
		WorkerHour:     *cmp.Or(readDollars("worker_hour_usd", req.WorkerHourUsd, &faults), &list.WorkerHour),
	}
	if len(faults) > 0 {
		return nil, faults
	}
	use, err := s.Costs.Use(ctx, filter)
	million := use.PerMillion(prices)
	return &trawlv1.EstimateCostsResponse{
		Urls: use.URLs, Bytes: use.Bytes, Objects: use.Objects, WorkerSeconds: use.WorkerTime.Round(time.Millisecond).Seconds(),
		StorageUsd: million.Storage.String(), WritesUsd: million.Writes.String(), WorkersUsd: million.Workers.String(),
		ProvidersUsd: million.Providers.String(), PerMillionUrlsUsd: million.Total().String(),
	}, err
}

func readDollars(path string, usd *float64, faults *fault.List) *float64 {
	if usd != nil && !(*usd >= 0 && *usd <= spend.MaxDollars) {
		faults.Add(path, "must be from 0 to %.0f US dollars, not %g", spend.MaxDollars, *usd)
	}
	return usd
}
