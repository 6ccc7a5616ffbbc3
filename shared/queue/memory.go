package queue

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// redeliveryDelay keeps a message that always fails from spinning a core.
const redeliveryDelay = 100 * time.Millisecond

var errClosed = errors.New("the queue is closed")

// Memory is a [Queue] inside one process, whose messages end with it. Publish never blocks: the
// dispatcher is what keeps the backlog short.
type Memory struct {
	mu       sync.Mutex
	arrived  sync.Cond
	backlogs map[Topic][][]byte
	closed   bool
}

// NewMemory returns an empty queue.
func NewMemory() *Memory {
	m := &Memory{backlogs: map[Topic][][]byte{}}
	m.arrived.L = &m.mu
	return m
}

// Publish implements [Queue].
func (m *Memory) Publish(ctx context.Context, topic Topic, data []byte) error {
	if err := m.Check(ctx); err != nil {
		return fmt.Errorf("publish to %s: %w", topic, err)
	}
	m.push(topic, bytes.Clone(data))
	return nil
}

// Receive implements [Queue].
func (m *Memory) Receive(ctx context.Context, topic Topic, limit int, handle func(context.Context, []byte) error) error {
	if err := checkLimit(topic, limit); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.arrived.Broadcast()
	})()

	var handlers sync.WaitGroup
	defer handlers.Wait()
	busy := make(chan struct{}, limit)
	for {
		// A message is taken only when a handler is free, or another receiver could have had it.
		busy <- struct{}{}
		data, ok := m.pop(ctx, topic)
		if !ok {
			return nil
		}
		handlers.Go(func() {
			defer func() { <-busy }()
			if handle(ctx, data) != nil {
				time.AfterFunc(redeliveryDelay, func() { m.push(topic, data) })
			}
		})
	}
}

// Check implements [Queue].
func (m *Memory) Check(ctx context.Context) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return errClosed
	}
	return ctx.Err()
}

// Close implements [Queue].
func (m *Memory) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
	return nil
}

func (m *Memory) push(topic Topic, data []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.backlogs[topic] = append(m.backlogs[topic], data)
	m.arrived.Broadcast()
}

// pop waits for the oldest message of topic, and returns false if ctx ends first.
func (m *Memory) pop(ctx context.Context, topic Topic) ([]byte, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for ctx.Err() == nil {
		if backlog := m.backlogs[topic]; len(backlog) > 0 {
			data := backlog[0]
			backlog[0] = nil
			m.backlogs[topic] = backlog[1:]
			return data, true
		}
		m.arrived.Wait()
	}
	return nil, false
}

func checkLimit(topic Topic, limit int) error {
	if limit < 1 {
		return fmt.Errorf("receive from %s: the limit is %d; it must be at least 1", topic, limit)
	}
	return nil
}
