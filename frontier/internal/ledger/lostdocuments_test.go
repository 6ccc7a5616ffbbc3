package ledger_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/shared/outcome"
)

func TestNoRetryIsAdvisedForDocumentsThatAreTooLarge(t *testing.T) {
	w := newWorld(t)
	for reason, advised := range map[outcome.Reason]bool{outcome.Timeout: true, outcome.TooLarge: false} {
		j := w.create(list("/"))
		batch := j.next()
		_, err := j.worker.SaveDocument(t.Context(), batch.Plan, ledger.Document{URL: "http://shop.test/a.pdf", Reason: reason})
		require.NoError(t, err)
		j.commit(batch, nil)

		log := j.logText()
		assert.Contains(t, log, "Documents that could not be stored: 1")
		assert.Equal(t, advised, strings.Contains(log, "A retry of the job"), reason)
	}
}
