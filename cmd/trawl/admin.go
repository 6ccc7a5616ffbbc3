package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/output"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack"
	"github.com/trawl/trawl/shared/apijson"
)

// adminCommand holds what the commands that print an answer of the API share.
type adminCommand struct {
	target
	json   bool
	stdout *output.File
}

func newAdminCommand(console *terminal.Console) adminCommand {
	return adminCommand{target: target{console: console}, stdout: output.Stdout(console)}
}

// group makes cmd the parent of subcommands, and gives them all the shared flags.
func (c *adminCommand) group(cmd *cobra.Command, subcommands ...*cobra.Command) *cobra.Command {
	// Cobra refuses an unknown subcommand by itself only at the root.
	cmd.Args, cmd.SuggestionsMinimumDistance = noSubcommand, 2
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	c.addDataFlag(cmd.PersistentFlags())
	c.addServerFlag(cmd.PersistentFlags())
	cmd.PersistentFlags().BoolVar(&c.json, "json", false, "print JSON in the shapes of the REST API; a line each for what has no bound")
	cmd.AddCommand(subcommands...)
	return cmd
}

func noSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("unknown command %q", args[0])
}

// ask runs work with a client that fetches nothing, and makes no data folder.
func (c *adminCommand) ask(ctx context.Context, work func(context.Context, *api.Client) error) error {
	return c.use(ctx, localstack.Admin, work)
}

// onNamed completes a subcommand that acts on what find makes of its one argument.
func onNamed[T any](
	c *adminCommand, cmd *cobra.Command, argument string,
	find func(*api.Client, context.Context, string) (T, error), action func(context.Context, *api.Client, T) error,
) *cobra.Command {
	cmd.Args = takes(argument)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return c.ask(cmd.Context(), func(ctx context.Context, client *api.Client) error {
			found, err := find(client, ctx, args[0])
			if err != nil {
				return err
			}
			return action(ctx, client, found)
		})
	}
	return cmd
}

// print writes message for programs, or else lines for people.
func (c *adminCommand) print(message proto.Message, lines ...string) error {
	if !c.json {
		return c.stdout.Lines(lines...)
	}
	_, err := c.stdout.Write(append(apijson.Marshal(message), '\n'))
	return err
}
