package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func newCostsCommand(console *terminal.Console) *cobra.Command {
	c := newAdminCommand(console)
	service := queryFlag{"service", "only those to `SERVICE`: serpapi, scrapingbee, extraction_service or openai"}
	calls := onQuery(&c, &cobra.Command{Use: "calls", Short: "List paid calls, newest first"}, (*api.Client).ListCosts, report.Calls,
		jobFlag, websiteFlag, service, sinceFlag, untilFlag, limitFlag, cursorFlag)
	estimate := onQuery(&c, &cobra.Command{Use: "estimate", Short: "Scale what jobs have used to a million URLs"}, (*api.Client).EstimateCosts, report.Estimate,
		queryFlag{"job", "from this `JOB` (default all of the last 30 days)"}, queryFlag{"website", "from the jobs of this `WEBSITE`"},
		queryFlag{"storage-gb-month-usd", "the `PRICE` of keeping a GiB for a month (default 0.02)"},
		queryFlag{"thousand-writes-usd", "the `PRICE` of writing 1,000 objects (default 0.005)"},
		queryFlag{"worker-hour-usd", "the `PRICE` of a worker's hour (default 0.09)"})
	cmd := c.group(&cobra.Command{
		Use:   "costs",
		Short: "Add up what paid providers have cost",
		Example: `  trawl costs --group-by month,service
  trawl costs calls --job last
  trawl costs estimate --website shop`,
	}, calls, estimate)
	return onQuery(&c, cmd, (*api.Client).SumCosts, report.Bill,
		queryFlag{"group-by", "`LIST` of day, week or month, and of service, job and website (default service)"},
		jobFlag, websiteFlag, service, sinceFlag, untilFlag)
}

func (c *jobsCommand) budget() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "budget JOB",
		Short:   "Show what a job may spend on providers, or change it",
		Example: "  trawl jobs budget last --per-job 5",
	}
	perJob := cmd.Flags().Float64("per-job", 0, "the most that it and the jobs it starts may spend, in `USD`")
	perDay := cmd.Flags().Float64("per-day", 0, "stop its paid work for the day once all jobs have spent this, in `USD`")
	cmd.RunE = c.onJob(func(ctx context.Context, client *api.Client, job *trawlv1.Job) error {
		change := &trawlv1.SetBudgetRequest{
			Id: job.GetId(), PerJobUsd: ifSet(cmd.Flags(), "per-job", *perJob), PerDayUsd: ifSet(cmd.Flags(), "per-day", *perDay),
		}
		if change.PerJobUsd != nil || change.PerDayUsd != nil {
			if _, err := client.SetBudget(ctx, change); err != nil {
				return err
			}
		}
		response, err := client.GetBudget(ctx, &trawlv1.GetBudgetRequest{Id: job.GetId()})
		return c.answer(err, response.GetBudget(), report.Budget(response.GetBudget())...)
	})
	return cmd
}
