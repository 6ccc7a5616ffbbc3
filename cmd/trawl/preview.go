package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack"
	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

type previewCommand struct {
	adminCommand
	job *jobFlags
}

func newPreviewCommand(console *terminal.Console) *cobra.Command {
	c := &previewCommand{adminCommand: newAdminCommand(console), job: newJobFlags()}
	cmd := &cobra.Command{
		Use:   "preview --config FILE [URL]",
		Short: "Try a config on a few pages, and show what each field matched",
		Long: `Run a config on one list page and three detail pages, and show each field's value or
"matched nothing". It leaves no job, record or archived page. URL is the config's seed_url.
It exits with 1 if a step found no items or a URL failed.`,
		Example: "  trawl preview --config shop.yaml\n  trawl preview --config search.yaml --var query=teapot --json",
		Args:    cobra.ArbitraryArgs,
		RunE:    func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	for _, name := range []string{"config", "var", "method", "gates", "rps", "ignore-robots"} {
		flags.AddFlag(c.job.set.Lookup(name))
	}
	flags.BoolVar(&c.json, "json", false, "print JSON in the shape of the REST API")
	c.addAllowNetFlag(flags)
	c.addDataFlag(flags)
	c.addServerFlag(flags)
	return cmd
}

func (c *previewCommand) run(ctx context.Context, args []string) error {
	if c.job.config == "" {
		return exit.Usagef("missing --config FILE, the config to try")
	}
	_, seed, err := c.job.seedRequest(args)
	if err != nil {
		return err
	}
	return c.use(ctx, localstack.Crawler, func(ctx context.Context, client *api.Client) error {
		preview, err := client.Preview(ctx, apijson.Copy(&trawlv1.PreviewRequest{}, seed))
		if err != nil {
			return inFlagTerms(err)
		}
		if err := c.print(preview, report.Preview(preview)...); err != nil {
			return err
		}
		if failure := report.PreviewFailure(preview); failure != "" {
			return errors.New(failure)
		}
		return nil
	})
}
