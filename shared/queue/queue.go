// Package queue carries messages from the dispatcher to workers, in memory or through Pub/Sub.
//
// A message is delivered at least once, to one receiver of its topic at a time, in no promised
// order. It waits if nobody is receiving yet.
package queue

import "context"

// Topic names a kind of worker.
type Topic string

// Batches go to the functions, which fetch over plain HTTP, or to the browser fleet.
const (
	Functions Topic = "functions"
	Fleet     Topic = "fleet"
)

// Queue is safe for concurrent use.
type Queue interface {
	// Publish returns once the queue holds the message. It does not keep data.
	Publish(ctx context.Context, topic Topic, data []byte) error

	// Receive calls handle for each message, up to limit calls at once, with a context that ends when
	// ctx does. A message is acknowledged if handle returns nil, and otherwise delivered again.
	// Receive returns nil after ctx has ended and every call of handle has returned.
	Receive(ctx context.Context, topic Topic, limit int, handle func(ctx context.Context, data []byte) error) error

	// Check reports whether the queue can be used now.
	Check(ctx context.Context) error

	// Close releases the queue's resources. Call it after every Receive has returned.
	Close() error
}
