package main

import (
	"context"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func newPagesCommand(console *terminal.Console) *cobra.Command {
	c, query := newClerk(console), url.Values{}
	cmd := &cobra.Command{
		Use:   "pages",
		Short: "List the latest fetch of each URL, across all jobs, newest first",
		Example: `  trawl pages --host example.com --class product --since 2026-01-31
  trawl pages --url https://example.com/pricing --json`,
		Args: takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var faults fault.List
			request := &trawlv1.ListLatestPagesRequest{}
			if apijson.UnmarshalQuery(query, request, &faults); len(faults) > 0 {
				return exit.Usage(faults)
			}
			return c.ask(cmd.Context(), func(ctx context.Context, client *api.Client) error {
				response, err := client.ListLatestPages(ctx, request)
				if err != nil {
					return err
				}
				if err := c.print(response, report.LatestPages(response.GetItems())...); err != nil {
					return err
				}
				if !c.json && response.NextCursor != nil {
					c.console.Printf("There are more; --cursor %s shows them.", response.GetNextCursor())
				}
				return nil
			})
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	for _, flag := range [][2]string{
		{"url", "list only this `URL`, however it is spelled"},
		{"host", "list only the pages of `HOST`"},
		{"class", "list only this `CLASS`: product, news, blog or other"},
		{"lang", "list only this `LANGUAGE`, such as de"},
		{"since", "list only what was fetched at `TIME` or later: a date, or RFC 3339"},
		{"until", "list only what was fetched before `TIME`"},
		{"limit", "list at most `N` pages (default 100)"},
		{"cursor", "go on from the `CURSOR` that an earlier list gave"},
	} {
		flags.Func(flag[0], flag[1], func(value string) error { query.Set(flag[0], value); return nil })
	}
	flags.BoolVar(&c.json, "json", false, "print JSON in the shape of the REST API")
	c.addDataFlag(flags)
	c.addServerFlag(flags)
	return cmd
}
