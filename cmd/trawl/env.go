package main

import (
	"context"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

type envCommand struct{ adminCommand }

func newEnvCommand(console *terminal.Console) *cobra.Command {
	c := &envCommand{newAdminCommand(console)}
	list := c.lister("List the names that are set", func(ctx context.Context, client *api.Client, _ []string) error {
		response, err := client.ListEnv(ctx, &trawlv1.ListEnvRequest{})
		return c.answer(err, response, report.Env(response.GetItems())...)
	})
	remove := &cobra.Command{
		Use:   "delete NAME",
		Short: "Delete a value",
		RunE: c.as(localstack.Admin, func(ctx context.Context, client *api.Client, args []string) error {
			response, err := client.DeleteEnv(ctx, &trawlv1.DeleteEnvRequest{Name: args[0]})
			return c.answer(err, response, "${ENV."+args[0]+"} is deleted.")
		}),
	}
	return c.group(&cobra.Command{
		Use:   "env",
		Short: "Keep the secrets that configs call ${ENV.NAME}",
		Long: `Keep the values that configs call ${ENV.NAME}. They are stored encrypted, and never shown
again. The shell's own environment is never read for them.`,
	}, c.set(), list, remove)
}

func (c *envCommand) set() *cobra.Command {
	return &cobra.Command{
		Use:   "set NAME [VALUE]",
		Short: "Store a value, in place of any that the name had",
		Long: `Store a value, in place of any that the name had. Without VALUE, which a shell's history
would keep, it is read from stdin less its last newline, or asked for unseen on a terminal.`,
		Example: "  trawl env set SHOP_TOKEN\n  trawl env set SHOP_TOKEN < token.txt",
		RunE: func(cmd *cobra.Command, args []string) error {
			value, err := c.value(cmd.Context(), args)
			if err != nil {
				return err
			}
			return c.use(cmd.Context(), localstack.Registrar, func(ctx context.Context, client *api.Client) error {
				response, err := client.SetEnv(ctx, &trawlv1.SetEnvRequest{Name: args[0], Value: value})
				return c.answer(err, response.GetVariable(), "${ENV."+args[0]+"} is set.")
			})
		},
	}
}

// value returns the VALUE of `env set`. No error repeats an argument, since either may be the secret.
func (c *envCommand) value(ctx context.Context, args []string) (value string, err error) {
	if strings.Contains(args[0], "=") {
		return "", exit.Usagef("give the name and the value as two arguments, with no = between them")
	}
	if len(args) > 1 {
		value = args[1]
	} else if value, err = c.console.Secret(ctx, os.Stdin, "Value of "+args[0]+" (not shown): "); err != nil {
		return "", err
	}
	if value == "" || !utf8.ValidString(args[0]+" "+value) {
		return "", exit.Usagef("the value must be UTF-8 text, and not empty; give it as VALUE or on stdin")
	}
	return value, nil
}
