package urllist_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"html"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/urllist"
)

// ods has a sheet for each table. A cell "caption>target" is a hyperlink.
func ods(sheets ...[][]string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	w, _ := archive.Create("content.xml")
	_, _ = io.WriteString(w, "<document><body><spreadsheet>")
	for i, rows := range sheets {
		fmt.Fprintf(w, `<table name="Sheet%d">`, i+1)
		for _, row := range rows {
			_, _ = io.WriteString(w, "<table-row>")
			for _, cell := range row {
				caption, target, _ := strings.Cut(cell, ">")
				fmt.Fprintf(w, `<table-cell><p><a href="%s">%s</a></p></table-cell>`, target, html.EscapeString(caption))
			}
			_, _ = io.WriteString(w, "</table-row>")
		}
		_, _ = io.WriteString(w, "</table>")
	}
	_, _ = io.WriteString(w, "</spreadsheet></body></document>")
	_ = archive.Close()
	return file.String()
}

func TestAWorkbookGivesItsFirstSheetThatHasURLs(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"prices.xlsx", "prices.ods"} {
		file, err := os.ReadFile("../doctext/testdata/" + name)
		require.NoError(t, err)
		rows := readAll(t, string(file))
		require.Len(t, rows, 4, name)
		assert.Equal(t, []urllist.Row{
			{Line: 4, Text: "https://a.test/x,y", URL: "https://a.test/x,y", Metadata: `{"Name":"Mill","Note":"two\nlines"}`},
			{Line: 5, Text: "https://b.test/rates", URL: "https://b.test/rates", Metadata: `{"Name":"Dock","Page":"rates.pdf","Note":""}`},
			{Line: 9, Text: "https://c.test/", URL: "https://c.test/", Metadata: `{"Name":"Yard","Page":"open","Note":""}`},
		}, rows[:3], name)
		assert.EqualValues(t, 10, rows[3].Line, name)
		assert.ErrorIs(t, rows[3].Err, urllist.ErrNoURL, name)
	}
}

func TestAWorkbooksURLIsTheOneThatItsUserMeans(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, column string }{
		"only links":          {file: ods([][]string{{"Firm", "Town"}, {"Mill>https://a.test/", "Ayr"}})},
		"no header":           {file: ods([][]string{{}, {"", "Mill>https://a.test/"}})},
		"typed over a link":   {file: ods([][]string{{"https://a.test/>https://old.test/"}})},
		"beside a mail link":  {file: ods([][]string{{"Write>mailto:x@b.test", "a.test"}})},
		"on a later sheet":    {ods([][]string{{"Source", "b.test"}}, [][]string{{"Shop"}, {"a.test"}}), "shop"},
		"a link, when asked":  {ods([][]string{{"Firm", "Feed"}, {"Mill>https://a.test/", "b.test"}}), "Firm"},
		"in a gzipped file":   {file: gzipped(ods([][]string{{"a.test"}}))},
		"under a linked name": {file: ods([][]string{{"Report>https://b.test/"}, {}, {"Name", "URL"}, {"Mill", "a.test"}})},
	} {
		rows, err := read(strings.NewReader(c.file), c.column)
		if assert.NoError(t, err, name) && assert.Len(t, rows, 1, name) {
			assert.Equal(t, "https://a.test/", rows[0].URL, name)
		}
	}
}

func TestAWorkbookThatIsNoListSaysWhyBeforeAnyRow(t *testing.T) {
	t.Parallel()
	whole := ods([][]string{{"a.test"}})
	for want, file := range map[string]string{
		"no visible sheet":              ods([][]string{{"name"}, {"Mill"}}),
		`sheet "Sheet1": more than one`: ods([][]string{{"link", "website"}, {"a.test", "b.test"}}),
		"cut short":                     whole[:len(whole)-9],
	} {
		rows, err := read(strings.NewReader(file), "")
		assert.ErrorContains(t, err, want)
		assert.Empty(t, rows)
	}
}

func TestASheetReadsAsItsCSVDoes(t *testing.T) {
	t.Parallel()
	other := rapid.SampledFrom([]string{"", "Mill", "a, b", `say "x"`, "12", "Größe"})
	rapid.Check(t, func(t *rapid.T) {
		table := [][]string{{"name", "url", "note"}}
		if rapid.Bool().Draw(t, "titled") {
			table = [][]string{{"Our list", "", ""}, {"", "", ""}, table[0]}
		}
		for i := range rapid.IntRange(1, 70).Draw(t, "rows") {
			table = append(table, []string{other.Draw(t, "name"), fmt.Sprint("https://a.test/a,", i), other.Draw(t, "note")})
		}
		var saved strings.Builder
		require.NoError(t, csv.NewWriter(&saved).WriteAll(table))
		want, err := read(strings.NewReader(saved.String()), "")
		require.NoError(t, err)
		got, err := read(strings.NewReader(ods(table)), "")
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}
