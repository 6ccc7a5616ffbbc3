package push_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/internal/push"
	"github.com/trawl/trawl/localstack/test/servertest/pushtest"
)

type env = map[string]string

var emulated = env{"PUBSUB_EMULATOR_HOST": "127.0.0.1:8085"}

func read(e env) (push.Settings, error) {
	return push.ReadSettings(func(name string) string { return e[name] })
}

func receiver(t *testing.T, e env, handle push.Handle) *push.Receiver {
	settings, err := read(e)
	require.NoError(t, err)
	return push.New(settings, handle, slog.New(slog.NewTextHandler(t.Output(), nil)))
}

func post(ctx context.Context, r *push.Receiver, authorization, body string) *httptest.ResponseRecorder {
	req, reply := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", strings.NewReader(body)), httptest.NewRecorder()
	req.Header.Set("Authorization", authorization)
	r.ServeHTTP(reply, req)
	return reply
}

func TestOnlyTheSubscriptionsTokenIsTaken(t *testing.T) {
	signer := pushtest.NewSigner(t)
	signer.Env["PUBSUB_EMULATOR_HOST"] = "127.0.0.1:8085" // which waives nothing once an audience is set
	var handled []string
	r := receiver(t, signer.Env, func(_ context.Context, message []byte) error {
		handled = append(handled, string(message))
		return nil
	})
	good := signer.Bearer()
	payload := strings.Split(good, ".")[1]
	for name, c := range map[string]struct {
		authorization string
		status        int
	}{
		"good":             {good, 204},
		"missing":          {"", 401},
		"empty":            {"Bearer ", 401},
		"no JWT":           {"Bearer abc", 401},
		"another scheme":   {strings.Replace(good, "Bearer", "Basic", 1), 401},
		"unsigned":         {"Bearer eyJhbGciOiJub25lIn0." + payload + ".", 401},
		"another key":      {pushtest.NewSigner(t).Bearer(), 401},
		"expired":          {signer.Bearer(func(c *pushtest.Claims) { c.Expires = time.Now().Add(-time.Minute).Unix() }), 401},
		"another audience": {signer.Bearer(func(c *pushtest.Claims) { c.Audience = "another" }), 401},
		"another issuer":   {signer.Bearer(func(c *pushtest.Claims) { c.Issuer = "https://issuer.example" }), 401},
		"another account":  {signer.Bearer(func(c *pushtest.Claims) { c.Email = "other@trawl.example" }), 403},
		"unverified":       {signer.Bearer(func(c *pushtest.Claims) { c.Verified = false }), 403},
	} {
		reply := post(t.Context(), r, c.authorization, pushtest.Envelope([]byte(name)))
		assert.Equal(t, c.status, reply.Code, name)
		assert.NotContains(t, reply.Body.String(), pushtest.Audience, name)
	}
	assert.Equal(t, []string{"good"}, handled)
}

func TestAPushIsRefusedWhileTheKeysCannotBeHad(t *testing.T) {
	signer, broken := pushtest.NewSigner(t), httptest.NewServer(http.NotFoundHandler())
	defer broken.Close()
	signer.Env["PUBSUB_PUSH_JWKS_URL"] = broken.URL
	assert.Equal(t, 401, post(t.Context(), receiver(t, signer.Env, nil), signer.Bearer(), pushtest.Envelope(nil)).Code)
}

func TestABodyThatIsNoEnvelopeIsRefused(t *testing.T) {
	r := receiver(t, emulated, nil)
	for _, body := range []string{"", "text", `{"lease": "unwrapped"}`, `{"message": {"data": "?"}}`, pushtest.Envelope(make([]byte, 1<<20))} {
		reply := post(t.Context(), r, "", body)
		assert.Equal(t, 400, reply.Code)
		assert.Contains(t, reply.Body.String(), "envelope")
	}
}

func TestAMessageThatIsTurnedDownIsNotAcknowledged(t *testing.T) {
	r := receiver(t, emulated, func(context.Context, []byte) error { return errors.New("no room") })
	assert.Equal(t, 503, post(t.Context(), r, "", pushtest.Envelope(nil)).Code)
}

func TestWorkEndsInTimeForItsWrites(t *testing.T) {
	var given time.Time
	r := receiver(t, emulated, func(ctx context.Context, _ []byte) error {
		given, _ = ctx.Deadline()
		return nil
	})
	for platform, want := range map[time.Duration]time.Duration{time.Hour: 585 * time.Second, time.Minute: 45 * time.Second} {
		start := time.Now()
		ctx, cancel := context.WithDeadline(t.Context(), start.Add(platform))
		post(ctx, r, "", pushtest.Envelope(nil))
		cancel()
		assert.WithinRange(t, given, start.Add(want), time.Now().Add(want))
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	with := func(name, value string) env {
		e := env{"PUBSUB_PUSH_AUDIENCE": pushtest.Audience, "PUBSUB_PUSH_ACCOUNT": pushtest.Account}
		e[name] = value
		return e
	}
	for _, c := range []struct {
		env  env
		want string
	}{
		{nil, "set both PUBSUB_PUSH_AUDIENCE and PUBSUB_PUSH_ACCOUNT"},
		{with("PUBSUB_PUSH_ACCOUNT", ""), "set both"},
		{env{"PUBSUB_EMULATOR_HOST": "127.0.0.1:8085", "PUBSUB_PUSH_ACCOUNT": pushtest.Account}, "set both"},
		{with("PUBSUB_PUSH_ACCOUNT", "pusher"), "email address"},
		{with("PUBSUB_PUSH_JWKS_URL", "http://keys.example/"), "give an https URL"},
		{with("PUBSUB_PUSH_TIMEOUT_SECONDS", "601"), "from 10 to 600"},
		{with("PUBSUB_PUSH_TIMEOUT_SECONDS", "1m"), "from 10 to 600"},
	} {
		_, err := read(c.env)
		assert.ErrorContains(t, err, c.want)
	}
}
