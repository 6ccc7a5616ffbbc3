package main

import (
	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func newPagesCommand(console *terminal.Console) *cobra.Command {
	c := newAdminCommand(console)
	cmd := c.group(&cobra.Command{
		Use:   "pages",
		Short: "List the latest fetch of each URL, across all jobs, newest first",
		Example: `  trawl pages --host example.com --class product --since 2026-01-31
  trawl pages --url https://example.com/pricing --json`,
	})
	cmd.Args = takes()
	show := func(reply *trawlv1.ListLatestPagesResponse) []string { return report.LatestPages(reply.GetItems()) }
	return onQuery(&c, cmd, (*api.Client).ListLatestPages, show,
		queryFlag{"url", "only this `URL`, however it is spelled"},
		queryFlag{"host", "only the pages of `HOST`"},
		queryFlag{"class", "only this `CLASS`: product, news, blog or other"},
		queryFlag{"lang", "only this `LANGUAGE`, such as de"},
		sinceFlag, untilFlag, limitFlag, cursorFlag)
}
