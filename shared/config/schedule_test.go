package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/fault"
)

func TestASmallIntervalNeedsAUnitUnlessItIsAlreadyStored(t *testing.T) {
	read := func(every string) *Workflow {
		var faults fault.List
		w := ParseWorkflow([]byte("schedule: {every: "+every+"}"), "", &faults)
		require.Empty(t, faults, "a stored config must still be read")
		return w
	}
	for _, every := range []string{"24", `"24"`, "1.5", "299"} {
		assert.ErrorContains(t, read(every).MissingUnits(nil), "schedule.every", every)
		assert.Len(t, read(every).Warnings(nil), 1, every)
		assert.Empty(t, read(every).MissingUnits(read(every)), every)
		assert.NotEmpty(t, read(every).MissingUnits(read("12")), every)
	}
	for _, every := range []string{"24s", "24h", "300", "86400"} {
		assert.Empty(t, read(every).MissingUnits(nil), every)
	}
}
