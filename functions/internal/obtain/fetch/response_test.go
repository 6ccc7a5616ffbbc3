package fetch_test

import (
	"bytes"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

var page = []byte("<!doctype html><title>Packed</title>" + strings.Repeat("<p>filler", 9000))

// formats maps each compression format to the Content-Encoding that it is sent under.
var formats = map[string]string{"gzip": "gzip", "zlib": "deflate", "flate": "deflate", "br": "br", "zstd": "zstd"}

func pack(format string, data []byte) []byte {
	var packed bytes.Buffer
	var w io.WriteCloser
	switch format {
	case "gzip":
		w = gzip.NewWriter(&packed)
	case "zlib":
		w = zlib.NewWriter(&packed)
	case "flate":
		w, _ = flate.NewWriter(&packed, flate.DefaultCompression)
	case "br":
		w = brotli.NewWriterLevel(&packed, 2)
	case "zstd":
		w, _ = zstd.NewWriter(&packed)
	}
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func TestBodiesAreDecodedAsInABrowser(t *testing.T) {
	t.Parallel()
	cases := map[string]http.HandlerFunc{
		"x-gzip":           encoded("X-GZip", pack("gzip", page)),
		"several members":  encoded("gzip", bytes.Join([][]byte{pack("gzip", page[:9]), pack("gzip", nil), pack("gzip", page[9:])}, nil)),
		"trailing garbage": encoded("gzip", append(pack("gzip", page), "<!-- cached -->"...)),
		"stacked":          encoded("gzip, identity, br", pack("br", pack("gzip", page))),
		"unknown coding":   encoded("UTF-8", page),
		"not really gzip":  encoded("gzip", page),
		"labelled twice":   encoded("gzip, gzip", pack("gzip", page)),
	}
	for format, coding := range formats {
		cases[format] = encoded(coding, pack(format, page))
	}
	for name, handler := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := serve(t, handler)
			// The second round gets pooled decompressors.
			for range 2 {
				resp := o.open(t)
				head, err := resp.ReadPrefix(15)
				require.NoError(t, err)
				body, err := resp.ReadAll(math.MaxInt64)
				require.NoError(t, err)
				resp.Close()
				assert.Equal(t, "<!doctype html>", string(head))
				assert.True(t, bytes.Equal(page, body))
			}
			assert.EqualValues(t, 1, o.connections.Load())
		})
	}
}

func TestACodingCutAtAnyByteOfItsDataIsACutBody(t *testing.T) {
	t.Parallel()
	const gzipTrailer = 8
	for format, coding := range formats {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			packed := pack(format, page)
			o := serve(t, func(w http.ResponseWriter, r *http.Request) {
				n, _ := strconv.Atoi(r.URL.RawQuery)
				encoded(coding, packed[:n])(w, r)
			})
			for n := range len(packed) + 1 {
				req := o.request()
				req.URL = weburl.MustParse(o.URL + "/?" + strconv.Itoa(n))
				body, err := o.read(t, req)
				switch {
				case n == 0:
					require.NoError(t, err)
					assert.Empty(t, body)
				case n == len(packed), format == "gzip" && n >= len(packed)-gzipTrailer:
					require.NoError(t, err)
					assert.Len(t, body, len(page))
				default:
					require.Error(t, err, "cut at %d of %d", n, len(packed))
					assertFault(t, err, outcome.BodyCut, true)
				}
			}
		})
	}
}

func TestAnAbandonedBodyDoesNotLeakIntoTheNext(t *testing.T) {
	t.Parallel()
	for format, coding := range formats {
		whole := serve(t, encoded(coding, pack(format, page)))
		untidy := serve(t, encoded(coding, append(pack(format, []byte("other")), "garbage"...)))
		for _, other := range []*origin{whole, untidy} {
			resp := other.open(t)
			_, _ = resp.ReadPrefix(10)
			resp.Close()
			body, err := whole.read(t, whole.request())
			require.NoError(t, err, format)
			assert.True(t, bytes.Equal(page, body), format)
		}
	}
}

func TestUndecodableBodiesAreNotRetried(t *testing.T) {
	t.Parallel()
	badChecksum := pack("gzip", page)
	badChecksum[len(badChecksum)-6]++
	for _, handler := range []http.HandlerFunc{
		encoded("gzip", badChecksum),
		encoded("zstd", page),
		encoded("zstd", []byte("\x28\xb5\x2f\xfd\x00\x90\x09\x00\x00x")), // asks for a 256 MiB window
		encoded("deflate", []byte("\xff\xff\xff\xff")),
		encoded(strings.Repeat("gzip,", 20), page),
	} {
		o := serve(t, handler)
		_, err := o.read(t, o.request())
		assertFault(t, err, outcome.BadEncoding, false)
	}
}

func TestTheLimitAppliesAfterDecodingAndIsExact(t *testing.T) {
	t.Parallel()
	size := int64(len(page))
	for _, handler := range []http.HandlerFunc{encoded("", page), encoded("gzip", pack("gzip", page))} {
		o := serve(t, handler)
		_, err := o.open(t).ReadAll(size - 1)
		assertFault(t, err, outcome.TooLarge, false)

		body, err := o.open(t).ReadAll(size)
		require.NoError(t, err)
		assert.Len(t, body, len(page))

		prefix, err := o.open(t).ReadPrefix(100)
		require.NoError(t, err)
		assert.Equal(t, page[:100], prefix)
	}
}

func TestOversizedBodiesAreRefusedWithoutBeingRead(t *testing.T) {
	t.Parallel()
	endless := func(member []byte) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Encoding", "gzip, gzip")
			for r.Context().Err() == nil {
				_, _ = w.Write(member)
				_ = http.NewResponseController(w).Flush()
			}
		}
	}
	for _, handler := range []http.HandlerFunc{
		stalling("99999999999"),
		endless(pack("gzip", pack("gzip", make([]byte, 8<<20)))),
		endless(pack("gzip", bytes.Repeat(pack("gzip", nil), 10000))),
	} {
		o := serve(t, handler)
		_, err := o.read(t, o.request())
		assertFault(t, err, outcome.TooLarge, false)
	}
}

func TestCloseLeavesAStreamThatNeverEnds(t *testing.T) {
	t.Parallel()
	for _, contentLength := range []string{"", "100", "99999999"} {
		left := make(chan struct{})
		resp := serve(t, func(w http.ResponseWriter, r *http.Request) {
			stalling(contentLength)(w, r)
			close(left)
		}).open(t)
		head, err := resp.ReadPrefix(5)
		require.NoError(t, err)
		assert.Equal(t, "start", string(head))
		resp.Close()
		<-left
	}
}

func TestCloseKeepsTheConnectionOfASmallUnreadBody(t *testing.T) {
	t.Parallel()
	o := serve(t, http.NotFound)
	const requests = 10
	for range requests {
		o.open(t).Close()
	}
	// On a busy machine Close may give up on a drain now and then.
	assert.Less(t, int(o.connections.Load()), requests/2)
}
