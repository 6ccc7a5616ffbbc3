package urllist

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/trawl/trawl/shared/utf8text"
)

const bufferSize = 64 << 10

// ErrNotText is returned, with the file's kind, for an archive, a workbook that cannot be read and the like.
var ErrNotText = errors.New("save the list as CSV, or as text with one URL to a line")

// otherKinds names files by their first bytes.
var otherKinds = [][2]string{
	{"\xD0\xCF\x11\xE0", "an old Excel workbook (.xls), or one that is locked with a password"},
	{"%PDF", "a PDF"},
	{`{\rt`, "rich text (.rtf)"},
	{"<?xm", "XML"},
	{"PAR1", "a Parquet file"},
	{"\x28\xB5\x2F\xFD", "compressed with zstd, not gzip"},
	{"BZh9", "compressed with bzip2, not gzip"},
	{"\xFD7zX", "compressed with xz, not gzip"},
	{"7z\xBC\xAF", "a 7-Zip archive"},
	{"\xFF\xFE\x00\x00", "in UTF-32"},
	{"\x00\x00\xFE\xFF", "in UTF-32"},
}

// openText undoes gzip, UTF-16 and a byte-order mark. If the file is a ZIP archive, as a workbook is, it gives its bytes.
func openText(source io.Reader) (_ *bufio.Reader, isZIP bool, _ error) {
	text := buffer(source)
	head, err := peek(text)
	if strings.HasPrefix(head, "\x1F\x8B") {
		var unzipped io.Reader
		if unzipped, err = gzip.NewReader(text); err == nil {
			text = buffer(unzipped)
			head, err = peek(text)
		}
	}
	if err != nil {
		return nil, false, fmt.Errorf("read the list: %w", err)
	} else if head == "PK\x03\x04" {
		return text, true, nil
	}
	for _, kind := range otherKinds {
		if head == kind[0] {
			return nil, false, fmt.Errorf("the file is %s; %w", kind[1], ErrNotText)
		}
	}
	return buffer(utf8text.NewReader(text)), false, nil
}

func buffer(r io.Reader) *bufio.Reader { return bufio.NewReaderSize(&sticky{r: r}, bufferSize) }

// sticky repeats its reader's first error. A bufio.Reader tells of one only once, and a cut body
// that is read again may seem to have ended.
type sticky struct {
	r   io.Reader
	err error
}

func (s *sticky) Read(p []byte) (n int, _ error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}

func peek(r *bufio.Reader) (string, error) {
	head, err := r.Peek(4)
	if isEnd(err) {
		err = nil
	}
	return string(head), err
}

// isEnd does not unwrap: an io.EOF within another error is a connection or a form that was cut.
func isEnd(err error) bool { return err == io.EOF } //nolint:errorlint // as above

// decode reads a row that is not UTF-8 as Excel's plain "CSV" writes it. A library would judge a stream
// by its first kilobyte, and a list is often ASCII for longer than that.
func decode(row []byte) string {
	if !utf8.Valid(row) {
		row, _ = charmap.Windows1252.NewDecoder().Bytes(row) // it has a character for every byte
	}
	return string(row)
}

func trim(text string) string { return strings.TrimFunc(text, isPadding) }

// isPadding covers spaces, invisible marks such as zero-width spaces, and DOS's end-of-file mark.
func isPadding(r rune) bool {
	return r <= ' ' || r > '~' && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}
