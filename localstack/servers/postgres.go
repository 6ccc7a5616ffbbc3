package servers

import (
	"context"
	"net/url"
	"os"
	"syscall"

	"github.com/trawl/trawl/localstack/internal/child"
)

const (
	postgresRole = "trawl"
	postgresPort = "5432" // It only names the socket.
)

// ReaderRole may log in wherever the owner's role may, once it has been made.
const ReaderRole = "trawl_reader"

// Postgres is a running server that listens on a private unix socket.
type Postgres struct {
	process    *child.Process
	socketDir  string
	stopSignal syscall.Signal
}

// StartThrowawayPostgres starts a server for tests on the database in dir. It allows more connections than
// a data folder's, and does not wait for the disk, so its data may not survive a power cut. ctx bounds only the start.
func StartThrowawayPostgres(ctx context.Context, dir string) (*Postgres, error) {
	return (&cluster{dir: dir, throwaway: true}).start(ctx)
}

// URL returns the address of the server's default database. It holds no secret.
func (p *Postgres) URL() string {
	// Everything is spelled out, or a client would fill the gaps from the user's PG* variables.
	query := url.Values{"host": {p.socketDir}, "port": {postgresPort}, "sslmode": {"disable"}}
	address := url.URL{Scheme: "postgres", User: url.User(postgresRole), Path: "/postgres", RawQuery: query.Encode()}
	return address.String()
}

// Stop disconnects any clients and returns when the server has exited.
func (p *Postgres) Stop() error {
	defer os.RemoveAll(p.socketDir)
	return p.process.Stop(p.stopSignal)
}

func (p *Postgres) exited() <-chan struct{} { return p.process.Done() }
