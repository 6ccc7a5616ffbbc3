package api

import (
	"context"
	"errors"

	"github.com/trawl/trawl/controlplane/internal/access/limit"
	"github.com/trawl/trawl/controlplane/internal/learn"
	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/controlplane/internal/pagework"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/outcome"
)

// LearnService writes configs.
type LearnService struct {
	// Site is yet to be given the caller's tenant.
	Site    sample.Live
	Pool    *pagework.Pool
	Limiter *limit.Limiter
	// Recent keeps the pages that are being pointed at.
	Recent *sample.Recent
}

// Learn implements LearnService.
func (s *LearnService) Learn(ctx context.Context, req *trawlv1.LearnRequest) (*trawlv1.LearnResponse, error) {
	var faults fault.List
	request := learn.Request{URL: req.Url, Method: req.Method, Global: req.GlobalConfig, Gates: req.Gates, Examples: append(
		learn.ReadExamples(req.Examples, true, "examples", &faults), learn.ReadExamples(req.TextExamples, false, "text_examples", &faults)...)}
	if len(faults) > 0 {
		return nil, faults
	} else if err := request.Check(); err != nil {
		return nil, err
	}
	if err := admitFetch(ctx, s.Site.Runner.Frontier, s.Limiter); err != nil {
		return nil, err
	}
	var result learn.Result
	err := s.Pool.Run(ctx, s.callersSite(ctx), func(ctx context.Context, site sample.Site) (err error) {
		result, err = learn.Learn(ctx, site, request)
		return err
	})
	if err != nil {
		return nil, learningFailure(err)
	}
	return learnedMessage(result), nil
}

func (s *LearnService) callersSite(ctx context.Context) sample.Live {
	site := s.Site
	site.Tenant, site.Local, site.Priority = callerOf(ctx).Tenant, callerOf(ctx).Local, manualPriority
	return site
}

func learningFailure(err error) error {
	if failure, ok := errors.AsType[*learn.FetchError](err); ok {
		return fetchFailure(failure.Reason, failure.Error())
	} else if errors.Is(err, pagework.ErrTooSlow) {
		return fetchFailure(outcome.Timeout, "nothing was learned: "+err.Error())
	}
	return err
}

func learnedMessage(result learn.Result) *trawlv1.LearnResponse {
	res := &trawlv1.LearnResponse{Rows: result.Rows, ItemCount: result.ItemCount, Doubts: result.Doubts}
	if result.Config != "" {
		res.Config = &result.Config
	}
	if !result.Next.IsZero() {
		res.NextUrl = new(result.Next.String())
	}
	for _, c := range result.Columns {
		res.Columns = append(res.Columns, &trawlv1.LearnedColumn{Name: c.Name, Step: c.Step, Field: c.Field, Doubt: c.Doubt})
	}
	return res
}
