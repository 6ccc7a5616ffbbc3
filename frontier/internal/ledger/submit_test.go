package ledger_test

import (
	"crypto/rand"
	"slices"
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

func rowsOf(rows ...ledger.Row) ledger.NewJob {
	spec := list()
	spec.Input.Rows = rows
	return spec
}

func (j *job) metadata() []string {
	return query[string](j.world, `SELECT metadata::text FROM records WHERE job = $1 ORDER BY url`, j.num)
}

func TestRowsKeepTheirLinesAndTheirCountsAddUp(t *testing.T) {
	j := newWorld(t).create(rowsOf(
		ledger.Row{URL: site + "/a", Line: 2, Metadata: "{\n\"sku\": 12345678901234567890}"},
		ledger.Row{URL: site + "/a#top", Line: 3},
		ledger.Row{URL: site + "/b", Line: 5, Fault: "it has 3 columns"},
		ledger.Row{URL: site + "/b", Line: 6, Metadata: "[]"},
		ledger.Row{URL: site + "/b", Line: 7},
	))
	row := j.run(nil)
	assert.Equal(t, ledger.RowCounts{Read: 5, Accepted: 2, Duplicate: 1, Rejected: 2}, row.Rows)
	assert.Equal(t, []string{`{"sku":12345678901234567890}`, "{}"}, j.metadata())

	outcomes, err := j.server.Outcomes(t.Context(), row, ledger.OutcomeFilter{Limit: 10})
	require.NoError(t, err)
	details := map[int64]string{}
	for _, o := range outcomes {
		details[o.Line] = o.Detail
	}
	assert.Equal(t, map[int64]string{
		2: "", 3: "it is the same page as " + site + "/a (line 2)", 5: "it has 3 columns", 6: "its metadata is not a JSON object", 7: "",
	}, details)
}

func TestManyBadRowsWriteFewLogLines(t *testing.T) {
	row := newWorld(t).create(rowsOf(slices.Repeat([]ledger.Row{{URL: "ftp://example.test/"}}, 1000)...)).ended()
	assert.EqualValues(t, 1000, row.Tally.For(outcome.InvalidURL))
	assert.Less(t, row.LastLog, int64(110))
}

func TestARetryAndAReextractionKeepARowsMetadata(t *testing.T) {
	w := newWorld(t)
	spec := rowsOf(ledger.Row{URL: site + "/a", Metadata: `{"n":1}`}, ledger.Row{URL: site + "/b", Metadata: `{"n":2}`})
	parent := w.create(spec).run(pages{"/b": failed(404)})

	created, err := w.server.Retry(t.Context(), parent, ledger.RetryOptions{})
	require.NoError(t, err)
	retry := &job{w, created.Num, created}
	retry.run(nil)
	assert.Equal(t, []string{`{"n":2}`}, retry.metadata())

	created, err = w.server.Reextract(t.Context(), parent, spec.Config, nil, "")
	require.NoError(t, err)
	again := &job{w, created.Num, created}
	again.run(nil)
	assert.Equal(t, []string{`{"n":1}`, `{"n":2}`}, again.metadata())
}

func TestASourcesRowsAreAddedOnceAndItsSilenceIsNoBreak(t *testing.T) {
	spec := list()
	spec.Config.Bulk, spec.Input.End = "mysql", ledger.InputContinues
	j := newWorld(t).create(spec)
	first := ledger.Input{URLs: urls("/a"), To: "1"}
	_, err := j.server.Add(t.Context(), j.num, first)
	require.NoError(t, err)
	_, err = j.server.Add(t.Context(), j.num, first)
	require.ErrorIs(t, err, ledger.ErrInputMoved)

	j.exec(`UPDATE jobs SET input_until = now() WHERE num = $1`, j.num)
	j.commit(j.next(), nil)
	assert.Zero(t, j.visit().Again)
	_, err = j.server.Add(t.Context(), j.num, ledger.Input{From: "1", To: "1", End: ledger.InputComplete})
	require.NoError(t, err)
	assert.False(t, j.ended().Incomplete)
	assert.EqualValues(t, 1, j.row().Rows.Read)
}

func TestAListThatBreaksBeforeItsFirstRowFails(t *testing.T) {
	spec := list()
	spec.Input.End, spec.Input.Detail = ledger.InputBroken, "there is no such table"
	row := newWorld(t).create(spec).ended()
	assert.Equal(t, outcome.StatusFailed, row.Status)
	assert.Contains(t, row.ErrorMessage, "there is no such table")
}
