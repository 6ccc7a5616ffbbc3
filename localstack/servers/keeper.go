package servers

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
)

// keeper owns a data folder's servers for as long as any command is connected.
type keeper struct {
	postgres, redis *onDemand
	stop            context.CancelFunc
	guests          sync.WaitGroup

	mu sync.Mutex
	// present holds the commands that have not left, and the last one until the servers have stopped.
	present map[net.Conn]struct{}
}

func keep(f folder, lock, first *os.File) error {
	conn, err := unixConn(first)
	if err != nil {
		return err
	}
	first.Close()
	socketDir, listener, err := listen(lock)
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	k := &keeper{stop: stop, present: map[net.Conn]struct{}{}}
	k.postgres = &onDemand{died: stop, start: func() (server, error) {
		return (&cluster{dir: f.postgresDir(), socketParent: socketDir}).start(ctx)
	}}
	k.redis = &onDemand{died: stop, start: func() (server, error) { return startRedis(ctx, socketDir) }}

	context.AfterFunc(ctx, func() { listener.Close() })
	for next, err := net.Conn(conn), error(nil); err == nil; next, err = listener.Accept() {
		k.admit(ctx, next)
	}
	stop()

	err = errors.Join(k.postgres.stop(), k.redis.stop())
	os.RemoveAll(socketDir)
	// The lock goes before the last command hears, so that its next command finds the folder free.
	lock.Close()
	k.dismiss(err)
	return err
}

// listen opens the keeper's socket and records its folder in lock. The servers' socket folders go
// inside it, so that one removal clears up after a keeper that was killed.
func listen(lock *os.File) (string, net.Listener, error) {
	dir, err := newSocketDir("")
	if err != nil {
		return "", nil, err
	}
	socket := filepath.Join(dir, keeperSocketName)
	listener, err := net.Listen("unix", socket)
	if err == nil {
		err = os.Chmod(socket, 0o600)
	}
	if err == nil {
		err = os.Chmod(dir, passableMode())
	}
	if err == nil {
		err = recordSocketDir(lock, dir)
	}
	if err != nil {
		os.RemoveAll(dir)
		return "", nil, err
	}
	return dir, listener, nil
}

func (k *keeper) admit(ctx context.Context, conn net.Conn) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if ctx.Err() != nil {
		conn.Close() // The command tries again, and spawns the next keeper.
		return
	}
	k.present[conn] = struct{}{}
	k.guests.Go(func() {
		defer k.release(conn)
		var want request
		if json.NewDecoder(conn).Decode(&want) != nil {
			return
		}
		// The answer is worked out on the side, because a command may give up while a server starts.
		k.guests.Go(func() {
			if answer := k.provide(want); ctx.Err() == nil {
				_ = json.NewEncoder(conn).Encode(answer)
			}
		})
		_, _ = io.Copy(io.Discard, conn) // However it ends, the command has left.
	})
}

func (k *keeper) provide(want request) reply {
	var (
		answer                reply
		postgresErr, redisErr error
		starts                sync.WaitGroup
	)
	if want.Postgres {
		starts.Go(func() { answer.DatabaseURL, postgresErr = k.postgres.url() })
	}
	if want.Redis {
		starts.Go(func() { answer.RedisURL, redisErr = k.redis.url() })
	}
	starts.Wait()
	if err := errors.Join(postgresErr, redisErr); err != nil {
		return reply{Error: err.Error()}
	}
	return answer
}

func (k *keeper) release(conn net.Conn) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.present) == 1 {
		k.stop()
		return
	}
	delete(k.present, conn)
	conn.Close()
}

// dismiss hangs up on the commands that remain, telling them of any failure.
func (k *keeper) dismiss(failure error) {
	k.mu.Lock()
	for conn := range k.present {
		if failure != nil {
			_ = json.NewEncoder(conn).Encode(reply{Error: failure.Error()})
		}
		conn.Close()
	}
	k.mu.Unlock()
	k.guests.Wait()
}
