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
		tab := &Tab{frame: frame{parsed: ago(900), loaded: ago(10)}, traffic: traffic{last: ago(480)}}
		tab.visit.Until, tab.visit.Timeout = "networkidle", time.Minute
		assert.False(t, tab.reached())
		assert.Equal(t, 20*time.Millisecond, tab.nextLook())
		time.Sleep(tab.nextLook())
		assert.True(t, tab.reached())
	})
}
