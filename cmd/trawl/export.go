package main

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/output"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/shared/exportformat"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func addOutputFlags(cmd *cobra.Command, path, format *string) {
	cmd.Flags().StringVarP(path, "output", "o", "",
		"write the records to `PATH`: a .jsonl, .csv, .parquet, .warc or .warc.gz file, or a DIR/ of Markdown files (default stdout)")
	cmd.Flags().StringVar(format, "format", "", "write `FORMAT` where no extension says: jsonl (the default), csv, parquet, warc or warc.gz")
}

func (c *jobsCommand) export() *cobra.Command {
	var path, format string
	cmd := &cobra.Command{
		Use:     "export JOB",
		Short:   "Write the records that a job has stored, as JSON lines, CSV, Parquet, WARC or Markdown",
		Example: "  trawl jobs export last -o pages.parquet\n  trawl jobs export last --format csv\n  trawl jobs export last -o pages/",
		Args:    takes("JOB"),
		RunE: func(cmd *cobra.Command, args []string) error {
			out, err := output.OpenExport(path, format, c.console)
			if err != nil {
				return err
			}
			err = c.withJob(cmd.Context(), args[0], func(ctx context.Context, client *api.Client, job *trawlv1.Job) error {
				if !api.Ended(job) {
					c.console.Printf("The job is %s, so these are its records so far.", report.Status(job.GetStatus()))
				}
				return writeExport(ctx, out, job.GetId(), client.DownloadJob)
			})
			return cmp.Or(err, out.Close())
		},
	}
	addOutputFlags(cmd, &path, &format)
	return cmd
}

func (c *websitesCommand) export() *cobra.Command {
	var path, format string
	cmd := &cobra.Command{
		Use:     "export WEBSITE",
		Short:   "Write the latest record of each of a website's pages",
		Example: "  trawl websites export shop -o products.csv",
		Args:    takes("WEBSITE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			out, err := output.OpenExport(path, format, c.console)
			if err != nil {
				return err
			}
			err = c.withWebsite(cmd.Context(), args[0], func(ctx context.Context, client *api.Client, id string) error {
				return writeExport(ctx, out, id, client.DownloadWebsite)
			})
			return cmp.Or(err, out.Close())
		},
	}
	addOutputFlags(cmd, &path, &format)
	return cmd
}

// writeExport fills out with the records of the job or website that download knows by id.
func writeExport(ctx context.Context, out output.Records, id string, download func(context.Context, string, exportformat.Format, io.Writer) error) error {
	if whole, ok := out.(*output.Whole); ok {
		return whole.Replace(func(w io.Writer) error { return download(ctx, id, whole.Format, w) })
	}
	if err := out.Begin(); err != nil {
		return err
	}
	return download(ctx, id, exportformat.JSONL, out)
}
