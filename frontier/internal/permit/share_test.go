package permit

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/share"
)

func TestAJobThatWaitsForASlotHoldsUpNoOtherOnItsHost(t *testing.T) {
	onEachRedis(t, func(b bench) {
		issuer := NewIssuer(b.redis)
		issuer.requests = share.NewPool(2, 1)
		hung := []*Permit{b.granted(issuer, unpaced), b.granted(issuer, unpaced)}
		var third sync.WaitGroup
		third.Go(func() { b.granted(issuer, unpaced).Release(well) })
		require.Eventually(b, func() bool {
			issuer.mu.Lock()
			defer issuer.mu.Unlock()
			return issuer.gates[Client{Host: host}].waiting == 1
		}, time.Minute, time.Millisecond)

		other := request(unpaced, time.Minute)
		other.Job = share.Job{Num: 1}
		permit, err := issuer.Acquire(b.Context(), other)
		require.NoError(b, err)
		assert.EqualValues(b, 3, issuer.requests.Used())

		for _, p := range append(hung, permit) {
			p.Release(well)
		}
		third.Wait()
		assert.Zero(b, issuer.requests.Used())
	})
}
