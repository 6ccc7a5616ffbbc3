package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/crawl"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// The states of a HealWebsiteResponse that the commands act on.
const (
	repairProposed = "proposed"
	repairApplied  = "applied"
	noRepair       = "no_repair"
)

func (c *websitesCommand) heal() *cobra.Command {
	var apply bool
	cmd := &cobra.Command{
		Use:   "heal WEBSITE",
		Short: "Mend a website's config after its site has changed",
		Long: `Look for the rows of the last good run on the site's new pages, and show the change to the
config that gives them again. Exits with 0 if nothing is broken or there is a repair, and with 1
if none can be made.`,
		Example: "  trawl websites heal shop\n  trawl websites heal shop --apply",
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.use(cmd.Context(), localstack.Crawler, func(ctx context.Context, client *api.Client) error {
				return c.healWebsite(ctx, client, args[0], apply)
			})
		},
	}
	cmd.Flags().BoolVar(&apply, "apply", false, "save the repair as a new version, and recover the broken run")
	c.addAllowNetFlag(cmd.Flags())
	return cmd
}

func (c *websitesCommand) healWebsite(ctx context.Context, client *api.Client, name string, apply bool) error {
	id, err := client.FindWebsite(ctx, name)
	if err != nil {
		return err
	}
	found, err := client.HealWebsite(ctx, &trawlv1.HealWebsiteRequest{Id: id})
	switch {
	case err != nil:
		return err
	case found.GetState() == noRepair:
		return errors.Join(c.print(found), errors.New("no repair can be made: "+found.GetMessage()))
	case found.GetRepair() == nil:
		return c.print(found, found.GetMessage()+".")
	case !apply:
		defer c.console.Lines("To save it and recover the broken run:", "  "+c.healCommand(name)+" --apply")
		return c.print(found, report.Repair(found.GetRepair())...)
	}
	// Cut off by Ctrl-C, the call could leave a job running that nobody knows of.
	applied, err := client.ApplyRepair(context.WithoutCancel(ctx), &trawlv1.ApplyRepairRequest{Id: found.GetRepair().GetId()})
	if err != nil {
		return err
	}
	found.State, found.Message, found.Repair = repairApplied, "The repair has been applied", applied.GetRepair()
	return errors.Join(c.print(found, report.Repair(found.GetRepair())...), c.attendRecovery(ctx, client, found.GetRepair(), applied.GetJob(), false))
}

func (c *websitesCommand) healCommand(name string) string {
	return "trawl websites heal " + terminal.ShellQuote(name) + c.flags() + c.netFlags()
}

func (c *websitesCommand) attendRecovery(ctx context.Context, client *api.Client, repair *trawlv1.Repair, job *trawlv1.Job, quiet bool) error {
	defer c.feedSink(ctx, client, job, quiet)
	c.console.Printf("Saved the repair as version %d of the website. Recovering its rows.", repair.GetWebsiteVersion()+1)
	return crawl.Crawl{Client: client, Console: c.console, Records: io.Discard, Target: c.flags(), Networks: c.netFlags(), Quiet: quiet}.Attend(ctx, job, nil)
}

// tellOfRepair follows a run that has ended. The run's exit status stands, whatever comes of this.
func (c *websitesCommand) tellOfRepair(ctx context.Context, client *api.Client, name string, run *trawlv1.Job, quiet bool) {
	found, err := client.HealWebsite(ctx, &trawlv1.HealWebsiteRequest{Id: run.GetWebsiteId(), JobId: run.GetId()})
	switch repair := found.GetRepair(); found.GetState() {
	case noRepair:
		c.console.Lines("If the site has been redesigned, look for a repair:", "  "+c.healCommand(name))
	case repairProposed:
		c.console.Lines(found.GetMessage()+". To see it, and to apply it:", "  "+c.healCommand(name), "  "+c.healCommand(name)+" --apply")
	case repairApplied:
		c.console.Lines(found.GetMessage() + ".")
		var applied *trawlv1.ApplyRepairResponse
		if applied, err = client.ApplyRepair(ctx, &trawlv1.ApplyRepairRequest{Id: repair.GetId()}); err == nil {
			err = c.attendRecovery(ctx, client, repair, applied.GetJob(), quiet)
			c.console.Lines("To write the recovered rows:", "  trawl jobs export "+report.ShortID(applied.GetJob())+c.flags())
		}
	}
	if err != nil && ctx.Err() == nil && found != nil {
		c.console.Printf("Could not repair the website: %v", api.Explain(err))
	}
}
