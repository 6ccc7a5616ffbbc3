package api

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/trawl/trawl/controlplane/internal/access/limit"
	"github.com/trawl/trawl/controlplane/internal/learn"
	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/outcome"
)

// learnTime bounds a learning, with all its waits for the site and for its turn.
const learnTime = 3 * time.Minute

// LearnService writes configs.
type LearnService struct {
	// Site is yet to be given the caller's tenant.
	Site    sample.Live
	Turns   sample.Turns
	Limiter *limit.Limiter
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
	site := s.Site
	site.Tenant, site.Local, site.Priority = callerOf(ctx).Tenant, callerOf(ctx).Local, manualPriority

	limited, cancel := context.WithTimeout(ctx, learnTime)
	defer cancel()
	var result learn.Result
	err := s.Turns.Run(limited, site, func(site sample.Site) (err error) {
		result, err = learn.Learn(limited, site, request)
		return err
	})
	if failure, ok := errors.AsType[*learn.FetchError](err); ok {
		return nil, fetchFailure(failure.Reason, failure.Error())
	} else if limited.Err() != nil && ctx.Err() == nil {
		return nil, fetchFailure(outcome.Timeout, fmt.Sprintf("learning was given up after %s", learnTime))
	} else if err != nil {
		return nil, err
	}
	return learnedMessage(result), nil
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
