package servers

// A command and its keeper talk over one unix connection. The command sends a request and the
// keeper a reply, both JSON, and the lease then lasts as long as the connection. To leave, the command
// closes its sending half; the keeper closes the other when nothing remains to be done for it.
//
// The two may be different releases, so fields are only ever added.

const (
	// keeperName is the keeper's argv[0], by which it knows itself and users find it in ps.
	keeperName = "trawl-keeper"

	// The keeper inherits the folder's lock, already held, and a connection to the command that
	// spawned it, so there is no moment at which it has no command to wait for.
	keeperLockFD  = 3
	keeperFirstFD = 4

	keeperSocketName = "keeper"
)

type request struct {
	Postgres bool `json:"postgres"`
	Redis    bool `json:"redis"`
}

// reply answers a request. A second, with only Error, is sent before the keeper hangs up if a server ended badly.
type reply struct {
	DatabaseURL string `json:"database_url,omitempty"`
	RedisURL    string `json:"redis_url,omitempty"`
	Error       string `json:"error,omitempty"`
}
