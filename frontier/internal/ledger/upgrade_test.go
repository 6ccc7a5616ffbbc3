package ledger_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/shared/outcome"
)

func TestAnUpgradeFindsTheBadRowsOfEarlierLists(t *testing.T) {
	w := newWorld(t)
	listWith := func(bad int) ledger.Job {
		spec := list("/a", "/unreadable")
		for i := range bad {
			spec.Input.URLs = append(spec.Input.URLs, fmt.Sprint("ftp://example.test/", i))
		}
		// A page can fail for the same reason, and is no bad row.
		return w.crawl(spec, pages{"/unreadable": {State: outcome.Failed, Reason: outcome.InvalidURL}}).row()
	}
	jobs := []ledger.Job{listWith(2), listWith(0), listWith(ledger.ShownBadRows + 1)}

	migration, err := os.ReadFile("../../../shared/database/migrations/0034_job_standing.sql")
	require.NoError(t, err)
	w.exec(`ALTER TABLE jobs DROP upload_name, DROP paused_at, DROP paused_for, DROP bad_rows`)
	w.exec(string(migration))

	for i, want := range []int{2, 0, ledger.ShownBadRows} {
		rows, err := w.server.BadRows(t.Context(), jobs[i])
		require.NoError(t, err)
		require.Len(t, rows, want)
		for n, row := range rows {
			assert.Equal(t, fmt.Sprint("ftp://example.test/", n), row.URL)
		}
	}
}
