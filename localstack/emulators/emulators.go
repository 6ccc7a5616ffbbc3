// Package emulators stands in for Pub/Sub and Cloud Storage, so that Trawl can run split into its
// roles with neither Docker nor an account.
//
// The emulators listen on loopback only and end with this process. They have no authentication, so
// every user of the machine can reach them: they are for development and tests.
package emulators

import "sync"

// anyLoopbackPort is where the emulators listen.
const anyLoopbackPort = "127.0.0.1:0"

// Emulator is a running emulator.
type Emulator struct {
	host string
	// Stop disconnects any clients and returns when the emulator has ended.
	Stop func() error
}

func newEmulator(host string, stop func() error) *Emulator {
	return &Emulator{host: host, Stop: sync.OnceValue(stop)}
}

// Host returns the host:port for PUBSUB_EMULATOR_HOST or STORAGE_EMULATOR_HOST.
func (e *Emulator) Host() string { return e.host }
