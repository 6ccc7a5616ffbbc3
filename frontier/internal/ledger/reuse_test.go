package ledger_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/shared/config"
)

func TestOnlyABulkListsPagesOfThisMonthPassTheirHostsRate(t *testing.T) {
	w := newWorld(t)
	var refs []string
	for n := range 20 {
		refs = append(refs, fmt.Sprint("/", n))
	}
	w.create(list(refs...)).run(nil)
	slow := func(bulk string, force bool) ledger.NewJob {
		spec := list(refs...)
		spec.Config.Bulk, spec.Config.Force, spec.Config.Global.RateLimit.RequestsPerSecond = bulk, force, 0.1
		return spec
	}
	assert.Equal(t, 1, w.create(slow("", false)).msg().Tasks)
	assert.Equal(t, 1, w.create(slow(config.BulkBatch, true)).msg().Tasks)

	bulk := w.create(slow(config.BulkBatch, false))
	batch := bulk.next()
	assert.Len(t, batch.Tasks, 20)
	bulk.commit(batch, pages{"/1": givenBack(), "/2": givenBack()})
	batch = bulk.next()
	assert.Len(t, batch.Tasks, 1, "those that were not reused after all wait for their host")
	bulk.commit(batch, nil)
	bulk.run(nil)

	w.exec(`UPDATE last_responses SET checked_at = date_trunc('month', now(), 'UTC') - interval '1 second'`)
	assert.Equal(t, 1, w.create(slow(config.BulkBatch, false)).msg().Tasks)
}
