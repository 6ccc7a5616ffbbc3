package localstack

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPartsStopOneByOneInReverse(t *testing.T) {
	t.Parallel()
	var stopped []string
	s := newStages()
	for _, name := range []string{"database", "function", "API"} {
		s.run(name, func(ctx context.Context) error {
			<-ctx.Done()
			stopped = append(stopped, name)
			return ctx.Err()
		})
	}
	require.NoError(t, s.Close())
	assert.Equal(t, []string{"API", "function", "database"}, stopped)
}

func TestAPartThatEndsByItselfFailsTheWhole(t *testing.T) {
	t.Parallel()
	s := newStages()
	s.run("Postgres", func(context.Context) error { return errors.New("killed") })
	<-s.Failed()
	assert.EqualError(t, s.Close(), "Postgres: killed")
}
