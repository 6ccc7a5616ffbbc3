package servers

import (
	"errors"
	"sync"
)

// server is what the keeper needs of Postgres and Redis.
type server interface {
	URL() string
	Stop() error
	exited() <-chan struct{}
}

// onDemand starts a server when the first command asks for it.
type onDemand struct {
	start func() (server, error)
	died  func()

	mu      sync.Mutex
	running server
	stopped bool
}

func (d *onDemand) url() (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stopped {
		return "", errors.New("the servers are stopping")
	}
	if d.running == nil {
		started, err := d.start()
		if err != nil {
			return "", err
		}
		d.running = started
		go func() {
			<-started.exited()
			d.died()
		}()
	}
	return d.running.URL(), nil
}

func (d *onDemand) stop() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stopped = true
	if d.running == nil {
		return nil
	}
	return d.running.Stop()
}
