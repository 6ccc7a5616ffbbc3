package servers

import "context"

// StartPostgres starts a server on the database in dir, as a keeper does.
func StartPostgres(ctx context.Context, dir string) (*Postgres, error) {
	return (&cluster{dir: dir}).start(ctx)
}
