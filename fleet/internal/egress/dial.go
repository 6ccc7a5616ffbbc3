package egress

import (
	"context"
	"net"
	"net/url"
)

func (p *Proxy) named(ctx context.Context, e endpoint) bool {
	return p.config.Named != nil && p.config.Named(ctx, e.host())
}

// dial opens every connection of the proxy, to an origin or to the Upstream.
func (p *Proxy) dial(ctx context.Context, network, address string) (net.Conn, error) {
	// The transport dials in goroutines that outlive their requests, so Close must end them too.
	if !p.enter() {
		return nil, net.ErrClosed
	}
	defer p.running.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.life, cancel)()

	if p.named(ctx, endpointOf(&url.URL{Host: address})) {
		return p.unguarded.DialContext(ctx, network, address)
	}
	return p.guarded.DialContext(ctx, network, address)
}

// vet judges a target that the Upstream will connect to, and that dial therefore never sees.
func (p *Proxy) vet(ctx context.Context, target endpoint) error {
	if p.config.Upstream == nil {
		return nil
	}
	if err := p.guarded.Check(ctx, target.name); err != nil && !p.named(ctx, target) {
		return err
	}
	return nil
}
