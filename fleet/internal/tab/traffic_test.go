package tab

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheNetworkIsIdleHalfASecondAfterTheLastRequest(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ago := func(ms int) time.Time { return time.Now().Add(-milliseconds(ms)) }
		nav := &navigator{conn: &connection{}, monitor: &monitor{frame: frame{parsed: ago(900), loaded: ago(10)}, traffic: traffic{last: ago(480)}}}
		nav.visit.Until, nav.visit.Timeout = "networkidle", time.Minute
		assert.False(t, nav.reached())
		assert.Equal(t, 20*time.Millisecond, nav.nextLook())
		time.Sleep(nav.nextLook())
		assert.True(t, nav.reached())
	})
}
