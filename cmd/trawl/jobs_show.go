package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/localstack"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func (c *jobsCommand) list() *cobra.Command {
	var status, website string
	request := &trawlv1.ListJobsRequest{}
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List jobs, newest first",
		Example: "  trawl jobs list --status failed",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if request.Status, err = parseEnum("--status", status, trawlv1.JobStatus_name, report.Status); err != nil {
				return err
			}
			if request.GetLimit() < 1 || request.GetLimit() > api.MaxLimit || request.GetPage() < 1 {
				return exit.Usagef("--limit must be from 1 to %d, and --page 1 or more", api.MaxLimit)
			}
			return c.use(cmd.Context(), localstack.Admin, func(ctx context.Context, client *api.Client) error {
				if website != "" {
					if request.WebsiteId, err = client.FindWebsite(ctx, website); err != nil {
						return err
					}
				}
				response, err := client.ListJobs(ctx, request)
				if err := c.answer(err, response, report.Jobs(response.GetItems())...); err != nil {
					return err
				}
				if !c.json && int64(request.GetPage())*int64(request.GetLimit()) < response.GetTotal() {
					c.console.Printf("There are %d jobs; --page %d shows older ones.", response.GetTotal(), request.GetPage()+1)
				}
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&status, "status", "", "list only the jobs with this `STATUS`, such as running or failed")
	cmd.Flags().StringVar(&website, "website", "", "list only the jobs of this `WEBSITE`")
	cmd.Flags().Int32Var(&request.Limit, "limit", 20, "list `N` jobs to a page")
	cmd.Flags().Int32Var(&request.Page, "page", 1, "list page `N`")
	return cmd
}

func (c *jobsCommand) show() *cobra.Command {
	return &cobra.Command{
		Use:     "show JOB",
		Short:   "Show a job's status, counts, fill rates and drift",
		Example: "  trawl jobs show last --json | jq .counts",
		RunE: c.onJob(func(_ context.Context, _ *api.Client, job *trawlv1.Job) error {
			return c.print(job, report.Job(job)...)
		}),
	}
}
