package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack"
	"github.com/trawl/trawl/localstack/backup"
)

func newBackupCommand(console *terminal.Console) *cobra.Command {
	return onFolder(console, &cobra.Command{
		Use:   "backup FILE",
		Short: "Write the data folder to one file",
		Long: `Write the data folder's database, archive and secret key to FILE, a new ZIP file that
only you can read. Trawl may be running meanwhile. Whoever has the file has all of your
data and ENV values.`,
		Example: `  trawl backup "trawl-$(date +%F).zip"`,
	}, "Backed up", func(cmd *cobra.Command, settings localstack.Settings, file string) (backup.Manifest, error) {
		return backup.Write(cmd.Context(), settings.DataDir, file, settings.SecretKey != "")
	})
}

func newRestoreCommand(console *terminal.Console) *cobra.Command {
	return onFolder(console, &cobra.Command{
		Use:   "restore FILE",
		Short: "Make a data folder from a backup",
		Long: `Check the backup in FILE, and make the data folder from it. The folder must be new or
empty. Unfinished jobs, schedules and webhooks go on at the next ` + "`trawl up`.",
		Example: "  trawl restore trawl-2026-01-31.zip --data restored",
	}, "Restored", func(cmd *cobra.Command, settings localstack.Settings, file string) (backup.Manifest, error) {
		return backup.Restore(cmd.Context(), file, settings.DataDir)
	})
}

// onFolder makes cmd work between a data folder and a file, and say what it has done.
func onFolder(
	console *terminal.Console, cmd *cobra.Command, done string, work func(*cobra.Command, localstack.Settings, string) (backup.Manifest, error),
) *cobra.Command {
	t := target{console: console}
	t.addDataFlag(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		settings := t.settings()
		switch {
		case t.serverURL() != "" || settings.DatabaseURL != "" || settings.GCS.Bucket != "":
			return exit.Usagef("this command is for a data folder, and TRAWL_SERVER, DATABASE_URL or GCS_BUCKET keeps the data elsewhere; " +
				"use pg_dump and pg_restore for that, or name a folder with --data")
		case args[0] == "-" || args[0] == "":
			return exit.Usagef("FILE: a backup cannot go through a pipe; name a file")
		}
		manifest, err := work(cmd, settings, args[0])
		if errors.As(err, new(*backup.RefusedError)) {
			return exit.Usage(err)
		} else if err != nil {
			return err
		}
		console.Printf("%s %s as of %s. Records: %d. Archive objects: %d.",
			done, settings.DataDir, manifest.CreatedAt.Local().Format("2006-01-02 15:04"), manifest.Records, manifest.Objects)
		if manifest.Records > 0 && manifest.Objects == 0 {
			console.Printf("Warning: the archive is empty, so the backup has no raw pages or documents. Was archive/ moved?")
		}
		if manifest.OutsideKey {
			console.Printf("TRAWL_SECRET_KEY is not in the backup, or the folder had no secret.key. ENV values and webhooks' secrets open only with the same key.")
		}
		return nil
	}
	return cmd
}
