package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

type restsCommand struct{ adminCommand }

func newRestsCommand(console *terminal.Console) *cobra.Command {
	c := &restsCommand{newAdminCommand(console)}
	return c.group(&cobra.Command{
		Use:   "rests",
		Short: "See which hosts are left alone, and lift a rest",
		Long: `A host is left alone for as long as its Retry-After asks, up to a day, and for a moment
when it keeps failing. A rest that a request with credentials earned binds only the jobs
that have the same.`,
	}, c.list(), c.lift())
}

func (c *restsCommand) list() *cobra.Command {
	return &cobra.Command{
		Use:     "list [HOST]",
		Aliases: []string{"ls"},
		Short:   "List the rests that bind your jobs",
		Args:    takes("[HOST]"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.ask(cmd.Context(), func(ctx context.Context, client *api.Client) error {
				response, err := client.ListHostRests(ctx, &trawlv1.ListHostRestsRequest{Host: cmp.Or(args...)})
				if err != nil {
					return err
				}
				return c.print(response, report.Rests(response.GetItems())...)
			})
		},
	}
}

func (c *restsCommand) lift() *cobra.Command {
	return &cobra.Command{
		Use:   "lift HOST",
		Short: "End a host's rest, so that jobs ask it again",
		Long: `End a host's rest, so that jobs ask it again. Do so only when you know that the site's
reason has passed, as when it has raised your quota. HOST may be any URL on the host.`,
		Args: takes("HOST"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.ask(cmd.Context(), func(ctx context.Context, client *api.Client) error {
				response, err := client.LiftHostRests(ctx, &trawlv1.LiftHostRestsRequest{Host: args[0]})
				if err != nil {
					return err
				}
				return c.print(response, report.LiftedRests(response)...)
			})
		},
	}
}
