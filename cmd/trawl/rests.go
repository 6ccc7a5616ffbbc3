package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func newRestsCommand(console *terminal.Console) *cobra.Command {
	c := newAdminCommand(console)
	list := &cobra.Command{
		Use:     "list [HOST]",
		Aliases: []string{"ls"},
		Short:   "List the rests that bind your jobs",
		RunE: c.as(localstack.Admin, func(ctx context.Context, client *api.Client, args []string) error {
			response, err := client.ListHostRests(ctx, &trawlv1.ListHostRestsRequest{Host: cmp.Or(args...)})
			return c.answer(err, response, report.Rests(response.GetItems())...)
		}),
	}
	lift := &cobra.Command{
		Use:   "lift HOST",
		Short: "End a host's rest, so that jobs ask it again",
		Long: `End a host's rest, so that jobs ask it again. Do so only when you know that the site's
reason has passed, as when it has raised your quota. HOST may be any URL on the host.`,
		RunE: c.as(localstack.Admin, func(ctx context.Context, client *api.Client, args []string) error {
			response, err := client.LiftHostRests(ctx, &trawlv1.LiftHostRestsRequest{Host: args[0]})
			return c.answer(err, response, report.LiftedRests(response)...)
		}),
	}
	return c.group(&cobra.Command{
		Use:   "rests",
		Short: "See which hosts are left alone, and lift a rest",
		Long: `A host is left alone for as long as its Retry-After asks, up to a day, and for a moment
when it keeps failing. A rest that a request with credentials earned binds only the jobs
that have the same.`,
	}, list, lift)
}
