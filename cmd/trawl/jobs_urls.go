package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/weburl"
)

func (c *jobsCommand) urls() *cobra.Command {
	var state string
	request := &trawlv1.ListUrlsRequest{Limit: api.MaxLimit}
	cmd := &cobra.Command{
		Use:   "urls JOB",
		Short: "List what became of each of a job's URLs",
		Long: `List a job's URLs with their outcomes, in the order that they were found. Links that a
rule kept out are listed only by --state refused, or by their reason.`,
		Example: `  trawl jobs urls last --state failed
  trawl jobs urls last --reason robots_disallowed --json | jq -r .url`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if request.State, err = parseEnum("--state", state, trawlv1.UrlState_name, report.State); err != nil {
				return err
			}
			return c.onJob(func(ctx context.Context, client *api.Client, job *trawlv1.Job) error {
				request.Id = job.GetId()
				return api.EachPage(ctx, client.ListUrls, request, &request.Cursor, func(response *trawlv1.ListUrlsResponse) error {
					if !c.json && request.GetCursor() == "" {
						if err := c.stdout.Lines(report.OutcomeHeader()); err != nil {
							return err
						}
					}
					for _, outcome := range response.GetItems() {
						if err := c.print(outcome, report.Outcome(outcome)); err != nil {
							return err
						}
					}
					return nil
				})
			})(cmd, args)
		},
	}
	cmd.Flags().StringVar(&state, "state", "", "list only URLs in this `STATE`: open, stored, duplicate, skipped, failed, cancelled or refused")
	cmd.Flags().StringVar(&request.Reason, "reason", "", "list only URLs with this reason `CODE`, such as http_404")
	return cmd
}

func (c *jobsCommand) why() *cobra.Command {
	return &cobra.Command{
		Use:     "why JOB URL",
		Short:   "Tell what happened to a URL, or which rule kept it out",
		Example: "  trawl jobs why last https://example.com/pricing\n  trawl jobs why last /pricing",
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.onJob(func(ctx context.Context, client *api.Client, job *trawlv1.Job) error {
				u, err := urlInJob(job, args[1])
				if err != nil {
					return exit.Usage(err)
				}
				response, err := client.ExplainUrl(ctx, &trawlv1.ExplainUrlRequest{Id: job.GetId(), Url: u.String()})
				return c.answer(err, response.GetOutcome(), report.Why(response.GetOutcome())...)
			})(cmd, args)
		},
	}
}

// urlInJob reads a URL as a user typed it, or a /path on the site of the job's seed.
func urlInJob(job *trawlv1.Job, typed string) (weburl.URL, error) {
	if !strings.HasPrefix(typed, "/") {
		return weburl.ParseTypedRouted(typed)
	}
	seed, err := weburl.Parse(job.GetSeedUrl())
	if err != nil {
		return weburl.URL{}, fmt.Errorf("%q is a path, and this job has no seed to give it a host; give the whole URL", typed)
	}
	return seed.ResolveRouted(typed, nil)
}
