package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func (c *websitesCommand) list() *cobra.Command {
	var search string
	cmd := c.lister("List websites, newest first", func(ctx context.Context, client *api.Client, _ []string) error {
		websites, err := client.Websites(ctx, search)
		if err != nil {
			return err
		}
		n := len(websites)
		onePage := &trawlv1.ListWebsitesResponse{Items: websites, Total: int64(n), Page: 1, Limit: int32(n), Pages: 1}
		return c.print(onePage, report.Websites(websites)...)
	})
	cmd.Flags().StringVar(&search, "search", "", "list only those whose name or URL holds `TEXT`")
	return cmd
}

func (c *websitesCommand) show() *cobra.Command {
	var onlyConfig bool
	cmd := &cobra.Command{
		Use:     "show WEBSITE",
		Short:   "Show a website and its config",
		Example: "  trawl websites show shop --config > shop.yaml",
		RunE: c.onWebsite(func(ctx context.Context, client *api.Client, id string) error {
			response, err := client.GetWebsite(ctx, &trawlv1.GetWebsiteRequest{Id: id})
			if err == nil && onlyConfig {
				return c.printConfig(response.GetWebsite())
			}
			return c.answer(err, response.GetWebsite(), report.Website(response.GetWebsite())...)
		}),
	}
	cmd.Flags().BoolVar(&onlyConfig, "config", false, "print only the config, as it was written")
	return cmd
}

func (c *websitesCommand) printConfig(website *trawlv1.Website) error {
	text := website.GetConfigText()
	if c.json {
		text = website.GetConfig() + "\n"
	}
	_, err := c.stdout.Write([]byte(text))
	return err
}

func (c *websitesCommand) history() *cobra.Command {
	return &cobra.Command{
		Use:     "history WEBSITE",
		Short:   "List the versions of a website's config, newest first",
		Example: "  trawl websites history shop --json | jq -j '.items[1].config_text' > previous.yaml",
		RunE: c.onWebsite(func(ctx context.Context, client *api.Client, id string) error {
			versions, err := client.History(ctx, id)
			return c.answer(err, &trawlv1.ListWebsiteHistoryResponse{Items: versions}, report.History(versions)...)
		}),
	}
}

func (c *websitesCommand) stats() *cobra.Command {
	return &cobra.Command{
		Use:   "stats WEBSITE",
		Short: "Sum up a website's crawls, day by day",
		RunE: c.onWebsite(func(ctx context.Context, client *api.Client, id string) error {
			stats, err := client.GetWebsiteStats(ctx, &trawlv1.GetWebsiteStatsRequest{Id: id})
			return c.answer(err, stats, report.Stats(stats)...)
		}),
	}
}
