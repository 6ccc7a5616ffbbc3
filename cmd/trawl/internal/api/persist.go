package api

import (
	"context"
	"fmt"
	"time"

	"connectrpc.com/connect"
)

const (
	// patience covers a server's restart or a new release's roll-out.
	patience      = time.Minute
	retryInterval = 500 * time.Millisecond
	// steadyAfter is how long a silent stream must have lasted to show that the server was back.
	steadyAfter = 5 * time.Second
)

// persist repeats attempt through an outage, until that has lasted for patience. An attempt
// reports whether it heard from the server, which starts the wait afresh.
func (c *Client) persist(ctx context.Context, attempt func() (heard bool, err error)) error {
	var lostAt time.Time
	for {
		began := time.Now()
		heard, err := attempt()
		switch {
		case err != nil && ctx.Err() != nil:
			return context.Cause(ctx)
		case !isOutage(err):
			return err
		case lostAt.IsZero(), heard, time.Since(began) > steadyAfter && !isUnreachable(err):
			lostAt = time.Now()
			if c.OnOutage != nil {
				c.OnOutage()
			}
		case time.Since(lostAt) > patience:
			return fmt.Errorf("gave up after a minute: %w", Explain(err))
		}
		select {
		case <-time.After(retryInterval):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// follow passes each message of a stream to handle. After an outage it opens it again with
// request, which handle must have moved past what has arrived.
func follow[Request, Message any](
	ctx context.Context, c *Client, open func(context.Context, Request) (*connect.ServerStreamForClient[Message], error), request Request,
	handle func(*Message) error,
) error {
	return c.persist(ctx, func() (heard bool, err error) {
		stream, err := open(ctx, request)
		if err != nil {
			return false, err
		}
		defer stream.Close()
		for stream.Receive() {
			heard = true
			if err := handle(stream.Msg()); err != nil {
				return true, err
			}
		}
		return heard, stream.Err()
	})
}
