package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/sqlrows"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack/readonly"
)

const maxQuery = 4 << 20

type sqlCommand struct {
	target
	json, csv bool
}

func newSQLCommand(console *terminal.Console) *cobra.Command {
	c := sqlCommand{target: target{console: console}}
	cmd := &cobra.Command{
		Use:   "sql [QUERY]",
		Short: "Read the data folder's database with SQL",
		Long: `Run QUERY, or the SQL on stdin, as a role that can only read what was crawled. With
neither, start psql as that role. The view current_rows has the latest record of each
page or item: website, url, fields (as jsonb), change and crawled_at.`,
		Example: `  trawl sql "SELECT url, fields->>'name' AS name FROM current_rows WHERE website = 'shop'"
  trawl sql --csv < report.sql > report.csv`,
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	c.addDataFlag(cmd.Flags())
	c.addServerFlag(cmd.Flags())
	cmd.Flags().Lookup("server").Hidden = true // it is there to be refused with a reason
	cmd.Flags().BoolVar(&c.json, "json", false, "print each row as a line of JSON")
	cmd.Flags().BoolVar(&c.csv, "csv", false, "print CSV")
	return cmd
}

func (c *sqlCommand) run(ctx context.Context, args []string) error {
	settings, printer := c.settings(), sqlrows.Table
	switch {
	case c.serverURL() != "":
		return exit.Usagef("trawl sql reads a data folder, and cannot go through --server or TRAWL_SERVER; use --where and --sort on an export, or name a folder with --data")
	case settings.DatabaseURL != "":
		return exit.Usagef("trawl sql reads a data folder, and DATABASE_URL keeps the data elsewhere; use psql for that, or name a folder with --data")
	case c.json && c.csv:
		return exit.Usagef("--json and --csv name two formats; give one")
	case c.json:
		printer = sqlrows.JSON
	case c.csv:
		printer = sqlrows.CSV
	}
	interactive := len(args) == 0 && terminal.Is(os.Stdin) && !c.json && !c.csv
	var query string
	if !interactive {
		var err error
		if query, err = readQuery(args); err != nil {
			return err
		}
	}
	db, err := readonly.Open(ctx, settings.DataDir)
	if err != nil {
		return err
	}
	if interactive {
		return cmp.Or(runPsql(db), db.Close())
	}
	return cmp.Or(sqlrows.Run(ctx, db.URL, query, os.Stdout, printer), db.Close())
}

func readQuery(args []string) (string, error) {
	query := strings.Join(args, "")
	if len(args) == 0 && !terminal.Is(os.Stdin) {
		text, err := io.ReadAll(io.LimitReader(os.Stdin, maxQuery+1))
		if query = string(text); err != nil {
			return "", err
		}
	}
	switch {
	case strings.TrimSpace(query) == "":
		return "", exit.Usagef("missing QUERY; give it as an argument, or on stdin")
	case len(query) > maxQuery:
		return "", exit.Usagef("the query is longer than %d MB", maxQuery>>20)
	case strings.ContainsRune(query, 0):
		return "", exit.Usagef("the query has a NUL byte; give it in UTF-8")
	}
	return query, nil
}

// runPsql takes no context, since Ctrl-C in psql cancels a query and not the session.
func runPsql(db *readonly.Database) error {
	if db.Psql == "" {
		return exit.Usagef("an interactive session needs psql, which is not installed; give a query as an argument or on stdin, which needs none")
	}
	cmd := exec.Command(db.Psql, db.URL)
	// The user's PG* variables were meant for another server.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PG") })
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
