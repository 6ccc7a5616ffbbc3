package main

import (
	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
)

func newErrorsCommand(console *terminal.Console) *cobra.Command {
	c := newAdminCommand(console)
	alerts := onQuery(&c, &cobra.Command{Use: "alerts", Short: "List the alerts that failing websites have raised"}, (*api.Client).ListAlerts, report.Alerts,
		websiteFlag, sinceFlag, limitFlag, cursorFlag)
	cmd := c.group(&cobra.Command{
		Use:   "errors",
		Short: "List failed attempts across all jobs, newest first",
		Example: `  trawl errors --website shop --since 2026-01-31
  trawl errors --type http_429 --json
  trawl errors alerts`,
	}, alerts)
	return onQuery(&c, cmd, (*api.Client).ListErrors, report.Errors, jobFlag, websiteFlag,
		queryFlag{"type", "only those with this `REASON`, such as timeout or 403"},
		queryFlag{"tier", "only those of this `TIER`: http, browser or provider"},
		queryFlag{"http-status", "only those with this `STATUS`"},
		queryFlag{"final", "`true` for last attempts alone, or false for those that were tried again"},
		sinceFlag, untilFlag, limitFlag, cursorFlag)
}
