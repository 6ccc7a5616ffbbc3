package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

type websitesCommand struct{ adminCommand }

func newWebsitesCommand(console *terminal.Console) *cobra.Command {
	c := &websitesCommand{newAdminCommand(console)}
	pause := c.setStatus("pause WEBSITE", "Stop a website's schedules from making jobs", trawlv1.WebsiteStatus_WEBSITE_STATUS_PAUSED)
	resume := c.setStatus("resume WEBSITE", "Let a paused website's schedules make jobs again", trawlv1.WebsiteStatus_WEBSITE_STATUS_ACTIVE)
	return c.group(&cobra.Command{
		Use:   "websites",
		Short: "Keep configs, to run them by name or on a schedule",
		Long: `Keep configs, to run them by name or on a schedule.

WEBSITE is a website's name, its id, or the start of its id.`,
		Example: `  trawl websites create shop.yaml --name shop
  trawl websites trigger shop -o products.jsonl
  trawl jobs list --website shop`,
	}, c.create(), c.apply(), c.list(), c.show(), c.update(), pause, resume, c.delete(), c.history(), c.stats(), c.export(), c.trigger(), c.feed(), c.heal())
}

// onWebsite makes a RunE that acts on the id of the website that the first argument names.
func (c *websitesCommand) onWebsite(do action[string]) runFunc {
	return onNamed(&c.adminCommand, (*api.Client).FindWebsite, do)
}

func (c *websitesCommand) trigger() *cobra.Command {
	var vars variables
	attended, request := &foreground{target: &c.target}, &trawlv1.TriggerWebsiteRequest{}
	cmd := &cobra.Command{
		Use:     "trigger WEBSITE",
		Short:   "Run a website now, and write its records",
		Long:    "Run a website now, reusing no page, and write its records as a crawl does.",
		Example: "  trawl websites trigger shop --var query=teapot -o products.jsonl",
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Markdown = attended.wantsMarkdown()
			var faults fault.List
			if request.Variables = variablesJSON(vars.parse(&faults)); len(faults) > 0 {
				return exit.Usage(faults)
			}
			attended.after = func(ctx context.Context, client *api.Client, job *trawlv1.Job) {
				c.tellOfRepair(ctx, client, args[0], job, attended.quiet)
			}
			return attended.run(cmd.Context(), func(ctx context.Context, client *api.Client) (_ *trawlv1.Job, err error) {
				if request.WebsiteId, err = client.FindWebsite(ctx, args[0]); err != nil {
					return nil, err
				}
				if err := attended.columns.checkWebsite(ctx, client, request.GetWebsiteId()); err != nil {
					return nil, err
				}
				if request.Documents, err = attended.files.websiteNeedsDocuments(ctx, client, request.GetWebsiteId()); err != nil {
					return nil, err
				}
				response, err := client.TriggerWebsite(ctx, request)
				return response.GetJob(), err
			})
		},
	}
	vars.addFlag(cmd.Flags())
	cmd.Flags().BoolVar(&request.Force, "force", false, "fetch every page in full, with no conditional request")
	attended.addFlags(cmd)
	return cmd
}
