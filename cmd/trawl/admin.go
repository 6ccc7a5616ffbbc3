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

// runFunc is the type of a command's RunE.
type runFunc = func(*cobra.Command, []string) error

// action is what a command does, through the API, with its arguments or with what they name.
type action[T any] = func(context.Context, *api.Client, T) error

// as makes a RunE of an action that has no input to check first.
func (c *adminCommand) as(role localstack.Role, do action[[]string]) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		return c.use(cmd.Context(), role, func(ctx context.Context, client *api.Client) error { return do(ctx, client, args) })
	}
}

// onNamed makes a RunE that acts on what find makes of the first argument.
func onNamed[T any](c *adminCommand, find func(*api.Client, context.Context, string) (T, error), do action[T]) runFunc {
	return c.as(localstack.Admin, func(ctx context.Context, client *api.Client, args []string) error {
		found, err := find(client, ctx, args[0])
		if err != nil {
			return err
		}
		return do(ctx, client, found)
	})
}

// lister returns a group's list subcommand.
func (c *adminCommand) lister(short string, list action[[]string]) *cobra.Command {
	return &cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: short, RunE: c.as(localstack.Admin, list)}
}

// answer prints the reply to a call, unless the call failed with err. Its lines have then been made
// from a nil reply, which the getters of a message allow.
func (c *adminCommand) answer(err error, reply proto.Message, lines ...string) error {
	if err != nil {
		return err
	}
	return c.print(reply, lines...)
}

// print writes message for programs, or else lines for people.
func (c *adminCommand) print(message proto.Message, lines ...string) error {
	if !c.json {
		return c.stdout.Lines(lines...)
	}
	_, err := c.stdout.Write(append(apijson.Marshal(message), '\n'))
	return err
}
