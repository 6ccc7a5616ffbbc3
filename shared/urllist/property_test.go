package urllist_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/urllist"
)

var anyURL = rapid.StringMatching(`https://[a-z]{1,5}\.test/[a-z0-9,;=]{0,8}[a-z]`)

// saved returns text in any encoding, gzipped or not, and arriving in pieces of any size.
func saved(t *rapid.T, text string) io.Reader {
	text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end"))
	switch rapid.IntRange(0, 2).Draw(t, "encoding") {
	case 1:
		text = "\uFEFF" + text
	case 2:
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	}
	if rapid.Bool().Draw(t, "gzip") {
		text = gzipped(text)
	}
	if rapid.Bool().Draw(t, "slowly") {
		return iotest.OneByteReader(strings.NewReader(text))
	}
	return strings.NewReader(text)
}

func TestWhatACSVWriterWroteIsReadBack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		var file strings.Builder
		file.WriteString(rapid.SampledFrom([]string{"", "\n", "Leads, March\n\n", "Links\n"}).Draw(t, "title"))
		w := csv.NewWriter(&file)
		w.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "delimiter")
		names := []string{"a", "b", "c"}[:rapid.IntRange(1, 3).Draw(t, "columns")]
		at := rapid.IntRange(0, len(names)).Draw(t, "URL column")
		write := func(cells []string, url string) {
			require.NoError(t, w.Write(slices.Insert(slices.Clone(cells), at, url)))
			w.Flush()
		}
		write(names, rapid.SampledFrom([]string{"url", "Link", "WEBSITE", "Page URL"}).Draw(t, "name"))

		var want []urllist.Row
		for _, url := range rapid.SliceOfN(anyURL, 1, 6).Draw(t, "urls") {
			cells := rapid.SliceOfN(rapid.StringMatching(`[xé5 ,;|"\t\n]{0,6}`), len(names), len(names)).Draw(t, "cells")
			others := map[string]string{}
			for i, cell := range cells {
				others[names[i]] = strings.TrimSpace(cell)
			}
			metadata, _ := json.Marshal(others)
			want = append(want, urllist.Row{Line: int64(strings.Count(file.String(), "\n") + 1), Text: url, URL: url, Metadata: string(metadata)})
			write(cells, url)
		}
		got, err := read(saved(t, file.String()), "")
		require.NoError(t, err)
		require.Equal(t, want, got, file.String())
	})
}

func TestASpoiledRowCostsNoOther(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom([][2]string{{"url\tn", "%s\t1"}, {"n,url", `"1","%s"`}, {"url", "%s"}, {"", `{"url":%q}`}}).Draw(t, "format")
		lines := []string{format[0]}
		urls := rapid.SliceOfN(anyURL, 2, 6).Draw(t, "urls")
		for _, url := range urls {
			lines = append(lines, fmt.Sprintf(format[1], url))
		}
		spoiled := rapid.StringMatching(`["{x][x",\t{\[ ]{0,6}`).Draw(t, "spoiled")
		lines = slices.Insert(lines, rapid.IntRange(2, len(lines)).Draw(t, "place"), spoiled)

		rows, err := read(saved(t, strings.Join(lines, "\n")), "")
		require.NoError(t, err)
		var got []string
		for _, row := range rows {
			if row.Err == nil {
				got = append(got, row.URL)
			}
		}
		require.Equal(t, urls, got, "%q", lines)
	})
}

func TestAFileThatIsCutNeverEndsWellNorGivesHalfAURL(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		const url = "https://a.test/whole"
		file := rapid.SampledFrom([]string{"U\nU\n", "n,url\n\"1\n2\",U\n3,U\n", `{"url":"U"}` + "\n", `["U","U"]`}).Draw(t, "file")
		file = strings.ReplaceAll(file, "U", url)
		if rapid.Bool().Draw(t, "gzip") {
			file = gzipped(file)
		}
		start := strings.NewReader(file[:rapid.IntRange(0, len(file)).Draw(t, "cut")])
		rows, err := read(io.MultiReader(start, iotest.ErrReader(io.ErrUnexpectedEOF)), "")
		require.ErrorIs(t, err, io.ErrUnexpectedEOF)
		for _, row := range rows {
			require.Contains(t, []string{url, ""}, row.URL)
		}
	})
}

func FuzzReader(f *testing.F) {
	for _, file := range []string{
		"url,x\r\n\"a.test\",\"\n\"\n# c", "\xff\xfea\x00\n\x00", "“a”;\x1a", gzipped("a.test"), "sep=;\nT\n1;a.test/,5",
		`{"url":"a.test","n":[1]}`, `[{"url":"a.test"},"b.test",1]`, `{"urls":["a.test"]}`, "{\n\"a\":1}",
	} {
		f.Add(file, "")
		f.Add(file, "2")
	}
	f.Fuzz(func(t *testing.T, file, column string) {
		rows, _ := read(strings.NewReader(file), column)
		line := int64(1)
		for _, row := range rows {
			require.GreaterOrEqual(t, row.Line, line)
			require.Equal(t, row.Err != nil, row.URL == "")
			require.True(t, utf8.ValidString(row.Text+row.Metadata))
			require.True(t, row.Metadata == "" || json.Valid([]byte(row.Metadata)), row.Metadata)
			line = row.Line
		}
	})
}

func BenchmarkReader(b *testing.B) {
	const rows = 100_000
	for name, format := range map[string][2]string{
		"text":  {"", "https://h%d.example.com/items/%d"},
		"csv":   {"url,name,price", `https://h%d.example.com/items/%d,"Kettle, steel",12.50`},
		"jsonl": {"", `{"url": "https://h%d.example.com/items/%d", "name": "Kettle, steel", "price": 12.50}`},
	} {
		file := []byte(format[0])
		for i := range rows {
			file = fmt.Appendf(file, "\n"+format[1], i%10_000, i)
		}
		b.Run(name, func(b *testing.B) {
			for text := string(file); b.Loop(); {
				r := urllist.Open(strings.NewReader(text), urllist.Options{})
				for range rows {
					if row, err := r.Next(); err != nil || row.Err != nil {
						b.Fatal(err, row.Err)
					}
				}
			}
			b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
