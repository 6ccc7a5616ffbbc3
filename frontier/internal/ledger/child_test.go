package ledger_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/shared/outcome"
)

func (j *job) child(row ledger.Job, err error) *job {
	j.Helper()
	require.NoError(j, err)
	return &job{j.world, row.Num, row}
}

func TestARetryRunsOnlyWhatFailedAndWhatThatLeadsTo(t *testing.T) {
	parent := newWorld(t).crawl(listToDetail(), pages{"/list": lists("/2", "/a", "/dead"), "/2": failed(503), "/dead": failed(404)})

	retry := parent.child(parent.server.Retry(t.Context(), parent.row(), ledger.RetryOptions{Reasons: []outcome.Reason{"http_503"}}))
	row := retry.run(pages{"/2": lists("", "/a", "/b")})
	assert.Equal(t, []string{"/b"}, retry.records())
	assert.Equal(t, &parent.created.ID, row.ParentID)
	assert.Equal(t, 1, row.RetryCount)

	_, err := parent.server.Retry(t.Context(), row, ledger.RetryOptions{})
	require.ErrorIs(t, err, ledger.ErrNothingToRetry)
	_, err = parent.server.Retry(t.Context(), parent.create(list("/")).row(), ledger.RetryOptions{})
	require.EqualError(t, err, "Job still pending, cannot retry until it has ended")
}

func TestACrawlHasOneRetryAtATime(t *testing.T) {
	p := pages{"/": failed(404)}
	parent := newWorld(t).crawl(list("/"), p)
	row, made := parent.row(), make(chan ledger.Job, 4)
	var callers sync.WaitGroup
	for range cap(made) {
		callers.Go(func() {
			if retry, err := parent.server.Retry(t.Context(), row, ledger.RetryOptions{}); err == nil {
				made <- retry
			} else {
				assert.ErrorIs(t, err, ledger.ErrRetryUnderWay)
			}
		})
	}
	callers.Wait()
	require.Len(t, made, 1)

	parent.child(<-made, nil).run(p)
	again := ledger.RetryOptions{OnceKey: "again"}
	second := parent.child(parent.server.Retry(t.Context(), parent.row(), again))
	assert.Equal(t, second.num, parent.child(parent.server.Retry(t.Context(), parent.row(), again)).num, "a repeated call is no second retry")
}

func TestAValueThatARetryReadsAgainIsCountedOnce(t *testing.T) {
	read := func(r ledger.Result, filled int64) ledger.Result {
		r.Response, r.Fill = stored().Response, ledger.Fill{Items: 1, Filled: map[string]int64{"price": filled}}
		r.Fill.Unconverted = map[string]ledger.Unconverted{"price": {Count: 1 - filled, Example: "ask"}}
		return r
	}
	missing := ledger.Result{State: outcome.Failed, Reason: outcome.MissingField, HTTPStatus: 200}
	parent := newWorld(t).crawl(listToDetail(), pages{"/list": lists("", "/a", "/b", "/c"), "/a": read(missing, 0), "/b": read(missing, 0), "/c": failed(503)})
	assert.EqualValues(t, 2, parent.row().Steps[1].Unconverted["price"].Count)

	retry := parent.child(parent.server.Retry(t.Context(), parent.row(), ledger.RetryOptions{}))
	retry.run(pages{"/a": read(missing, 0), "/b": read(stored(), 1), "/c": read(stored(), 0)})
	assert.Equal(t, ledger.Fill{
		Items: 3, Filled: map[string]int64{"price": 1}, Unconverted: map[string]ledger.Unconverted{"price": {Count: 2, Example: "ask"}},
	}, parent.row().Steps[1].Fill)
}

func TestOnlyALocalRetryKeepsTheHostsThatItsUserNamed(t *testing.T) {
	spec := list("/")
	spec.Input.Named = true
	w := newWorld(t)
	for _, local := range []bool{true, false} {
		parent := w.crawl(spec, pages{"/": failed(404)})
		retry := parent.child(parent.server.Retry(t.Context(), parent.row(), ledger.RetryOptions{Local: local}))
		assert.Equal(t, []bool{local}, query[bool](parent.world, `SELECT count(*) > 0 FROM named_hosts WHERE job = $1`, retry.num))
	}
}

func TestAReextractionIsGivenTheResponsesOfAJobAndItsRetries(t *testing.T) {
	parent := newWorld(t).crawl(spider("/"), pages{"/": stored("/a", "/b", "/dead"), "/b": failed(503), "/dead": failed(404)})
	parent.child(parent.server.Retry(t.Context(), parent.row(), ledger.RetryOptions{Reasons: []outcome.Reason{"http_503"}})).run(nil)
	cfg, err := parent.server.Config(t.Context(), parent.row())
	require.NoError(t, err)

	again := parent.child(parent.server.Reextract(t.Context(), parent.row(), cfg, nil, ""))
	batch := again.next()
	assert.Equal(t, []string{"/", "/a", "/b"}, paths(batch))
	for _, task := range batch.Tasks {
		assert.Equal(t, task.URL.String(), task.Prior.FinalURL)
	}
	again.commit(batch, pages{"/": stored("/unheard-of")})
	assert.Equal(t, []string{"/", "/a", "/b"}, again.records())

	previous, err := parent.server.PreviousRun(t.Context(), again.ended())
	require.NoError(t, err)
	assert.Equal(t, parent.created.ID, previous.ID)
}

func TestReextractingAnOldJobDoesNotMakeItThePreviousRun(t *testing.T) {
	w := newWorld(t)
	old, last := w.crawl(spider("/"), nil), w.crawl(spider("/"), nil)
	cfg, err := w.server.Config(t.Context(), old.row())
	require.NoError(t, err)
	old.child(w.server.Reextract(t.Context(), old.row(), cfg, nil, "")).run(nil)

	previous, err := w.server.PreviousRun(t.Context(), w.crawl(spider("/"), nil).row())
	require.NoError(t, err)
	assert.Equal(t, last.created.ID, previous.ID)
}

func TestARunWhoseRecordsHaveExpiredGivesWayToAnIncompleteOne(t *testing.T) {
	w := newWorld(t)
	old, capped := w.crawl(spider("/"), nil), w.crawl(spider("/"), nil)
	w.exec(`UPDATE jobs SET tasks_expired = id = $1, records_expired = id = $1, incomplete = id <> $1`, old.created.ID)

	previous, err := w.server.PreviousRun(t.Context(), w.crawl(spider("/"), nil).row())
	require.NoError(t, err)
	assert.Equal(t, capped.created.ID, previous.ID)
}
