package pagework

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

type waiting func()

func (w waiting) Answers(context.Context, *config.Job, []workflow.Task) ([]sample.Result, error) {
	w()
	return nil, nil
}

func TestATurnIsHeldWhileComputingAndNotWhileWaitingForTheSite(t *testing.T) {
	turns := make(turns, 1)
	var taken []int
	note := func() { taken = append(taken, len(turns)) }
	assert.NoError(t, turns.run(t.Context(), waiting(note), func(site sample.Site) error {
		note()
		left, cancel := context.WithCancel(t.Context())
		cancel()
		assert.ErrorIs(t, turns.run(left, site, func(sample.Site) error { return nil }), context.Canceled)
		_, err := site.Answers(t.Context(), nil, nil)
		note()
		return err
	}))
	note()
	assert.Equal(t, []int{1, 0, 1, 0}, taken)
}
