// Package demo is a small fictional shop for a first crawl, served from the binary itself.
//
// Among its twelve pages it has one of each thing that a crawl's summary reports: a page that
// only the sitemap names, a link that robots.txt disallows, a redirect and a dead link. It links
// to no other site.
//
// A catalogue, guides, a JSON API and a list that a script draws, to which none of those pages
// links, are there for the configs in docs/examples. Redesign changes the markup of its products, so that a
// config can be healed.
package demo

import (
	"fmt"
	"net"
	"net/http"
	"time"
)

// ExampleAddress is where the configs in docs/examples look for the site.
const ExampleAddress = "127.0.0.1:8070"

// Site is the demo site, being served on loopback.
type Site struct {
	url     string
	server  *http.Server
	stopped chan struct{}
}

// Start serves the site on a free port of 127.0.0.1.
func Start() (*Site, error) { return StartAt("127.0.0.1:0") }

// StartAt serves the site at address.
func StartAt(address string) (*Site, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("starting the demo site: %w", err)
	}
	s := &Site{
		url:     "http://" + listener.Addr().String() + "/",
		server:  &http.Server{Handler: Handler(), ReadHeaderTimeout: 10 * time.Second},
		stopped: make(chan struct{}),
	}
	go func() {
		defer close(s.stopped)
		_ = s.server.Serve(listener) // A crawl reports a site that stopped answering.
	}()
	return s, nil
}

// URL is the address of the home page.
func (s *Site) URL() string {
	return s.url
}

// Close stops the site and waits until its port is free.
func (s *Site) Close() error {
	err := s.server.Close()
	<-s.stopped
	return err
}
