package warc_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/warc"
)

func TestARevisitGivesWhatARecordOfItsOwnWould(t *testing.T) {
	t.Parallel()
	names := rapid.OneOf(rapid.SampledFrom([]string{"Date", "date", "Link", "Content-Length", "Content-Encoding", "Set-Cookie"}), rapid.String())
	values := rapid.OneOf(rapid.SampledFrom([]string{"", "a", " a ", "\xff", strings.Repeat("long", 2000)}), rapid.String())
	responses := rapid.Custom(func(t *rapid.T) warc.Response {
		return warc.Response{
			URL:    "https://shop.test/" + rapid.SampledFrom([]string{"", "a", "a b,c"}).Draw(t, "path"),
			Date:   time.UnixMicro(rapid.Int64Range(0, 1<<52).Draw(t, "date")),
			Status: rapid.IntRange(100, 999).Draw(t, "status"),
			Header: rapid.MapOfN(names, rapid.SliceOfN(values, 0, 2), 0, 5).Draw(t, "header"),
			Body:   []byte("\r\n\r\nthe same"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		first, second := warc.Encode(responses.Draw(t, "first")), warc.Encode(responses.Draw(t, "second"))
		stored, err := warc.Verify(bytes.NewReader(first.Packed))
		require.NoError(t, err)
		revisit, err := second.RevisitOf(stored)
		require.NoError(t, err)

		got, err := warc.DecodeRevisit(bytes.NewReader(first.Packed), revisit)
		require.NoError(t, err)
		want, err := warc.Decode(bytes.NewReader(second.Packed))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	})
}

func TestARevisitHoldsOnlyWhatDiffers(t *testing.T) {
	t.Parallel()
	first, second := sample("<p>Kettles"), sample("<p>Kettles")
	first.Header = http.Header{"Server": {"shop"}, "Age": {"1"}, "Via": {"a"}, "Warning": {"b"}}
	second.Header = http.Header{"Server": {"shop"}, "Age": {"2"}}
	revisit, err := warc.Encode(second).RevisitOf(warc.Encode(first).Head)
	require.NoError(t, err)
	assert.Equal(t, "200 2030-01-02T02:04:05.678Z Via,Warning \r\nAge: 2\r\n\r\n", string(revisit))

	_, err = warc.Encode(sample("<p>Teapots")).RevisitOf(warc.Encode(first).Head)
	assert.ErrorContains(t, err, "another body")
}

func TestACutOrDamagedRecordIsNotVerified(t *testing.T) {
	t.Parallel()
	record := warc.Encode(sample(strings.Repeat("<p>Kettles", 5000))).Packed
	for n := range record {
		_, err := warc.Verify(bytes.NewReader(record[:n]))
		require.Error(t, err, "cut at %d", n)
	}
	record[len(record)-6] ^= 0x10
	_, err := warc.Verify(bytes.NewReader(record))
	assert.Error(t, err)
}
