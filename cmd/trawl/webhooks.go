package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

type webhooksCommand struct{ adminCommand }

func newWebhooksCommand(console *terminal.Console) *cobra.Command {
	c := &webhooksCommand{newAdminCommand(console)}
	list := c.lister("List webhooks", func(ctx context.Context, client *api.Client, _ []string) error {
		response, err := client.ListWebhooks(ctx, &trawlv1.ListWebhooksRequest{})
		return c.answer(err, response, report.Webhooks(response.GetItems())...)
	})
	show := &cobra.Command{Use: "show WEBHOOK", Aliases: []string{"get"}, Short: "Show a webhook"}
	show.RunE = c.on(func(_ context.Context, _ *api.Client, hook *trawlv1.Webhook) error {
		return c.print(hook, report.Webhook(hook)...)
	})
	remove := &cobra.Command{Use: "delete WEBHOOK", Short: "Delete a webhook, and what it has yet to be sent"}
	remove.RunE = c.on(func(ctx context.Context, client *api.Client, hook *trawlv1.Webhook) error {
		response, err := client.DeleteWebhook(ctx, &trawlv1.DeleteWebhookRequest{Id: hook.GetId()})
		return c.answer(err, response, "Webhook "+hook.GetId()+" is deleted.")
	})
	return c.group(&cobra.Command{
		Use:   "webhooks",
		Short: "Have an endpoint told when jobs end, drift or find changes",
		Long: `Have an endpoint told when jobs end, drift or find changes, and sent a daily report. Events
are delivered while ` + "`trawl up` or `trawl controlplane`" + ` runs.

WEBHOOK is a webhook's id, the start of one, or its URL.`,
		Example: "  trawl webhooks create https://example.com/hook --events job.failed,job.drifted",
	}, c.create(), list, show, c.test(), c.deliveries(), remove)
}

// on makes a RunE that acts on the webhook that the first argument names.
func (c *webhooksCommand) on(do action[*trawlv1.Webhook]) runFunc {
	return onNamed(&c.adminCommand, (*api.Client).FindWebhook, do)
}

func (c *webhooksCommand) create() *cobra.Command {
	var (
		request trawlv1.CreateWebhookRequest
		website string
	)
	cmd := &cobra.Command{
		Use:     "create URL",
		Aliases: []string{"add"},
		Short:   "Register an endpoint, and show its secret this once",
		RunE: c.as(localstack.Registrar, func(ctx context.Context, client *api.Client, args []string) (err error) {
			if request.Url = args[0]; website != "" {
				if request.WebsiteId, err = client.FindWebsite(ctx, website); err != nil {
					return err
				}
			}
			response, err := client.CreateWebhook(ctx, &request)
			return c.answer(err, response.GetWebhook(), report.Webhook(response.GetWebhook())...)
		}),
	}
	cmd.Flags().StringSliceVar(&request.Events, "events", nil,
		"any of job.completed, job.failed, job.cancelled, job.drifted, job.changed, report.daily and website.failing (default all)")
	cmd.Flags().StringVar(&website, "website", "", "send only the events of this `WEBSITE`")
	return cmd
}

func (c *webhooksCommand) test() *cobra.Command {
	cmd := &cobra.Command{Use: "test WEBHOOK", Short: "Send a test event, and fail unless the endpoint takes it"}
	c.addAllowNetFlag(cmd.Flags())
	cmd.RunE = c.on(func(ctx context.Context, client *api.Client, hook *trawlv1.Webhook) error {
		response, err := client.TestWebhook(ctx, &trawlv1.TestWebhookRequest{Id: hook.GetId()})
		if err != nil {
			return err
		}
		sent := response.GetDelivery()
		if err := c.print(sent, report.Deliveries(sent)...); err != nil || sent.Error == nil {
			return err
		}
		return errors.New(sent.GetError())
	})
	return cmd
}

func (c *webhooksCommand) deliveries() *cobra.Command {
	cmd := &cobra.Command{Use: "deliveries WEBHOOK", Short: "List a webhook's latest deliveries, and what came of each"}
	limit := cmd.Flags().Int32("limit", 20, "how many to list, up to 1000")
	cmd.RunE = c.on(func(ctx context.Context, client *api.Client, hook *trawlv1.Webhook) error {
		response, err := client.ListDeliveries(ctx, &trawlv1.ListDeliveriesRequest{Id: hook.GetId(), Limit: *limit})
		return c.answer(err, response, report.Deliveries(response.GetItems()...)...)
	})
	return cmd
}
