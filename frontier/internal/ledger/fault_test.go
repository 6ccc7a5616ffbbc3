package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/shared/outcome"
)

func TestAJobTellsAFaultFromItsOwnLimits(t *testing.T) {
	w := newWorld(t)
	cut, limited := lists("", "/a"), lists("", "/a")
	cut.Cut, limited.Limited = true, true
	onePage := spider("/")
	onePage.Config.MaxPages = 1
	for name, c := range map[string]struct {
		job   ledger.Job
		fault string
	}{
		"max_pages":          {w.crawl(onePage, pages{"/": stored("/a")}).row(), ""},
		"a pagination limit": {w.crawl(listToDetail(), pages{"/list": limited}).row(), ""},
		"a step's timeout": {w.crawl(listToDetail(), pages{
			"/list": lists("", "/a", "/b"), "/b": {State: outcome.Failed, Reason: outcome.StepTimeout},
		}).row(), ""},
		"a list that broke off": {w.crawl(listToDetail(), pages{"/list": cut}).row(), "/list was not read in full"},
		"a detail page's 500":   {w.crawl(listToDetail(), pages{"/list": lists("", "/a", "/b"), "/b": failed(500)}).row(), "/b could not be read"},
		"a limit, then a fault": {w.crawl(listToDetail(), pages{"/list": withLimit(lists("", "/a", "/b")), "/b": failed(500)}).row(), "/b could not be read"},
	} {
		assert.True(t, c.job.Incomplete, name)
		assert.Equal(t, c.fault == "", c.job.Fault == "", "%s: %s", name, c.job.Fault)
		assert.Contains(t, c.job.Fault, c.fault, name)
	}
}

func withLimit(r ledger.Result) ledger.Result {
	r.Limited = true
	return r
}
