package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/configfile"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/output"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func (c *jobsCommand) retry() *cobra.Command {
	var reasons []string
	attended := &foreground{target: &c.target}
	cmd := &cobra.Command{
		Use:   "retry JOB",
		Short: "Run again only the URLs that failed",
		Long: `Run the URLs that failed in JOB again, as a new job, and write only that job's records. -o takes
a folder, or a new or empty file; use >> to add to JOB's. What the retry recovers also becomes part of JOB,
so "trawl jobs export JOB" then writes the whole crawl.`,
		Example: "  trawl jobs retry last >> pages.jsonl\n  trawl jobs retry 3f2a --reason timeout --reason http_503",
		RunE: func(cmd *cobra.Command, args []string) error {
			start := func(ctx context.Context, client *api.Client) (*trawlv1.Job, error) {
				parent, err := client.Find(ctx, args[0])
				if err == nil {
					err = attended.columns.checkJob(ctx, client, parent.GetId())
				}
				if err != nil {
					return nil, err
				}
				response, err := client.RetryJob(ctx, &trawlv1.RetryJobRequest{Id: parent.GetId(), Reasons: reasons, Markdown: attended.wantsMarkdown()})
				return response.GetJob(), inFlagTerms(err)
			}
			return attended.withOutput(cmd.Context(), func(out output.Records) error {
				if _, whole := out.(*output.Whole); whole && !out.Keep() {
					return exit.Usagef("--output %s: it is not empty, and a retry would replace it with only the retried records; name a new file", out.Path())
				} else if !out.Keep() {
					return exit.Usagef("--output %s: it is not empty, and a retry would replace it with only the retried records; "+
						"append with `>> %s` in place of -o, or name a new file", out.Path(), terminal.ShellQuote(out.Path()))
				}
				return attended.attend(cmd.Context(), out, start, nil)
			})
		},
	}
	cmd.Flags().StringSliceVar(&reasons, "reason", nil, "retry only the URLs that failed with this reason `CODE` (repeatable)")
	attended.addFlags(cmd)
	return cmd
}

func (c *jobsCommand) reextract() *cobra.Command {
	var path string
	attended, job := &foreground{target: &c.target}, newJobFlags()
	cmd := &cobra.Command{
		Use:   "reextract JOB",
		Short: "Rebuild a job's records from the archive, with no request",
		Long: `Read JOB's archived pages again, as a new job, and write its records as a crawl does. The
site gets no request. The config is --config, else the website's present one, else the job's.`,
		Example: "  trawl jobs reextract last --config shop.yaml -o fixed.jsonl\n  trawl jobs reextract last --markdown",
		RunE: func(cmd *cobra.Command, args []string) error {
			request := apijson.Copy(&trawlv1.ReextractJobRequest{Markdown: attended.wantsMarkdown()}, job.options())
			if path != "" {
				file, err := configfile.Read(path)
				if err != nil {
					return err
				}
				declared := file.Workflow.Columns()
				declared.Listed = true // as the job may have been
				if err := attended.columns.check(declared); err != nil {
					return err
				}
				request.Config = file.Text
			}
			return attended.run(cmd.Context(), func(ctx context.Context, client *api.Client) (*trawlv1.Job, error) {
				parent, err := client.Find(ctx, args[0])
				switch {
				case err != nil:
				case path == "" && parent.WebsiteId != nil:
					err = attended.columns.checkWebsite(ctx, client, parent.GetWebsiteId())
				case path == "":
					err = attended.columns.checkJob(ctx, client, parent.GetId())
				default:
					err = attended.columns.checkTable(ctx, parent.GetWebsiteId())
				}
				if err != nil {
					return nil, err
				}
				request.Id = parent.GetId()
				response, err := client.ReextractJob(ctx, request)
				return response.GetJob(), inFlagTerms(err)
			})
		},
	}
	cmd.Flags().StringVar(&path, "config", "", "read the pages with the config in `FILE`")
	job.addContentFlags(cmd.Flags())
	attended.addFlags(cmd)
	return cmd
}
