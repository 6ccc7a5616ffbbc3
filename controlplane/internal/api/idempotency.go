package api

import (
	"context"
	"net/http"

	"google.golang.org/protobuf/proto"

	"github.com/trawl/trawl/controlplane/internal/launch"
)

// KeyReused is the code for an Idempotency-Key that came with another request before.
const KeyReused = "IDEMPOTENCY_KEY_REUSED"

type idempotencyKey struct{}

// KeepIdempotencyKey puts each request's Idempotency-Key in its context, for Connect and REST alike.
func KeepIdempotencyKey(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get(launch.KeyHeader); key != "" {
			r = r.WithContext(context.WithValue(r.Context(), idempotencyKey{}, key))
		}
		next.ServeHTTP(w, r)
	})
}

func keyOf(ctx context.Context) string {
	key, _ := ctx.Value(idempotencyKey{}).(string)
	return key
}

// keyFor returns the caller's Idempotency-Key, if any, as that of req.
func keyFor(ctx context.Context, req proto.Message) launch.Key {
	return launch.Key{Tenant: callerOf(ctx).Tenant, Text: keyOf(ctx), Request: req}
}
