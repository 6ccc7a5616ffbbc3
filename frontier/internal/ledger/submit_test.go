package ledger_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/shared/outcome"
)

// endlessHost is too long for an index, however it is compressed.
func endlessHost() string {
	var name strings.Builder
	for range 200 {
		name.WriteString(rand.Text() + ".")
	}
	return name.String() + "test"
}

func TestEveryRowOfAListIsAccountedFor(t *testing.T) {
	spec := list()
	spec.Input.Named = true
	spec.Input.URLs = []string{
		site + "/a", site + "/a?utm_source=x", "ftp://example.test/", "\x00\xff", "https://user:hunter2@example.test/",
		"https://" + endlessHost(),
	}
	j := newWorld(t).create(spec)
	outcomes, err := j.server.Outcomes(t.Context(), j.run(nil), ledger.OutcomeFilter{Limit: 10})
	require.NoError(t, err)
	var reasons []outcome.Reason
	for _, o := range outcomes {
		reasons = append(reasons, o.Reason)
		assert.NotContains(t, o.URL+o.Detail, "hunter2")
	}
	bad := outcome.InvalidURL
	assert.Equal(t, []outcome.Reason{outcome.Fetched, outcome.SameURL, bad, bad, bad, bad}, reasons)

	rest, err := j.server.Outcomes(t.Context(), j.row(), ledger.OutcomeFilter{After: 2, Limit: 2})
	require.NoError(t, err)
	assert.Equal(t, outcomes[2:4], rest)
}

func TestAListWithNothingToFetchEndsAtOnce(t *testing.T) {
	w := newWorld(t)
	spec := list()
	assert.Equal(t, outcome.StatusCompleted, w.create(spec).ended().Status)
	spec.Input.URLs = []string{"ftp://example.test/a", "ftp://example.test/b"}
	row := w.create(spec).ended()
	assert.Equal(t, outcome.StatusFailed, row.Status)
	assert.Contains(t, row.ErrorMessage, "2 URLs failed, the first being ftp://example.test/a")
}

func TestAJobOutlastsItsTasksWhileItsInputIsOpen(t *testing.T) {
	spec := list("/a")
	spec.Input.End = ledger.InputContinues
	j := newWorld(t).create(spec)
	j.commit(j.next(), nil)
	assert.Equal(t, outcome.StatusRunning, j.row().Status)

	_, err := j.server.Add(t.Context(), j.num, ledger.Input{URLs: urls("/a", "/b"), End: ledger.InputComplete})
	require.NoError(t, err)
	_, err = j.server.Add(t.Context(), j.num, ledger.Input{URLs: urls("/c")})
	require.ErrorIs(t, err, ledger.ErrInputSealed)
	assert.False(t, j.run(nil).Incomplete)
	assert.Equal(t, []string{"/a", "/b"}, j.records())
}

func TestAnInputThatBreaksOrFallsSilentLeavesTheJobIncomplete(t *testing.T) {
	w := newWorld(t)
	spec := list("/a")
	spec.Input.End = ledger.InputContinues
	broken, silent := w.create(spec), w.create(spec)
	_, err := w.server.Add(t.Context(), broken.num, ledger.Input{End: ledger.InputBroken})
	require.NoError(t, err)
	w.exec(`UPDATE jobs SET input_until = now() WHERE num = $1`, silent.num)
	for _, j := range []*job{broken, silent} {
		row := j.run(nil)
		assert.Equal(t, outcome.StatusCompleted, row.Status)
		assert.Equal(t, outcome.StopInputBroken, row.StopReason)
		assert.True(t, row.Incomplete)
	}
}
