package api

import (
	"context"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/spend"
)

// GetBudget implements CostService.
func (s *CostService) GetBudget(ctx context.Context, req *trawlv1.GetBudgetRequest) (*trawlv1.GetBudgetResponse, error) {
	job, err := s.job(ctx, req.Id)
	if err != nil {
		return nil, err
	}
	budget, err := s.budgetMessage(ctx, job)
	return &trawlv1.GetBudgetResponse{Budget: budget}, err
}

// SetBudget implements CostService.
func (s *CostService) SetBudget(ctx context.Context, req *trawlv1.SetBudgetRequest) (*trawlv1.SetBudgetResponse, error) {
	var faults fault.List
	limits := config.Budget{PerJob: readDollars("per_job_usd", req.PerJobUsd, &faults), PerDay: readDollars("per_day_usd", req.PerDayUsd, &faults)}
	if limits == (config.Budget{}) {
		faults.Add("per_job_usd", "give this, per_day_usd or both")
	}
	if len(faults) > 0 {
		return nil, faults
	}
	job, err := s.job(ctx, req.Id)
	if err != nil {
		return nil, err
	}
	if err := s.Frontier.SetBudget(ctx, job, limits); err != nil {
		return nil, err
	}
	budget, err := s.budgetMessage(ctx, job)
	return &trawlv1.SetBudgetResponse{Budget: budget}, err
}

func (s *CostService) budgetMessage(ctx context.Context, job frontier.Job) (*trawlv1.Budget, error) {
	budget, err := s.Spend.Budget(ctx, job.ID)
	message := &trawlv1.Budget{
		JobId: job.Payer.String(), PerJobUsd: optionalAmount(budget.PerJob), PerDayUsd: optionalAmount(budget.PerDay),
		SpentUsd: budget.Spent.String(), SpentTodayUsd: budget.SpentToday.String(),
	}
	if limit := budget.Reached(); limit != nil {
		message.Waiting = new(limit.Error())
	}
	return message, err
}

func optionalAmount(amount *spend.Amount) *string {
	if amount == nil {
		return nil
	}
	return new(amount.String())
}
