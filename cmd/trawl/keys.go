package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack"
	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

type keysCommand struct {
	adminCommand
	tenant string
}

func newKeysCommand(console *terminal.Console) *cobra.Command {
	c := &keysCommand{adminCommand: newAdminCommand(console)}
	list := c.lister("List the keys, revoked ones included", func(ctx context.Context, client *api.Client, _ []string) error {
		response, err := client.ListKeys(ctx, &trawlv1.ListKeysRequest{Tenant: c.tenant})
		return c.answer(err, response, report.Keys(response.GetItems())...)
	})
	cmd := c.group(&cobra.Command{
		Use:   "keys",
		Short: "Make and revoke API keys",
		Long: `Make and revoke API keys. Once one has been made, every call to the server needs one.
A command on the data folder itself never does.`,
	}, c.create(), list, c.revoke())
	cmd.PersistentFlags().StringVar(&c.tenant, "tenant", "", "the keys of the tenant `NAME` (default: your own)")
	return cmd
}

func (c *keysCommand) create() *cobra.Command {
	var word string
	cmd := &cobra.Command{
		Use:     "create NAME",
		Short:   "Make a key, and print it this once",
		Example: "  export TRAWL_API_KEY=$(trawl keys create laptop)\n  trawl keys create dashboard --scope read --tenant acme",
		RunE: func(cmd *cobra.Command, args []string) error {
			scope := apijson.FromWord[trawlv1.Scope](word)
			if word != "" && scope < trawlv1.Scope_SCOPE_READ {
				return exit.Usagef("--scope: must be read, write or admin, not %q", word)
			}
			return c.use(cmd.Context(), localstack.Registrar, func(ctx context.Context, client *api.Client) error {
				response, err := client.CreateKey(ctx, &trawlv1.CreateKeyRequest{Name: args[0], Scope: scope, Tenant: c.tenant})
				if err != nil {
					return err
				}
				key := response.GetKey()
				c.console.Printf("This key has %s scope in the tenant %s, and is not shown again.", apijson.Word(key.GetScope()), key.GetTenant())
				return c.print(key, key.GetKey())
			})
		},
	}
	cmd.Flags().StringVar(&word, "scope", "", "read, write or admin (default: admin for a tenant's first key, and then write)")
	return cmd
}

func (c *keysCommand) revoke() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:   "revoke KEY",
		Short: "End a key, given its name, prefix or id, with its tokens and streams",
		RunE: c.as(localstack.Admin, func(ctx context.Context, client *api.Client, args []string) error {
			response, err := client.RevokeKey(ctx, &trawlv1.RevokeKeyRequest{Id: args[0], Tenant: c.tenant, Force: force})
			return c.answer(err, response.GetKey(), "The key "+response.GetKey().GetPrefix()+" is revoked.")
		}),
	}
	cmd.Flags().BoolVar(&force, "force", false, "revoke it even if it is your tenant's last admin key")
	return cmd
}
