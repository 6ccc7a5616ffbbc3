package urllist_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/trawl/trawl/shared/urllist"
	"github.com/trawl/trawl/shared/weburl"
)

func readAll(t *testing.T, file string) []urllist.Row {
	t.Helper()
	var rows []urllist.Row
	for r := urllist.NewReader(iotest.OneByteReader(strings.NewReader(file))); ; {
		row, err := r.Next()
		if errors.Is(err, io.EOF) {
			return rows
		}
		require.NoError(t, err)
		rows = append(rows, row)
	}
}

func gzipped(file string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(file))
	_ = w.Close()
	return out.String()
}

func TestAListReadsTheSameHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	const a, b = "https://a.test/café", "https://b.test/@1,2;z?q=x,y"
	const plain = a + "\n" + b + "\n"
	in := func(enc encoding.Encoding) string {
		file, err := enc.NewEncoder().String(plain)
		require.NoError(t, err)
		return file
	}
	for name, file := range map[string]string{
		"UTF-8 mark":    "\uFEFF" + plain,
		"UTF-16LE":      in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":      in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"bare UTF-16LE": in(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
		"bare UTF-16BE": in(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"Windows-1252":  in(charmap.Windows1252),
		"gzip":          gzipped(plain),
		"CR":            a + "\r" + b,
		"DOS":           a + "\r\n" + b + "\r\n\x1a",
		"comments":      "# list\n\n" + a + " # first\n  #x\n" + b + "#top",
		"padding":       "\u00a0 " + a + "\u200b\n\t\uFEFF" + b + " ",
		"quotes":        `"URL"` + "\n“" + a + "”\n\" " + b + `",""` + "\n\"\"",
		"spreadsheet":   "sep=;\nPage URL;;\n" + a + ";;\n;;\n;" + b + "\t\t",
	} {
		var got []string
		for _, row := range readAll(t, file) {
			require.NoError(t, row.Err, name)
			got = append(got, row.URL.String())
		}
		assert.Equal(t, []string{"https://a.test/caf%C3%A9", b}, got, name)
	}
}

func TestABadRowNamesItsLineAndCauseAndTheRestGoOn(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]error{
		"https://a.test/x\t5": urllist.ErrColumns, "https://a.test/x, Title": urllist.ErrColumns, "a.test,5": urllist.ErrColumns,
		"7;https://a.test/x": urllist.ErrColumns, "https://a.test/x,https://b.test/": urllist.ErrColumns,
		`"https://a.test/x","T"`: urllist.ErrColumns, `https://a.test/x,"T"`: urllist.ErrColumns,
		`{"url":"https://a.test/"}`: urllist.ErrJSON, "https://a.test/x Title": urllist.ErrSpace, `"https://a.test/`: urllist.ErrQuote,
		"https://a.test/\x00x": urllist.ErrControl, "ftp://a.test/": weburl.ErrScheme,
		"https://me:secret@a.test/": weburl.ErrCredentials, "https://me:secret@a.test/\tx": urllist.ErrColumns,
		"https://me:secret" + strings.Repeat("x", 1e5) + "@a.test/": weburl.ErrTooLong,
	} {
		rows := readAll(t, "a.test\r\n\r\n"+line+"\r\nb.test")
		require.Len(t, rows, 3)
		require.ErrorIs(t, rows[1].Err, want, "%.50s", line)
		assert.Equal(t, 3, rows[1].Line)
		assert.NotContains(t, rows[1].Text+rows[1].Err.Error(), "secret")
		assert.Equal(t, urllist.Row{Line: 4, Text: "b.test", URL: weburl.MustParse("https://b.test")}, rows[2])
	}
}

func TestAHeaderOfSeveralColumnsMakesItsDelimiterSuspect(t *testing.T) {
	t.Parallel()
	rows := readAll(t, "url,priority\nhttps://a.test/x,5\nhttps://a.test/y,\nurl")
	require.Len(t, rows, 3)
	require.ErrorIs(t, rows[0].Err, urllist.ErrColumns)
	require.NoError(t, rows[1].Err)
	assert.Error(t, rows[2].Err, "only the first line can be a header")
}

func TestAnUnreadableFileIsAnErrorAndNeverAnEnd(t *testing.T) {
	t.Parallel()
	cut := gzipped("https://a.test/half")
	for file, want := range map[string]error{"PK\x03\x04workbook": urllist.ErrNotText, cut[:len(cut)-6]: io.ErrUnexpectedEOF} {
		_, err := urllist.NewReader(strings.NewReader(file)).Next()
		assert.ErrorIs(t, err, want)
	}
}

func FuzzReader(f *testing.F) {
	for _, file := range []string{"url,x\r\n\"a.test\",\n# c", "\xff\xfea\x00\n\x00", "“a”;\x1a", gzipped("a.test")} {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		r, line := urllist.NewReader(strings.NewReader(file)), 0
		for row, err := r.Next(); err == nil; row, err = r.Next() {
			require.Greater(t, row.Line, line)
			require.Equal(t, row.Err != nil, row.URL.IsZero())
			require.True(t, utf8.ValidString(row.Text))
			line = row.Line
		}
	})
}
