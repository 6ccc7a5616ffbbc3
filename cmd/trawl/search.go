package main

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func newSearchCommand(console *terminal.Console) *cobra.Command {
	c, request := newAdminCommand(console), &trawlv1.SearchRequest{}
	cmd := c.group(&cobra.Command{
		Use:   "search WORDS...",
		Short: "Find crawled pages by their title, fields, text and documents",
		Long: `Find crawled pages by their title, fields, text and documents, best first.

Every word must be there. Write "a phrase" in double quotes, -word to exclude, and this or that
for a choice. Put a query that has quotes in single quotes, to keep them from the shell.`,
		Example: `  trawl search gooseneck kettle -steel
  trawl search '"green tea" or matcha -teapot' --website shop --json`,
	})
	cmd.Args = cobra.ArbitraryArgs
	query := addQuery(cmd, []queryFlag{jobFlag, {"host", "only the pages of `HOST`"}, {"lang", "only this `LANGUAGE`, such as de"},
		sinceFlag, untilFlag, {"limit", "list at most `N` (default 10)"}, cursorFlag})
	website := cmd.Flags().String(websiteFlag.name, "", websiteFlag.usage)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return query.ask(cmd.Context(), &c, request, func(ctx context.Context, client *api.Client) (err error) {
			if request.Q = strings.ToValidUTF8(strings.Join(args, " "), " "); *website != "" {
				if request.Website, err = client.FindWebsite(ctx, *website); err != nil {
					return err
				}
			}
			reply, err := searchAll(ctx, console, client, request)
			if err := c.answer(err, reply, report.Hits(reply.GetItems())...); err != nil || c.json {
				return err
			}
			console.Lines(report.SearchSummary(reply)...)
			return nil
		})
	}
	return cmd
}

// shieldExclusions puts a space before each -word of a search, which would be taken for flags. Two are left to be
// refused: a flag that lacks a dash, and -"green tea" once the shell has taken its quotes.
func shieldExclusions(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil || cmd.Name() != "search" || cmd.Parent() != root {
		return args
	}
	cmd.InitDefaultHelpFlag()
	shielded := slices.Clone(args)
	for i := 0; i < len(args); i++ {
		word, hasMinus := strings.CutPrefix(args[i], "-")
		name, isLong := strings.CutPrefix(word, "-")
		flag := cmd.Flags().Lookup(name)
		switch {
		case isLong && flag != nil && flag.NoOptDefVal == "":
			i++ // its value
		case !hasMinus, isLong, flag != nil, len(word) == 1 && cmd.Flags().ShorthandLookup(word) != nil:
		case !strings.Contains(word, " ") || strings.HasPrefix(word, `"`):
			shielded[i] = " " + args[i]
		}
	}
	return shielded
}

// searchAll repeats a search until the index has caught up, and shows how that goes.
func searchAll(ctx context.Context, console *terminal.Console, client *api.Client, request *trawlv1.SearchRequest) (*trawlv1.SearchResponse, error) {
	const logPause = 10 * time.Second
	defer console.SetStatus("")
	for logged := (time.Time{}); ; {
		reply, err := client.Search(ctx, request)
		if reply.GetBehind() == 0 {
			return reply, err
		}
		if line := report.Indexing(reply.GetBehind()); console.Live() {
			console.SetStatus(line)
		} else if time.Since(logged) >= logPause {
			console.Lines(line)
			logged = time.Now()
		}
	}
}
