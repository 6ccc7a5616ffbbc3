package permit

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// lateTimer is a context whose deadline has passed, though its timer has yet to fire.
type lateTimer struct{ context.Context }

func (lateTimer) Deadline() (time.Time, bool) { return time.Unix(1, 0), true }

func TestNoPermitIsGrantedOnceTheCallersTimeIsUp(t *testing.T) {
	onEachRedis(t, func(b bench) {
		ctx, cancel := context.WithTimeout(b.Context(), 200*time.Millisecond)
		defer cancel()
		issuer := NewIssuer(b.redis)
		_, err := issuer.Acquire(lateTimer{ctx}, request(hourly, time.Minute))
		assert.ErrorIs(b, err, context.DeadlineExceeded)
		b.granted(issuer, hourly) // the hour's one request is still to be had
	})
}
