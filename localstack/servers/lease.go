package servers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
)

// Options says which data folder to use, and which of its servers are wanted.
type Options struct {
	DataDir string
	// MustExist refuses a folder that would have to be created.
	MustExist bool
	Postgres  bool
	Redis     bool
}

// Lease keeps a data folder's servers running. The URL of a server that was not wanted is empty.
type Lease struct {
	DatabaseURL string
	RedisURL    string
	ArchiveDir  string

	leave func()
	done  chan struct{}
	err   error // Set before done is closed.
}

// Done is closed if the servers die, and by [Lease.Close].
func (l *Lease) Done() <-chan struct{} { return l.done }

// Close gives up the lease. The last to do so waits until the servers have stopped. The error says
// how a server failed, if one did.
func (l *Lease) Close() error {
	l.leave()
	<-l.done
	return l.err
}

// errHungUp is what a command hears from a keeper that is stopping or has died.
var errHungUp = errors.New("the keeper hung up")

// Join creates or checks the data folder and takes a lease on its servers, starting those that are
// not running. ctx bounds only the joining. The program must have called [KeepIfAsked]. A folder
// that is refused gives a [*FolderError].
func Join(ctx context.Context, options Options) (*Lease, error) {
	f, marked, err := findFolder(options)
	if err != nil {
		return nil, err
	}
	if err := f.create(marked); err != nil {
		return nil, f.refusal(unusable(err))
	}
	want := request{Postgres: options.Postgres, Redis: options.Redis}
	if want == (request{}) {
		done := make(chan struct{})
		return &Lease{ArchiveDir: f.archiveDir(), done: done, leave: sync.OnceFunc(func() { close(done) })}, nil
	}
	var lease *Lease
	err = awaitLock(ctx, f.lockPath(), func() (bool, error) {
		lease, err = tryJoin(ctx, f, want)
		return lease != nil, err
	})
	return lease, err
}

// tryJoin returns no lease and no error when the folder's keeper is still starting or already stopping.
func tryJoin(ctx context.Context, f folder, want request) (*Lease, error) {
	lock, err := os.OpenFile(f.lockPath(), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	vacant, err := tryLock(lock)
	var conn *net.UnixConn
	switch {
	case vacant:
		conn, err = spawnKeeper(f, lock)
	case err == nil:
		conn = dialKeeper(f)
	}
	lock.Close()
	if conn == nil {
		return nil, err
	}

	lease, err := handshake(ctx, f, conn, want)
	switch {
	case !errors.Is(err, errHungUp):
		return lease, err
	case vacant:
		log, _ := os.ReadFile(f.logPath())
		return nil, fmt.Errorf("the process that keeps the servers of %s ended as it started: %.2000s", f, log)
	default:
		return nil, nil
	}
}

// dialKeeper returns nil if no keeper is listening.
func dialKeeper(f folder) *net.UnixConn {
	dir, _ := keeperSocketDir(f)
	if dir == "" {
		return nil
	}
	conn, _ := net.DialUnix("unix", nil, &net.UnixAddr{Name: filepath.Join(dir, keeperSocketName)})
	return conn
}

func handshake(ctx context.Context, f folder, conn *net.UnixConn, want request) (*Lease, error) {
	lease := &Lease{
		ArchiveDir: f.archiveDir(),
		done:       make(chan struct{}),
		leave:      func() { _ = conn.CloseWrite() }, // It fails only if the keeper has gone already.
	}
	_ = json.NewEncoder(conn).Encode(want) // A failure shows as the lack of a reply.
	replies := make(chan reply, 1)
	go func() {
		defer close(lease.done)
		defer close(replies)
		defer conn.Close()
		decoder := json.NewDecoder(conn)
		var got reply
		if decoder.Decode(&got) != nil {
			return
		}
		replies <- got
		var last reply
		if decoder.Decode(&last) == nil {
			lease.err = errors.New(last.Error)
		}
	}()

	var err error
	select {
	case got, ok := <-replies:
		switch {
		case !ok:
			err = errHungUp
		case got.Error != "":
			err = errors.New(got.Error)
		default:
			lease.DatabaseURL, lease.RedisURL = got.DatabaseURL, got.RedisURL
			return lease, nil
		}
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	lease.Close()
	return nil, err
}
