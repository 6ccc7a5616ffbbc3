package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func (c *jobsCommand) logs() *cobra.Command {
	var (
		level  string
		follow bool
	)
	cmd := &cobra.Command{
		Use:     "logs JOB",
		Short:   "Print a job's log",
		Example: "  trawl jobs logs last --follow --level warning",
		RunE: func(cmd *cobra.Command, args []string) error {
			levels, err := levelsFrom(level)
			if err != nil {
				return err
			}
			return c.onJob(func(ctx context.Context, client *api.Client, job *trawlv1.Job) error {
				// The stream ends with the job, and reads a long log faster than pages do.
				if follow || api.Ended(job) {
					return client.FollowLog(ctx, job.GetId(), levels, c.printEntry)
				}
				return c.printLog(ctx, client, &trawlv1.ListLogsRequest{Id: job.GetId(), Level: levels, Limit: api.MaxLimit})
			})(cmd, args)
		},
	}
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on until the job ends")
	cmd.Flags().StringVar(&level, "level", "debug", "print `LEVEL` and above: debug, info, warning, error or critical")
	return cmd
}

func (c *jobsCommand) printLog(ctx context.Context, client *api.Client, request *trawlv1.ListLogsRequest) error {
	for {
		response, err := client.ListLogs(ctx, request)
		if err != nil {
			return err
		}
		for _, entry := range response.GetLogs() {
			if err := c.printEntry(entry); err != nil {
				return err
			}
		}
		if request.Offset += int64(len(response.GetLogs())); len(response.GetLogs()) < api.MaxLimit {
			return nil
		}
	}
}

func (c *jobsCommand) printEntry(entry *trawlv1.LogEntry) error {
	return c.print(entry, report.LogEntry(entry))
}

// levelsFrom returns the API's names for lowest and the levels above it.
func levelsFrom(lowest string) ([]string, error) {
	const levels = "debug info warning error critical"
	i := slices.Index(strings.Fields(levels), strings.ToLower(lowest))
	if i < 0 {
		var faults fault.List
		faults.Unknown("--level", "level", lowest, strings.Fields(levels))
		return nil, exit.Usage(faults)
	}
	return strings.Fields(strings.ToUpper(levels))[i:], nil
}
