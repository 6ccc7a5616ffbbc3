package netguard

import (
	"context"
	"time"
)

// checkTimeout is short, since a network that needs a proxy often answers no outside name.
const checkTimeout = 2 * time.Second

// Check judges a host that a proxy will connect to. It returns a *BlockedError if any address that
// the host is known to have is refused, since the proxy may choose any. A name that does not
// resolve here passes.
func (d *Dialer) Check(ctx context.Context, host string) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	addrs, _ := d.resolve(ctx, host)
	for _, addr := range addrs {
		if err := d.policy.Check(addr); err != nil {
			return err
		}
	}
	return nil
}
