package runner

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/outcome"
)

func TestOnlyATaskThatHadMostOfAPushPaysForItsDeadline(t *testing.T) {
	deadline := time.Now()
	late, cancel := context.WithDeadline(t.Context(), deadline)
	defer cancel()
	stopped, stop := context.WithTimeout(t.Context(), time.Hour)
	stop()
	for name, c := range map[string]struct {
		stopping  context.Context
		had       time.Duration
		was, want outcome.State
	}{
		"begun early":     {late, 9 * time.Minute, outcome.Open, outcome.Failed},
		"begun late":      {late, time.Minute, outcome.Open, outcome.Open},
		"done just then":  {late, 9 * time.Minute, outcome.Stored, outcome.Stored},
		"cut by a signal": {stopped, 9 * time.Minute, outcome.Open, outcome.Open},
	} {
		done := finished{Result: frontier.Result{State: c.was}}
		(&run{stopping: c.stopping, began: deadline.Add(-10 * time.Minute)}).chargeOverdue(&done, deadline.Add(-c.had))
		assert.Equal(t, c.want, done.State, name)
		assert.Equal(t, c.want == outcome.Failed, done.Retry, name)
	}
}
