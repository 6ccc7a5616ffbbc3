package export_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/exportformat"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func csvRows(t require.TestingT, pages ...*trawlv1.Page) (rows []map[string]string) {
	text, marked := bytes.CutPrefix(table(t, exportformat.CSV, pages...), []byte("\xef\xbb\xbf"))
	require.True(t, marked, "Excel needs a byte-order mark")
	all, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	require.NoError(t, err)
	for _, cells := range all[1:] {
		row := map[string]string{}
		for i, name := range all[0] {
			row[name] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestCSVGivesEachFieldAColumn(t *testing.T) {
	t.Parallel()
	rows := csvRows(t, shop()...)
	require.Len(t, rows, 3)
	assert.Subset(t, rows[0], map[string]string{
		"title": `Théière, "big"`, "crawled_at": "2026-01-01T00:00:00.123456Z", "topics": `["kettle","tea"]`, "markdown": "",
		"product_price": "24.50", "product_gtin": "00012345678905", "metadata": shop()[0].Metadata,
		"metadata_stock": "9007199254740993", "metadata_change": "-2.5", "metadata_code": "007", "metadata_Code_2": "1",
		"metadata_huge": "12345678901234567890123", "metadata_size": `{"cm":20}`, "metadata_late": "",
	})
	assert.Subset(t, rows[1], map[string]string{"metadata_late": "x", "metadata_stock": "", "product_name": ""})
	assert.Contains(t, string(table(t, exportformat.CSV, shop()...)), "one\r\ntwo\nthree")
	assert.Empty(t, csvRows(t))
}

func TestCSVDefusesFormulasAndLeavesNumbers(t *testing.T) {
	t.Parallel()
	title := func(text string) string { return csvRows(t, &trawlv1.Page{Title: text})[0]["title"] }
	for _, formula := range []string{"=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "\r1", "\n=1", "＝1", "-", "-1\n=2", "'=1", "- a point"} {
		assert.Equal(t, "'"+formula, title(formula))
	}
	for _, safe := range []string{"", "-5", "+3.5", "-1,234.50", "-5,00 €", "-$5", "-12%", "-1e-7", "a=b", "'tis", " a"} {
		assert.Equal(t, safe, title(safe))
	}
}

func TestCSVKeepsEveryTextDistinct(t *testing.T) {
	t.Parallel()
	text := rapid.StringOfN(rapid.SampledFrom([]rune("'=-1\", \n\té")), 0, 4, -1)
	rapid.Check(t, func(t *rapid.T) {
		a := text.Draw(t, "text")
		rows := csvRows(t, &trawlv1.Page{Title: a}, &trawlv1.Page{Title: "'" + a})
		assert.Contains(t, []string{a, "'" + a}, rows[0]["title"])
		assert.NotEqual(t, rows[0]["title"], rows[1]["title"])
		assert.NotRegexp(t, `^\s*=`, rows[0]["title"])
	})
}

func TestFieldsBeyondTheLastColumnStayInMetadata(t *testing.T) {
	t.Parallel()
	var fields []string
	for i := range 501 {
		fields = append(fields, fmt.Sprintf(`"f%d":%[1]d`, i))
	}
	row := csvRows(t, &trawlv1.Page{Metadata: "{" + strings.Join(fields, ",") + "}"})[0]
	assert.Equal(t, "499", row["metadata_f499"])
	assert.NotContains(t, row, "metadata_f500")
	assert.Contains(t, row["metadata"], `"f500":500`)
}
