package filetype

import (
	"net/http"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/weburl"
)

func TestADocumentIsNamedByItsHeaderOrElseItsURL(t *testing.T) {
	t.Parallel()
	final, linked := weburl.MustParse("https://cdn.test/blob/7"), weburl.MustParse("https://site.test/a/Annual%20report.pdf?v=2")
	for disposition, want := range map[string]string{
		``:                             "Annual report.pdf",
		`attachment; filename="a.pdf"`: "a.pdf",
		`attachment; filename=a b.pdf`: "a b.pdf",
		`attachment; filename=".."`:    "Annual report.pdf",
		`inline; filename="../../x"`:   "x",
		`attachment; filename="e.pdf"; filename*=UTF-8''%C3%A9.pdf`: "é.pdf",
	} {
		assert.Equal(t, want, Name(http.Header{"Content-Disposition": {disposition}}, final, linked), disposition)
	}
}

func TestANameIsAlwaysSafeToSaveUnder(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		given := string(rapid.SliceOfN(rapid.Byte(), 0, 400).Draw(t, "name"))
		name := Name(http.Header{"Content-Disposition": {"attachment; filename=" + given}}, weburl.MustParse("https://site.test/"))
		require.Regexp(t, `^[^/\\\x00-\x1f]+$`, name)
		require.True(t, utf8.ValidString(name) && len(name) <= maxName && name != "." && name != "..", name)
	})
}

func TestOnlyDownloadsAreOffered(t *testing.T) {
	t.Parallel()
	u := weburl.MustParse("https://site.test/get?id=1")
	for contentType, want := range map[string]bool{"application/pdf": true, "text/csv; charset=utf-8": true, "image/png": false, "text/css": false} {
		assert.Equal(t, want, Offered(u, http.Header{"Content-Type": {contentType}}), contentType)
	}
	assert.True(t, Offered(u, http.Header{"Content-Type": {"image/png"}, "Content-Disposition": {"Attachment"}}))
}
