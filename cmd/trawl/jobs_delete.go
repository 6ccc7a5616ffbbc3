package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func (c *jobsCommand) delete() *cobra.Command {
	request := &trawlv1.DeleteJobRequest{}
	cmd := &cobra.Command{
		Use:   "delete JOB",
		Short: "Delete a job for good, and free its space",
		Long: `Delete a job for good, with its records, retries and re-extractions. Text and raw pages
that other jobs share are kept, and the rest is freed.

A job that has not ended is refused: cancel it first. So is one that has any of its
website's latest rows, unless --force is given. Each such row then goes back to its
earlier record, or leaves the website if it has none.`,
		Example: "  trawl doctor             # which jobs take the space\n  trawl jobs delete 3f2a",
		RunE: c.onJob(func(ctx context.Context, client *api.Client, job *trawlv1.Job) error {
			request.Id = job.GetId()
			response, err := client.DeleteJob(ctx, request)
			line := "Job " + job.GetId() + " is deleted."
			if ids := response.GetJobIds(); len(ids) > 1 {
				line += " So are its retries and re-extractions: " + strings.Join(ids[1:], ", ") + "."
			}
			if response.GetPending() != "" {
				line += " Not all its space is free yet: " + response.GetPending() + "."
			}
			return c.answer(err, response, line)
		}),
	}
	cmd.Flags().BoolVar(&request.Force, "force", false, "delete it even if it has some of its website's latest rows")
	return cmd
}
