package warc_test

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/nlnwa/gowarc/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/warc"
)

func sample(body string) warc.Response {
	return warc.Response{
		URL:    "https://shop.test/kettles?page=2",
		Date:   time.Date(2030, 1, 2, 3, 4, 5, 678000000, time.FixedZone("", 3600)),
		Status: http.StatusOK,
		Header: http.Header{"Content-Type": {"text/html"}},
		Body:   []byte(body),
	}
}

func TestAnIndependentStrictReaderAcceptsJoinedRecords(t *testing.T) {
	t.Parallel()
	bodies := []string{"<p>Kettles", "", "\r\n\r\nWARC/1.1\r\n\x00\xff", strings.Repeat("long ", 50000)}
	var object []byte
	var offsets []int64
	for _, body := range bodies {
		offsets = append(offsets, int64(len(object)))
		object = append(object, warc.Encode(sample(body)).Packed...)
	}

	reader, err := gowarc.NewWarcFileReaderFromStream(bytes.NewReader(object), 0, gowarc.WithStrictValidation())
	require.NoError(t, err)
	ids := map[string]bool{}
	for i, body := range bodies {
		record, err := reader.Next()
		require.NoError(t, err)
		assert.Equal(t, offsets[i], record.Offset)
		assert.Equal(t, gowarc.Response, record.WarcRecord.Type())
		assert.Equal(t, sample("").URL, record.WarcRecord.WarcHeader().Get(gowarc.WarcTargetURI))
		assert.True(t, record.WarcRecord.WarcHeader().Has(gowarc.WarcPayloadDigest))
		ids[record.WarcRecord.RecordId()] = true

		findings, err := record.WarcRecord.ValidateDigest()
		require.NoError(t, err)
		assert.Empty(t, append(findings, record.Validation...))

		block, err := record.WarcRecord.Block().RawBytes()
		require.NoError(t, err)
		resp, err := http.ReadResponse(bufio.NewReader(block), nil)
		require.NoError(t, err)
		payload, err := io.ReadAll(resp.Body)
		require.NoError(t, err)
		assert.Equal(t, body, string(payload))
		require.NoError(t, resp.Body.Close())
		require.NoError(t, record.Close())
	}
	_, err = reader.Next()
	require.ErrorIs(t, err, io.EOF)
	assert.Len(t, ids, len(bodies))
}

func TestStoredHeadersDescribeTheStoredBodyAndHoldNoCookie(t *testing.T) {
	t.Parallel()
	r := sample("decoded")
	r.Header = http.Header{
		"Content-Encoding":  {"br"},
		"Transfer-Encoding": {"chunked"},
		"Content-Length":    {"3"},
		"Set-Cookie":        {"a=1", "b=2"},
		"set-cookie2":       {"c=3"},
		"Link":              {"</a>", "</b>\r\nSet-Cookie: d=4"},
		"Bad Name":          {"x"},
	}
	got, err := warc.Decode(bytes.NewReader(warc.Encode(r).Packed))
	require.NoError(t, err)
	assert.Equal(t, http.Header{
		"Content-Length":              {"7"},
		"X-Crawler-Content-Encoding":  {"br"},
		"X-Crawler-Transfer-Encoding": {"chunked"},
		"X-Crawler-Content-Length":    {"3"},
		"Link":                        {"</a>", "</b>  Set-Cookie: d=4"},
	}, got.Header)
}

func TestAnyResponsesComeBackInOrder(t *testing.T) {
	t.Parallel()
	responses := rapid.Custom(func(t *rapid.T) warc.Response {
		r := sample(string(rapid.SliceOf(rapid.Byte()).Draw(t, "body")))
		r.Status = rapid.IntRange(100, 999).Draw(t, "status")
		r.Header = rapid.MapOf(rapid.String(), rapid.SliceOfN(rapid.String(), 0, 2)).Draw(t, "header")
		return r
	})
	rapid.Check(t, func(t *rapid.T) {
		written := rapid.SliceOfN(responses, 0, 3).Draw(t, "responses")
		var object bytes.Buffer
		for _, r := range written {
			object.Write(warc.Encode(r).Packed)
		}
		records := bufio.NewReader(&object)
		for _, want := range written {
			got, err := warc.Decode(records)
			require.NoError(t, err)
			assert.Equal(t, want.URL, got.URL)
			assert.True(t, want.Date.Equal(got.Date))
			assert.Equal(t, want.Status, got.Status)
			assert.Equal(t, string(want.Body), string(got.Body))
		}
		_, err := warc.Decode(records)
		assert.ErrorIs(t, err, io.EOF)
	})
}

func TestACutOrDamagedRecordIsAnError(t *testing.T) {
	t.Parallel()
	record := warc.Encode(sample("<p>Kettles")).Packed
	for n := 1; n < len(record); n++ {
		_, err := warc.Decode(bytes.NewReader(record[:n]))
		require.Error(t, err, "cut at %d", n)
		require.NotErrorIs(t, err, io.EOF, "cut at %d", n)
	}
	record[len(record)/2] ^= 0x10
	_, err := warc.Decode(bytes.NewReader(record))
	assert.Error(t, err)
}

// FuzzDecode compresses its input, since a changed gzip member would never get past its checksum.
func FuzzDecode(f *testing.F) {
	member, err := gzip.NewReader(bytes.NewReader(warc.Encode(sample("<p>Kettles")).Packed))
	require.NoError(f, err)
	plain, err := io.ReadAll(member)
	require.NoError(f, err)
	f.Add(plain)

	f.Fuzz(func(t *testing.T, plain []byte) {
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.StatelessCompression)
		_, _ = w.Write(plain)
		require.NoError(t, w.Close())
		first, err := warc.Decode(&packed)
		if err != nil {
			return
		}
		second, err := warc.Decode(bytes.NewReader(warc.Encode(first).Packed))
		require.NoError(t, err)
		assert.Equal(t, first.Status, second.Status)
		assert.Equal(t, first.Body, second.Body)
	})
}
