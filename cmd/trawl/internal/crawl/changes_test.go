package crawl

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestRecordsAreCountedByTheirOwnChangeAndNotByScrapedText(t *testing.T) {
	t.Parallel()
	const decoy = `{"change":"new","reused":false}`
	var lines []byte
	for _, change := range []string{"changed", "unchanged", "unchanged"} {
		lines = append(apijson.Append(lines, &trawlv1.Page{Title: decoy, Metadata: decoy, Change: change}), '\n')
	}
	counter := changeCounter{io.Discard, report.Changes{}}
	_, err := counter.Write(lines)
	require.NoError(t, err)
	assert.Equal(t, report.Changes{"changed": 1, "unchanged": 2}, counter.counts)
}
