package main

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/output"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/exportformat"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

const discoveryPoll = 250 * time.Millisecond

var productFlags = []queryFlag{
	{"search", "only those with these `WORDS` in their name"},
	{"product-type", "only those of this `TYPE`"},
	{"status", "only those with this `STATUS`: skeleton or enriched"},
	{"discovery-source", "only those discovered by this `MEANS`: competition, hub, search or crawl"},
	{"website", "only those that this `WEBSITE` discovered"},
}

func newProductsCommand(console *terminal.Console) *cobra.Command {
	c := newAdminCommand(console)
	list := onQuery(&c, &cobra.Command{Use: "list", Short: "List products, in the order that they were discovered"}, (*api.Client).ListProducts, report.Products,
		append(productFlags, limitFlag, cursorFlag)...)
	show := &cobra.Command{Use: "show PRODUCT", Short: "Show a product, and the pages that its values came from"}
	show.RunE = onNamed(&c, (*api.Client).FindProduct, func(_ context.Context, _ *api.Client, p *trawlv1.CatalogProduct) error {
		return c.print(p, report.Product(p)...)
	})
	return c.group(&cobra.Command{
		Use:   "products",
		Short: "List, search and export the catalog",
		Long:  "List, search and export the catalog.\n\nPRODUCT is a product's id, its name, or words of its name that no other has.",
		Example: `  trawl products list --status enriched
  trawl products show "acme anvil"
  trawl products export -o catalog.csv`,
	}, list, show, exportProducts(&c))
}

func exportProducts(c *adminCommand) *cobra.Command {
	cmd := &cobra.Command{Use: "export", Short: "Write products as JSON lines, CSV or Parquet"}
	path := cmd.Flags().StringP("output", "o", "", "write them to `PATH`: a .jsonl, .csv or .parquet file (default stdout)")
	format := cmd.Flags().String("format", "", "write `FORMAT` where no extension says: jsonl (the default), csv or parquet")
	query := addQuery(cmd, productFlags)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if output.IsAddress(*path) {
			return exit.Usagef("--output: products go in one file; name a .jsonl, .csv or .parquet")
		}
		if unknown := *format == "" && filepath.Ext(*path) != "" && exportformat.OfFile(*path) == ""; unknown || output.IsFolder(*path) {
			return exit.Usagef("--output %s: products go in one file; name a .jsonl, .csv or .parquet", *path)
		}
		out, err := output.OpenExport(*path, *format, c.console)
		if err != nil {
			return err
		}
		request := &trawlv1.ExportProductsRequest{}
		err = query.ask(cmd.Context(), c, request, func(ctx context.Context, client *api.Client) error {
			return writeExport(ctx, out, "", func(ctx context.Context, _ string, format exportformat.Format, w io.Writer) error {
				request.Format = string(format)
				return client.DownloadProducts(ctx, request, w)
			})
		})
		return cmp.Or(err, out.Close())
	}
	return cmd
}

func (c *jobsCommand) discovery() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "discovery JOB",
		Short:   "Show what a job has added to the catalog, and what came of its searches and brands",
		Example: "  trawl jobs discovery last --wait",
	}
	wait := cmd.Flags().Bool("wait", false, "wait until the job and its follow-up are done")
	cmd.RunE = c.onJob(func(ctx context.Context, client *api.Client, job *trawlv1.Job) error {
		var said string
		for {
			response, err := client.GetDiscovery(ctx, &trawlv1.GetDiscoveryRequest{Id: job.GetId()})
			if err != nil {
				return err
			}
			if d := response.GetDiscovery(); d.GetDone() || !*wait {
				return c.print(d, report.Discovery(d)...)
			}
			for _, j := range response.GetDiscovery().GetJobs() {
				if j.Waiting != nil && j.GetWaiting() != said {
					said = j.GetWaiting()
					c.console.Printf("Job %s is waiting for %s", j.GetJobId(), said)
				}
			}
			select {
			case <-time.After(discoveryPoll):
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
	})
	return cmd
}
