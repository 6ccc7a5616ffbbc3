package report_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/cmd/trawl/internal/report"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestLearnedAndRepairedRowsKeepTheirDigits(t *testing.T) {
	t.Parallel()
	const rows = `[{"id":9007199254740993001,"price":49.00,"rate":0.12345678901234567890}]`
	learned := report.Learned(&trawlv1.LearnResponse{Rows: rows, Columns: []*trawlv1.LearnedColumn{{Name: "id"}, {Name: "price"}, {Name: "rate"}}})
	repair := report.Repair(&trawlv1.Repair{RowsAfter: rows, GoodJobId: jobID, Remembered: 20, Reproduced: 19})
	for _, lines := range [][]string{learned, repair} {
		assert.Regexp(t, `9007199254740993001 +49\.00 +0\.12345678901234567890`, strings.Join(lines, "\n"))
	}
	assert.Contains(t, repair, "Checked against 20 rows of the last good run (job 3f2a9c1e): 19 came out the same.")
}
