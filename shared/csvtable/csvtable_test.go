package csvtable_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/csvtable"
)

func read(t require.TestingT, text string) *csvtable.Table {
	table, err := csvtable.Read(text)
	require.NoError(t, err)
	return table
}

func TestOneTableIsReadHoweverItWasSaved(t *testing.T) {
	for _, text := range []string{
		"route,fare\nMull,\"8,50\"\nUig,\"9,00\"",
		"\ufeffroute;fare\r\nMull;8,50\r\n\r\n;\r\nUig;9,00\r\n\x1a",
		"route\tfare\t\rMull\t8,50\t\rUig\t9,00\t\r",
		"sep=|\n \"route\" | fare\nMull | 8,50\nroute|fare\nUig|9,00\n",
		"Fares, winter\n\nroute;fare\nMull;8,50\nUig;9,00\n",
		"Fares;\n;\nroute;fare\nMull;8,50\nUig;9,00\n",
	} {
		table := read(t, text)
		assert.Equal(t, []string{"route", "fare"}, table.Columns, text)
		assert.Equal(t, [][]string{{"Mull", "8,50"}, {"Uig", "9,00"}}, table.Rows, text)
		assert.Empty(t, append(table.Ragged, table.Broken...), text)
	}
}

func TestEveryColumnHasItsOwnName(t *testing.T) {
	assert.Equal(t, []string{"column_1", "tag", "tag_3", "tag_2", "net fare"}, read(t, ",tag,tag,tag_2,\"net\nfare\"\n1,2,3,4,5").Columns)
}

func TestOneColumnKeepsItsCommas(t *testing.T) {
	assert.Equal(t, [][]string{{"Oban, Argyll"}, {"Uig"}, {"a,b"}, {"Mull"}}, read(t, "port\nOban, Argyll\nUig\n\"a,b\"\nMull").Rows)
}

func TestOddRowsAreKeptOrReported(t *testing.T) {
	assert.Equal(t, &csvtable.Table{
		Delimiter: ',',
		Columns:   []string{"part", "size", "column_3"},
		Rows:      [][]string{{"nail", `2" long`}, {"two\nlines", "1"}, {"short"}, {"long", "1", "2"}, {"rope", "3"}, {`"Big" hook`, "4"}},
		Titles:    []int{1}, Ragged: []int{6, 7}, Broken: []int{8, 11},
	}, read(t, "Stock\npart,size\nnail,2\" long\n\"two\nlines\",1\nshort\nlong,1,2\n\"open,1\n\"rope\",3\n\"Big\" hook,4\ncut,\"of"))
}

func TestATableTooLargeIsRefused(t *testing.T) {
	_, err := csvtable.Read(strings.Repeat("a,", 1500) + "\n" + strings.Repeat("1,2\n", 5000))
	assert.ErrorContains(t, err, "5 million cells")
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	cell := rapid.Map(rapid.StringOf(rapid.RuneFrom([]rune("a1é,;|\t\n\" "))), func(s string) string { return "<" + s + ">" })
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(rapid.SliceOfN(cell, 3, 3), 1, 6).Draw(t, "rows")
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;|\t")).Draw(t, "delimiter"), rapid.Bool().Draw(t, "CRLF")
		require.NoError(t, w.WriteAll(append([][]string{{"a", "b", "c"}}, rows...)))
		assert.Equal(t, &csvtable.Table{Delimiter: byte(w.Comma), Columns: []string{"a", "b", "c"}, Rows: rows}, read(t, text.String()))
	})
}
