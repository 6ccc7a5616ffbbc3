package report

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// Commands lay out a reply before they look at its call's error.
func TestTheReplyOfAFailedCallCanBeLaidOut(t *testing.T) {
	require.NotPanics(t, func() {
		Budget(nil)
		LiftedRests(nil)
		Schedule(nil)
		ScheduleState(nil)
		Stats(nil)
		Tenants(nil)
		Webhook(nil)
		Website(nil)
		Why(nil)
	})
}
