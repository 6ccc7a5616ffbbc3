package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest/pushtest"
	"github.com/trawl/trawl/shared/queue"
)

// setting returns the value of one of the stack's variables.
func (s *stack) setting(name string) string {
	i := slices.IndexFunc(s.env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
	return strings.TrimPrefix(s.env[i], name+"=")
}

// trusting returns the environment of a function that has no way to Pub/Sub, and takes the signer's pushes.
func (s *stack) trusting(signer *pushtest.Signer) []string {
	env := slices.DeleteFunc(slices.Clone(s.env), func(pair string) bool { return strings.HasPrefix(pair, "PUBSUB_") })
	for name, value := range signer.Env {
		env = append(env, name+"="+value)
	}
	return env
}

// startPushed starts trawl function --push, and returns its URL.
func startPushed(t *testing.T, env []string) (*process, string) {
	p := startCommand(t, command(binary(t), env, "function", "--push", "--listen", "127.0.0.1:0"))
	address, err := p.says(`"address":"([\d.:]+)"`)
	require.NoError(t, err)
	return p, "http://" + address
}

// pushTo returns the status of a push, or 0 if it had no answer.
func pushTo(ctx context.Context, url, authorization string, ticket []byte) int {
	req := must(http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(pushtest.Envelope(ticket))))
	req.Header.Set("Authorization", authorization)
	reply, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0
	}
	defer reply.Body.Close()
	return reply.StatusCode
}

// relay pulls the functions' tickets until the test ends, and acknowledges those that push answers with 204.
func (s *stack) relay(t *testing.T, push func(ctx context.Context, ticket []byte) int) {
	q := must(queue.NewPubSub(t.Context(), queue.PubSubConfig{Project: s.setting("PUBSUB_PROJECT_ID"), EmulatorHost: s.setting("PUBSUB_EMULATOR_HOST")}))
	var pulling sync.WaitGroup
	pulling.Go(func() {
		assert.NoError(t, q.Receive(t.Context(), queue.Functions, 64, func(ctx context.Context, ticket []byte) error {
			if push(ctx, ticket) != http.StatusNoContent {
				return errors.New("not acknowledged")
			}
			return nil
		}))
	})
	t.Cleanup(func() { pulling.Wait(); q.Close() })
}

func (s *stack) count(t *testing.T, query string, args ...any) (n int) {
	conn := must(pgx.Connect(context.Background(), s.postgres.URL()))
	defer conn.Close(context.Background())
	assert.NoError(t, conn.QueryRow(context.Background(), query, args...).Scan(&n))
	return n
}

func TestPushedFunctionsCrawlAndGiveBackOnSIGTERM(t *testing.T) {
	t.Parallel()
	s, signer := own(t, split(0)), pushtest.NewSigner(t)
	first, firstURL := startPushed(t, s.trusting(signer))
	_, secondURL := startPushed(t, s.trusting(signer))
	assert.Equal(t, http.StatusUnauthorized, pushTo(t.Context(), firstURL, "", nil))
	assert.Equal(t, http.StatusOK, must(http.Get(firstURL+"/readyz")).StatusCode)

	var target atomic.Value
	target.Store(firstURL)
	s.relay(t, func(ctx context.Context, ticket []byte) int {
		return pushTo(ctx, target.Load().(string), signer.Bearer(), ticket)
	})
	o, g := midCrawl(t)
	id := s.start(t, spider(o.url))
	await(t, g.reached, "the crawl to be under way")
	target.Store(secondURL)
	first.terminate(t)
	first.exitsWith(t, 0)
	g.open()

	assert.ElementsMatch(t, titlesOf(midCrawlPages), s.finish(t, id).titles())
	assert.Zero(t, s.count(t, `SELECT count(*) FROM tasks WHERE losses > 0 OR attempts > 1`), "URLs that paid for the stop")
}

func TestAPushedFunctionWillNotStartOpenToAll(t *testing.T) {
	t.Parallel()
	assert.Contains(t, run(t, 2, "function", "--push").stderr.String(), "PUBSUB_PUSH_AUDIENCE")
}

func TestAPushIsAnsweredByItsDeadlineWithItsWritesDone(t *testing.T) {
	needServerless(t)
	s, signer := own(t, split(0)), pushtest.NewSigner(t)
	_, url := startPushed(t, append(s.trusting(signer), "PUBSUB_PUSH_TIMEOUT_SECONDS=10"))
	var (
		held atomic.Int32
		sent sync.Map
	)
	s.relay(t, func(ctx context.Context, ticket []byte) int {
		// A copy is answered at once, while the first still holds the lease.
		if _, again := sent.LoadOrStore(string(ticket), true); again {
			return http.StatusNoContent
		}
		status := pushTo(ctx, url, signer.Bearer(), ticket)
		if ctx.Err() == nil {
			held.Add(int32(s.count(t, `SELECT count(*) FROM leases WHERE token IS NOT NULL AND strpos($1, id::text) > 0`, string(ticket))))
		}
		return status
	})
	o := serve(t, tree(3).gated(newGate(), "/p1"))

	r := s.crawl(t, spider(o.url))
	assert.ElementsMatch(t, []string{"/", "/p0", "/p2"}, r.titles())
	why := s.why(t, r.Id, o.url+"/p1")
	assert.Equal(t, "failed timeout", fate(why))
	assert.Contains(t, fmt.Sprint(why), "all the time that a pushed function had")
	assert.Len(t, o.got("/p1"), 3)
	assert.Zero(t, held.Load(), "leases that were still held after their answer")
}
