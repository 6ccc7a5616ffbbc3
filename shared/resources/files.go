package resources

import (
	"math"
	"syscall"
)

// FileLimit returns how many files and sockets the process may have open. Go raises that to the hard
// limit as it starts.
func FileLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32))
}

// Sockets is how many connections to sites a process may have.
type Sockets struct {
	// Requests may be in flight, and Reserve more for jobs that find those taken by others.
	Requests, Reserve int
	// Idle are kept open for a next request.
	Idle int
}

const (
	// maxRequests also bounds the bodies that are being read. Far fewer would let a few dozen stalled
	// hosts hold up the rest of their job.
	maxRequests = 512
	// An idle connection costs two goroutines.
	maxIdle = 4096
)

// SocketsWithin divides a limit on open files. A request has two sockets while it looks up its host, so
// at the worst an eighth is left for the database, the archive and the API.
func SocketsWithin(files int) Sockets {
	quarter := max(files/4, 1)
	requests := min(quarter, maxRequests)
	return Sockets{Requests: requests, Reserve: requests / 4, Idle: min(quarter, maxIdle)}
}
