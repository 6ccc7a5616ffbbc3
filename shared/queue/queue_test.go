package queue_test

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/localstack/test/servertest/emulatortest"
	"github.com/trawl/trawl/shared/queue"
)

func TestMain(m *testing.M) { servertest.Main(m) }

var implementations = map[string]func(testing.TB) queue.Queue{
	"memory":   func(testing.TB) queue.Queue { return queue.NewMemory() },
	"emulator": func(t testing.TB) queue.Queue { return connect(t, newProject(emulatortest.PubSub(t))) },
	"fake":     func(t testing.TB) queue.Queue { return connect(t, newProject(emulatortest.FakePubSub(t))) },
}

func newProject(host string) queue.PubSubConfig {
	return queue.PubSubConfig{Project: "p" + strings.ToLower(rand.Text()), EmulatorHost: host}
}

func connect(t testing.TB, config queue.PubSubConfig) queue.Queue {
	q, err := queue.NewPubSub(t.Context(), config)
	require.NoError(t, err)
	return q
}

func TestContract(t *testing.T) {
	t.Parallel()
	for behaviour, check := range map[string]func(*testing.T, queue.Queue){
		"messages wait for a receiver":           messagesWaitForAReceiver,
		"a failed message comes again":           failedMessageComesAgain,
		"handlers run together up to the limit":  handlersRunUpToTheLimit,
		"receive waits for its handlers":         receiveWaitsForItsHandlers,
		"an unfinished message goes to the next": unfinishedMessageGoesToTheNext,
		"each topic has its own messages":        eachTopicHasItsOwnMessages,
		"a limit below one is refused":           limitBelowOneIsRefused,
	} {
		for name, open := range implementations {
			t.Run(behaviour+"/"+name, func(t *testing.T) {
				t.Parallel()
				q := open(t)
				require.NoError(t, q.Check(t.Context()))
				check(t, q)
				require.NoError(t, q.Close())
				require.Error(t, q.Publish(t.Context(), queue.Functions, []byte("late")))
			})
		}
	}
}

// receive starts a receiver. stop ends its context and waits for it to return.
func receive(t testing.TB, q queue.Queue, limit int, handle func(context.Context, []byte) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var receiver sync.WaitGroup
	receiver.Go(func() { assert.NoError(t, q.Receive(ctx, queue.Functions, limit, handle)) })
	return func() {
		cancel()
		receiver.Wait()
	}
}

func publish(t testing.TB, q queue.Queue, messages ...string) {
	for _, message := range messages {
		data := []byte(message)
		require.NoError(t, q.Publish(t.Context(), queue.Functions, data))
		clear(data) // The queue may not keep it.
	}
}

func take(t testing.TB, q queue.Queue, count int) []string {
	arrivals := make(chan string, 100)
	defer receive(t, q, 4, func(_ context.Context, data []byte) error {
		arrivals <- string(data)
		return nil
	})()
	var got []string
	for range count {
		got = append(got, <-arrivals)
	}
	return got
}

func messagesWaitForAReceiver(t *testing.T, q queue.Queue) {
	publish(t, q, "a", "b", "\x00\xff")
	require.ElementsMatch(t, []string{"a", "b", "\x00\xff"}, take(t, q, 3))
}

func eachTopicHasItsOwnMessages(t *testing.T, q queue.Queue) {
	require.NoError(t, q.Publish(t.Context(), queue.Fleet, []byte("rendered")))
	publish(t, q, "plain")
	require.Equal(t, []string{"plain"}, take(t, q, 1))

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	arrivals := make(chan string, 10)
	require.NoError(t, q.Receive(ctx, queue.Fleet, 1, func(_ context.Context, data []byte) error {
		arrivals <- string(data)
		stop()
		return nil
	}))
	require.Equal(t, "rendered", <-arrivals)
}

func failedMessageComesAgain(t *testing.T, q queue.Queue) {
	var attempts atomic.Int32
	handled := make(chan string, 10)
	defer receive(t, q, 1, func(_ context.Context, data []byte) error {
		if attempts.Add(1) < 3 {
			return errors.New("not yet")
		}
		handled <- string(data)
		return nil
	})()
	publish(t, q, "batch")
	require.Equal(t, "batch", <-handled)
}

func handlersRunUpToTheLimit(t *testing.T, q queue.Queue) {
	const limit, total = 3, 12
	for i := range total {
		publish(t, q, strconv.Itoa(i))
	}
	var running atomic.Int32
	entered, leave := make(chan int32, 100), make(chan struct{})
	defer receive(t, q, limit, func(context.Context, []byte) error {
		entered <- running.Add(1)
		<-leave
		running.Add(-1)
		return nil
	})()
	defer close(leave)
	for i := range total {
		if i >= limit {
			leave <- struct{}{}
		}
		require.LessOrEqual(t, <-entered, int32(limit))
	}
}

func receiveWaitsForItsHandlers(t *testing.T, q queue.Queue) {
	entered := make(chan struct{}, 10)
	var finished atomic.Bool
	stop := receive(t, q, 2, func(ctx context.Context, _ []byte) error {
		entered <- struct{}{}
		<-ctx.Done()
		defer finished.Store(true)
		return q.Check(context.WithoutCancel(ctx))
	})
	publish(t, q, "batch")
	<-entered
	stop()
	require.True(t, finished.Load())
}

func unfinishedMessageGoesToTheNext(t *testing.T, q queue.Queue) {
	entered := make(chan struct{}, 10)
	stop := receive(t, q, 1, func(ctx context.Context, _ []byte) error {
		entered <- struct{}{}
		<-ctx.Done()
		return ctx.Err()
	})
	publish(t, q, "batch")
	<-entered
	stop()
	require.Equal(t, []string{"batch"}, take(t, q, 1))
}

func limitBelowOneIsRefused(t *testing.T, q queue.Queue) {
	require.ErrorContains(t, q.Receive(t.Context(), queue.Functions, 0, nil), "at least 1")
}

// BenchmarkHop times a publish and its delivery, which is what each link of a chain of pages waits for.
func BenchmarkHop(b *testing.B) {
	for name, open := range implementations {
		b.Run(name, func(b *testing.B) {
			q := open(b)
			defer q.Close()
			arrived := make(chan struct{}, 100)
			defer receive(b, q, 4, func(context.Context, []byte) error {
				arrived <- struct{}{}
				return nil
			})()
			for b.Loop() {
				publish(b, q, "batch")
				<-arrived
			}
		})
	}
}
