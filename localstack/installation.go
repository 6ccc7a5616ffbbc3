package localstack

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/controlplane"
	"github.com/trawl/trawl/localstack/servers"
)

// openInstallation settles, before this process can make a job, which jobs came with a copy of the database.
func openInstallation(ctx context.Context, settings Settings, at locations, db *pgxpool.Pool, role Role, log *slog.Logger) (controlplane.Installation, error) {
	folder, err := os.Lstat(at.archiveDir) // A link to it would be copied as a link.
	private := err == nil && folder.IsDir() && settings.DatabaseURL == "" && settings.GCS.Bucket == ""
	if private && settings.ClickHouseURL == "" {
		return controlplane.Installation{}, nil
	}
	installation, err := identify(ctx, db)
	if installation.PrivateArchive = private; err != nil {
		return installation, err
	}
	// A database that takes no writes can still be read, and whatever deletes asks again.
	if inherited, _ := installation.LastInherited(ctx); inherited > 0 && role.serves() {
		log.Warn("this database is a copy, or has moved, so nothing of its earlier jobs is deleted from an archive or a warehouse that it may share; " +
			"if it has taken the original's place, run `trawl migrate --adopt`")
	}
	return installation, nil
}

func identify(ctx context.Context, db *pgxpool.Pool) (controlplane.Installation, error) {
	server := db.Config().ConnConfig
	installation := controlplane.Installation{DB: db, Address: fmt.Sprint(server.Host, ":", server.Port)}
	if !servers.IsOwnServer(server.Host) {
		return installation, nil
	}
	err := db.QueryRow(ctx, `SHOW data_directory`).Scan(&installation.Address)
	return installation, err
}

// Adopt brings the schema up to date, and declares that the database has taken the place of the one that it is a copy of.
func Adopt(ctx context.Context, settings Settings) error {
	url := settings.DatabaseURL
	if url == "" {
		lease, err := servers.Join(ctx, servers.Options{DataDir: settings.DataDir, Postgres: true, MustExist: true})
		if err != nil {
			return err
		}
		defer lease.Close()
		url = lease.DatabaseURL
	}
	db, err := openDatabase(ctx, settings, url)
	if err != nil {
		return err
	}
	defer db.Close()
	installation, err := identify(ctx, db)
	if err != nil {
		return err
	}
	return installation.Adopt(ctx)
}
