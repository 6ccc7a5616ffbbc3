package urllist_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/trawl/trawl/shared/urllist"
	"github.com/trawl/trawl/shared/weburl"
)

// read returns the rows of a list, and what ended it if that was not its end.
func read(file io.Reader, column string) (rows []urllist.Row, _ error) {
	for r := urllist.Open(file, urllist.Options{Column: column}); ; {
		row, err := r.Next()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
}

func readAll(t *testing.T, file string) []urllist.Row {
	t.Helper()
	rows, err := read(iotest.OneByteReader(strings.NewReader(file)), "")
	require.NoError(t, err)
	return rows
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
		"UTF-8 mark":   "\uFEFF" + plain,
		"UTF-16LE":     in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":     in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"Windows-1252": in(charmap.Windows1252),
		"gzip":         gzipped(plain),
		"CR":           a + "\r" + b,
		"DOS":          a + "\r\n" + b + "\r\n\x1a",
		"comments":     "# list\n\n" + a + " # first\n  #x\n" + b + "#top",
		"padding":      "\u00a0 " + a + "\u200b\n\t\uFEFF" + b + " ",
		"quotes":       `"URL"` + "\n“" + a + "”\n\" " + b + `",""` + "\n\"\"",
		"joined files": "\uFEFF\"" + a + "\"\n\uFEFF\"" + b + "\"\n",
		"spreadsheet":  "sep=;\nPage URL;;\n" + a + ";;\n;;\n\"" + b + "\";\t",
	} {
		var got []string
		for _, row := range readAll(t, file) {
			require.NoError(t, row.Err, name)
			got = append(got, row.URL)
		}
		assert.Equal(t, []string{"https://a.test/caf%C3%A9", b}, got, name)
	}
}

func TestAListInUTF16WithNoMarkIsRefused(t *testing.T) {
	t.Parallel()
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		unmarked, err := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String("https://a.test/\n")
		require.NoError(t, err)
		_, err = urllist.Open(strings.NewReader(unmarked), urllist.Options{}).First()
		assert.ErrorIs(t, err, urllist.ErrControl)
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
		"https://me:secret" + strings.Repeat("x", 2e5) + "@a.test/": urllist.ErrLongRow,
	} {
		rows := readAll(t, "a.test\r\n\r\n"+line+"\r\nb.test")
		require.Len(t, rows, 3)
		require.ErrorIs(t, rows[1].Err, want, "%.50s", line)
		assert.EqualValues(t, 3, rows[1].Line)
		assert.NotContains(t, rows[1].Text+rows[1].Err.Error(), "secret")
		assert.Equal(t, urllist.Row{Line: 4, Text: "b.test", URL: "https://b.test/"}, rows[2])
	}
}

func TestAnUnreadableFileIsAnErrorAndNeverAnEnd(t *testing.T) {
	t.Parallel()
	cut := gzipped("https://a.test/half")
	for file, want := range map[string]string{
		"PK\x03\x04workbook": ".xlsx", gzipped("\xD0\xCF\x11\xE0"): ".xls", cut[:len(cut)-6]: "unexpected EOF",
		`["a.test", "b.te`: "not closed", `{"urls": ["a.test"], "priority": 1}`: "more than",
	} {
		_, err := read(strings.NewReader(file), "")
		assert.ErrorContains(t, err, want)
	}
}

func TestAStoredListThatBreaksOffGivesOnlyRowsThatTheWholeListGives(t *testing.T) {
	t.Parallel()
	rowsOf := func(file io.Reader) (rows []urllist.Row, err error) {
		r := urllist.Open(file, urllist.Options{Stored: true})
		for row, err := r.Next(); ; row, err = r.Next() {
			if err != nil {
				return rows, err
			}
			rows = append(rows, row)
		}
	}
	lost := errors.New("the connection was lost")
	for _, file := range []string{
		"url,note\na.test,\"one\nb.test/in-a-cell\nthree\"\nc.test,\"never closed\nd.test,4\n",
		"a.test/1,x\n" + strings.Repeat("b.test/2\n", 60),
		"{\"url\": \"a.test\"}\n{\"url\": \"b.test\"}\n",
		"[\n {\n  \"url\": \"a.test\"\n },\n \"b.test\"\n]\n",
	} {
		whole, err := rowsOf(strings.NewReader(file))
		require.ErrorIs(t, err, io.EOF)
		for end := range len(file) {
			rows, err := rowsOf(io.MultiReader(iotest.OneByteReader(strings.NewReader(file[:end])), iotest.ErrReader(lost)))
			require.ErrorIs(t, err, lost, "%q", file[:end])
			require.Equal(t, whole, append(rows, whole[min(len(rows), len(whole)):]...), "%q", file[:end])
		}
	}
}

func TestTheFirstURLIsGivenWithoutWaitingForMore(t *testing.T) {
	t.Parallel()
	for _, start := range []string{
		"a.test\n", "a.test\r", "a.test,5\r\n", "Title\n\"n\";\"url\"\n\"1\";\"a.test\"\n", `{"url": "a.test"}` + "\n", `["a.test"`,
		"url,n\nb.test,\"open\nc.test,1\n",
	} {
		rest := &watchedReader{}
		_, err := urllist.Open(io.MultiReader(strings.NewReader(start), rest), urllist.Options{}).First()
		require.NoError(t, err, start)
		assert.False(t, rest.read, start)
	}
}

type watchedReader struct{ read bool }

func (w *watchedReader) Read([]byte) (int, error) {
	w.read = true
	return 0, io.EOF
}

func TestFirstLosesNoRowAndRefusesWhatIsNoList(t *testing.T) {
	t.Parallel()
	r := urllist.Open(strings.NewReader("ftp://a.test\nb.test"), urllist.Options{})
	first, err := r.First()
	require.NoError(t, err)
	assert.EqualValues(t, 2, first.Line)
	next, err := r.Next()
	require.NoError(t, err)
	require.ErrorIs(t, next.Err, weburl.ErrScheme)

	for _, file := range []string{"", "url\n", "[]", "words\n", strings.Repeat("words\n", 20_000) + "a.test"} {
		_, err := urllist.Open(strings.NewReader(file), urllist.Options{}).First()
		assert.ErrorIs(t, err, urllist.ErrNoValidURL)
	}
}
