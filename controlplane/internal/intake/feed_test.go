package intake_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/intake"
	"github.com/trawl/trawl/frontier"
)

// counted gives rows until it has given last, and then what end returns.
type counted struct {
	line, last int64
	end        func() error
}

func (c *counted) At() string { return strconv.FormatInt(c.line, 10) }

func (c *counted) Next() (frontier.Row, error) {
	if c.line == c.last {
		return frontier.Row{}, c.end()
	}
	c.line++
	return frontier.Row{Line: c.line}, nil
}

func TestEveryRowIsAddedOnceAndOnlyATrueEndIsComplete(t *testing.T) {
	t.Parallel()
	for cause, want := range map[error]frontier.InputEnd{
		io.EOF: frontier.InputComplete, fmt.Errorf("cut: %w", io.EOF): frontier.InputBroken, intake.ErrLater: frontier.InputContinues,
	} {
		line, last := int64(7), frontier.Input{To: "7"}
		err := intake.Feed(t.Context(), &counted{line, 20_000, func() error { return cause }}, func(_ context.Context, input frontier.Input) error {
			require.Equal(t, frontier.InputContinues, last.End)
			require.Equal(t, last.To, input.From)
			require.LessOrEqual(t, len(input.Rows), 5000)
			for _, row := range input.Rows {
				line++
				require.Equal(t, line, row.Line)
			}
			last = input
			return nil
		})
		assert.EqualValues(t, 20_000, line)
		assert.Equal(t, "20000", last.To)
		assert.Equal(t, want, last.End)
		assert.Equal(t, want == frontier.InputComplete, err == nil)
	}
}

func TestAStalledReaderHoldsBackNoRow(t *testing.T) {
	t.Parallel()
	added := make(chan struct{})
	list := &counted{last: 1, end: func() error { <-added; return io.EOF }}
	require.NoError(t, intake.Feed(t.Context(), list, func(_ context.Context, input frontier.Input) error {
		if len(input.Rows) > 0 {
			close(added)
		}
		return nil
	}))
}

func TestAFailedAddStopsTheReading(t *testing.T) {
	t.Parallel()
	refused, endless := errors.New("refused"), &counted{last: -1}
	require.ErrorIs(t, intake.Feed(t.Context(), endless, func(context.Context, frontier.Input) error { return refused }), refused)
	assert.LessOrEqual(t, endless.line, int64(10_000))
}
